"""A blind study's cases and answers."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from taxograft.errors import InputError
from taxograft.workspace.store import Store

CRITERIA = {
    "HC": ("Hierarchically correct", "Is it a kind of the parent?"),
    "GC": ("Consistent granularity", "Is it as specific as the existing children?"),
    "NR": ("Not redundant", "Does it differ from every other child?"),
    "ER": ("Exact recovery", "Is it one of the hidden children?"),
    "SR": ("Semantic recovery", "Does it mean the same as a hidden child?"),
}
_RECOVERY = ("ER", "SR")


@dataclass(frozen=True)
class Case:
    """What one system put under one parent."""

    system: str
    path: list[str]
    children: list[str]
    hidden: list[str]
    concepts: dict[str, str]
    """Each generated label, by an id that does not tell the system, and that no other study has."""

    @property
    def criteria(self) -> list[str]:
        return [name for name in CRITERIA if self.hidden or name not in _RECOVERY]


class Study:
    def __init__(self, store: Store) -> None:
        self._store = store
        saved = store.recall("study") or {"design": None, "cases": []}
        self.design: dict[str, Any] | None = saved["design"]
        self.cases = [Case(**case) for case in saved["cases"]]

    def require_unanswered(self) -> None:
        if self.answers():
            raise InputError("This workspace has answers to another study. Name a new one with --workspace.")

    def begin(self, design: dict[str, Any], cases: list[Case]) -> None:
        saved = json.dumps({"design": design, "cases": [asdict(case) for case in cases]})
        with self._store.writing() as db:
            # A page left open may have been answered while the systems ran.
            self.require_unanswered()
            db.execute("INSERT OR REPLACE INTO meta VALUES ('study', ?)", (saved,))
        self.design, self.cases = design, cases

    def answers(self) -> dict[tuple[str, str], dict[str, bool]]:
        """For each (concept id, criterion), each reviewer's answer."""
        answers: dict[tuple[str, str], dict[str, bool]] = {}
        with self._store.reading() as db:
            for reviewer, concept, criterion, yes in db.execute("SELECT * FROM study_answers"):
                answers.setdefault((concept, criterion), {})[reviewer] = bool(yes)
        return answers

    def reviewers(self) -> list[str]:
        return sorted({name for votes in self.answers().values() for name in votes})

    def record(self, reviewer: str, concept: Any, criterion: Any, yes: Any) -> None:
        asked = isinstance(concept, str) and any(
            concept in c.concepts and criterion in c.criteria for c in self.cases
        )
        if not asked or not isinstance(yes, bool):
            raise InputError("That is not a yes or no to a question of this study.")
        with self._store.writing() as db:
            if Study(self._store).cases != self.cases:
                raise InputError("Another study has replaced this one. Start again with --reviewer.")
            db.execute(
                "INSERT OR REPLACE INTO study_answers VALUES (?, ?, ?, ?)",
                (reviewer, concept, criterion, yes),
            )
