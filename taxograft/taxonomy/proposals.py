"""What a run suggests, and what is finally written to a file."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal

from taxograft.taxonomy.labels import name_key

Verdict = Literal["passed", "dropped"]


def proposal_id(parent_id: str, label: str) -> str:
    """The same in every run that suggests this name under this parent."""
    return "new:" + hashlib.sha256(f"{parent_id}\n{name_key(label)}".encode()).hexdigest()[:14]


@dataclass(frozen=True, slots=True)
class Addition:
    """A concept to write. `parent_id` is a concept's id, or the `id` of an earlier addition."""

    id: str
    parent_id: str
    label: str


@dataclass(slots=True)
class Proposal:
    """A suggested concept. Validators pass or drop it; only people accept or reject it."""

    parent_id: str
    """A concept's id, or the id of the proposal above."""
    path: list[str]
    """Labels from the root down to the parent."""
    label: str
    score: float = 0.0
    verdict: Verdict = "passed"
    reason: str = ""
    """Why it was dropped: a short kind, then optionally ": " and the details."""
    duplicate_of: str | None = None
    """The id of the concept or proposal that it repeats."""
    level: int = 1
    """1 under a concept of the file, 2 under such a proposal, and so on."""
    nearest: list[str] = field(default_factory=list)
    """Labels of the most similar existing concepts."""
    model: str = ""
    run_id: str = ""
    document: str = ""
    quote: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        self.id = self.id or proposal_id(self.parent_id, self.label)

    @property
    def parent(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    def drop(self, reason: str, duplicate_of: str | None = None) -> None:
        self.verdict, self.reason, self.duplicate_of = "dropped", reason, duplicate_of

    def addition(self) -> Addition:
        return Addition(self.id, self.parent_id, self.label)

    def to_json(self) -> dict[str, Any]:
        return {"parent": self.parent} | {name: getattr(self, name) for name in self.__slots__}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Proposal":
        return cls(**{name: data[name] for name in cls.__slots__ if name in data})
