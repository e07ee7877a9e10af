"""What people decided and what was written, as events that are only ever appended."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

from taxograft.taxonomy.details import Detail, details_from_json
from taxograft.workspace.database import Database

Kind = Literal["decision", "undo", "write", "drafts"]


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
    details: tuple[Detail, ...] = ()
    """The fields that the reviewer wrote, changed or emptied."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Decision":
        target = data["target"] and Reference(**data["target"])
        return cls(data["state"], data["label"], target, details_from_json(data.get("details", ())))

    def to_json(self) -> dict[str, Any]:
        details = {"details": [detail.to_json() for detail in self.details]} if self.details else {}
        return {
            "state": self.state,
            "label": self.label,
            "target": self.target and asdict(self.target),
        } | details

    def agrees_with(self, other: "Decision") -> bool:
        if self.state != other.state or self.state == "rejected":
            return self.state == other.state
        ours, theirs = ((d.label, d.target and d.target.id, set(d.details)) for d in (self, other))
        return ours == theirs


@dataclass(frozen=True, slots=True)
class Statement:
    """What one place said of one proposal."""

    decision: Decision | None
    """None makes it undecided again."""
    place: str
    number: int
    seen: int
    """The version of the log that its maker saw."""
    row: str = ""
    """A digest of the sheet's row that said it."""
    again: bool = False
    """Its maker saw that the proposal had been written and then removed."""
    proposal: dict[str, Any] | None = None
    """The proposal itself, if it is the maker's own."""

    def replaces(self, earlier: "Statement") -> bool:
        """One can overrule only oneself, or what one has seen.

        A row that is blank, or from an older export, may be of another sheet at the same path.
        """
        may_be_another = bool(self.row) and (self.decision is None or self.seen < earlier.seen)
        return earlier.number <= self.seen or (earlier.place == self.place and not may_be_another)

    def contradicts(self, other: "Statement") -> bool:
        """Whether it goes against the other's decision, if only by taking it back."""
        return bool(other.decision and not (self.decision and self.decision.agrees_with(other.decision)))

    @property
    def verb(self) -> str:
        if self.decision is None:
            return "left blank" if self.row else "reopened"
        if self.decision.state != "accepted":
            return {"rejected": "rejected", "synonym": "made a synonym"}[self.decision.state]
        if self.proposal:
            return "added"
        deeds = {
            "renamed": self.decision.label,
            "moved": self.decision.target,
            "described": self.decision.details,
        }
        return next((verb for verb, done in deeds.items() if done), "accepted")

    def __str__(self) -> str:
        kind, _, name = self.place.partition(":")
        where = {"sheet": PurePath(name).name.partition("\t")[0], "bulk": "bulk"}.get(kind, f"the {kind}")
        label = f' to "{self.decision.label}"' if self.decision and self.verb == "renamed" else ""
        return f"{self.verb}{label} in {where}"

    def to_json(self) -> dict[str, Any]:
        optional = {name: value for name in ("row", "again", "proposal") if (value := getattr(self, name))}
        return {"decision": self.decision and self.decision.to_json(), "seen": self.seen, **optional}


@dataclass(frozen=True)
class Step:
    """An event. `place` is "page:TAB", "sheet:PATH", "graph:ID", "agent:ID" or "bulk"; or a written file."""

    number: int
    kind: Kind
    place: str
    payload: dict[str, Any]

    @property
    def ids(self) -> list[str]:
        return list(self.statements)

    @cached_property
    def statements(self) -> dict[str, Statement]:
        return {
            id: Statement(
                said["decision"] and Decision.from_json(said["decision"]),
                self.place,
                self.number,
                said["seen"],
                said.get("row", ""),
                said.get("again", False),
                said.get("proposal"),
            )
            for id, said in self.payload.get("proposals", {}).items()
        }

    @property
    def became(self) -> list[tuple[Reference, Reference | None]]:
        """What a person said became of concepts; None for one that was deleted."""
        return [(Reference(**old), new and Reference(**new)) for old, new in self.payload.get("became", ())]


class EventLog:
    def __init__(self, store: Database) -> None:
        self._store = store
        self._events: dict[int, Step] = {}
        self.version = 0
        """The newest event's number."""
        self.refresh()

    def __len__(self) -> int:
        return len(self._events)

    def refresh(self) -> None:
        with self._store.reading() as db:
            if db.execute("SELECT count(*) FROM events").fetchone()[0] == len(self):
                return
            # Not only the newest: a merged workspace brings older ones.
            numbers = [number for (number,) in db.execute("SELECT number FROM events ORDER BY number")]
            for number in set(numbers) - self._events.keys():
                query = "SELECT kind, place, payload FROM events WHERE number = ?"
                kind, place, payload = db.execute(query, (number,)).fetchone()
                self._events[number] = Step(number, kind, place, json.loads(payload))
        self._events = {number: self._events[number] for number in numbers}
        self.version = max(numbers, default=0)

    def steps(self, kind: Kind) -> list[Step]:
        """Those that are not undone, oldest first."""
        undone = {step.payload["step"] for step in self._events.values() if step.kind == "undo"}
        return [step for step in self._events.values() if step.kind == kind and step.number not in undone]

    def standing(self) -> dict[str, list[Statement]]:
        """For each proposal, the statements that nothing has replaced. If they differ, that is a conflict."""
        standing: dict[str, list[Statement]] = {}
        for step in self.steps("decision"):
            for id, said in step.statements.items():
                standing[id] = [*(old for old in standing.get(id, ()) if not said.replaces(old)), said]
        return standing

    def current(self) -> dict[str, Decision]:
        """The decision that holds for each proposal."""
        self.refresh()
        return {id: s.decision for id, said in self.standing().items() for s in reversed(said) if s.decision}

    def record(
        self, place: str, said: Mapping[str, Statement], became: Mapping[Reference, Reference | None]
    ) -> None:
        """Save one step."""
        payload: dict[str, Any] = {"proposals": {id: statement.to_json() for id, statement in said.items()}}
        if became:
            payload["became"] = [(asdict(old), new and asdict(new)) for old, new in became.items()]
        self.append("decision", place, payload)

    def last_step(self, place: str) -> Step | None:
        """The last one that stands, of the places that begin so."""
        return next((s for s in reversed(self.steps("decision")) if s.place.startswith(place)), None)

    def undo(self, place: str) -> Step | None:
        self.refresh()
        if step := self.last_step(place):
            self.append("undo", place, {"step": step.number})
        return step

    def append(self, kind: Kind, place: str, payload: dict[str, Any]) -> None:
        with self._store.writing() as db:
            db.execute(
                "INSERT INTO events SELECT max(?, coalesce(max(number), 0) + 1), ?, ?, ? FROM events",
                (time.time_ns() // 1000, kind, place, json.dumps(payload)),
            )
        self.refresh()
