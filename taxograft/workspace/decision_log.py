"""What reviewers decided, as a log of steps that can be undone."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

from taxograft.workspace.store import Store


@dataclass(frozen=True, slots=True)
class Reference:
    """A concept as it was in one version of the taxonomy, or a proposal."""

    id: str
    label: str
    snapshot: str | None


@dataclass(frozen=True, slots=True)
class Decision:
    state: Literal["accepted", "rejected", "synonym"]
    label: str | None = None
    """The reviewer's name for it, if that is another."""
    target: Reference | None = None
    """The parent that it was moved to, or the concept that it is a synonym of."""
    sheet: str | None = field(default=None, compare=False)
    """The name of the sheet that it was read from."""


class DecisionLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._parsed: dict[str, Decision | None] = {}

    def current(self) -> dict[str, Decision]:
        """The decision that holds for each proposal."""
        with self._store.reading() as db:
            latest = dict(db.execute("SELECT proposal_id, decision FROM decisions ORDER BY number"))
        return {id: decision for id, text in latest.items() if (decision := self._parse(text))}

    def record(self, changes: Mapping[str, Decision | None]) -> None:
        """Save one step. None makes a proposal undecided again."""
        with self._store.writing() as db:
            step = db.execute("SELECT coalesce(max(step), 0) + 1 FROM decisions").fetchone()[0]
            db.executemany(
                "INSERT INTO decisions (step, proposal_id, decision) VALUES (?, ?, ?)",
                ((step, id, json.dumps(made and asdict(made))) for id, made in changes.items()),
            )

    def undo(self) -> list[str]:
        """Take back the last step, and return the proposals that it was about."""
        last_step = "FROM decisions WHERE step = (SELECT max(step) FROM decisions)"
        with self._store.writing() as db:
            ids = [id for (id,) in db.execute(f"SELECT proposal_id {last_step} ORDER BY number")]
            db.execute(f"DELETE {last_step}")
        return ids

    def _parse(self, text: str) -> Decision | None:
        if text not in self._parsed:
            data = json.loads(text)
            self._parsed[text] = data and Decision(
                **data | {"target": data["target"] and Reference(**data["target"])}
            )
        return self._parsed[text]
