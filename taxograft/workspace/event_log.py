"""What people decided and what was written, as events that are only ever appended."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from taxograft.workspace.database import Database

Kind = Literal["decision", "undo", "write"]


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

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Decision":
        return cls(data["state"], data["label"], data["target"] and Reference(**data["target"]))


@dataclass(frozen=True, slots=True)
class Step:
    """An event. A decision's has "proposals": what was decided of each, and on seeing which version."""

    number: int
    kind: Kind
    place: str
    payload: dict[str, Any]

    @property
    def ids(self) -> list[str]:
        return list(self.payload.get("proposals", ()))


class EventLog:
    def __init__(self, store: Database) -> None:
        self._store = store
        self._steps: dict[int, Step] = {}
        self.version = 0
        """The newest event's number."""
        self.refresh()

    def refresh(self) -> bool:
        """Take in new events; False if there are none."""
        with self._store.reading() as db:
            query = "SELECT number, kind, place, payload FROM events WHERE number > ? ORDER BY number"
            steps = [
                Step(n, kind, at, json.loads(text))
                for n, kind, at, text in db.execute(query, (self.version,))
            ]
        for step in steps:
            self.version = step.number
            if step.kind == "undo":
                self._steps.pop(step.payload["step"], None)
            else:
                self._steps[step.number] = step
        return bool(steps)

    def steps(self, kind: Kind) -> list[Step]:
        """Those that are not undone, oldest first."""
        return [step for step in self._steps.values() if step.kind == kind]

    def current(self) -> dict[str, Decision]:
        """The decision that holds for each proposal."""
        self.refresh()
        said = {
            id: s["decision"]
            for step in self.steps("decision")
            for id, s in step.payload["proposals"].items()
        }
        return {id: Decision.from_json(data) for id, data in said.items() if data}

    def record(self, changes: Mapping[str, Decision | None], place: str, seen: int) -> None:
        """Save one step. None makes a proposal undecided again."""
        said = {id: {"decision": made and asdict(made), "seen": seen} for id, made in changes.items()}
        self.append("decision", place, {"proposals": said})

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
