"""What every validator is asked, and answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from taxograft.taxonomy import Taxonomy


@dataclass(frozen=True)
class Candidate:
    parent: str
    """The id of a concept of the taxonomy."""
    label: str
    logprob: float | None = None
    """From list continuation, where that made the candidate."""


@dataclass
class Assessment:
    score: float
    """From 0 to 1."""
    objection: str = ""
    """Why it must be dropped whatever its score: a short kind, then optionally ": " and the details."""
    duplicate_of: str | None = None
    nearest: list[str] = field(default_factory=list)
    error: str = ""
    """Why the validator could not tell."""

    def reason_to_drop(self, threshold: float) -> str:
        """Empty if it passes."""
        if self.objection or self.score >= threshold:
            return self.objection
        return f"low score: under the threshold of {threshold:.2f}"


class Validator(Protocol):
    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        """`taxonomy` is the one that the validator was made for, perhaps with additions since."""


class PassAll:
    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        return [Assessment(1.0) for _ in candidates]
