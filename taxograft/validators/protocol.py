"""What every validator is asked, and answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from taxograft.taxonomy import Evidence, Proposal, Reason, Taxonomy
from taxograft.validators.pools import POOL_SIGNALS


@dataclass(frozen=True)
class Candidate:
    parent: str
    """The id of a concept of the taxonomy."""
    label: str
    pool: Mapping[str, float] = field(default_factory=dict, hash=False)
    """The signals of list continuation, where that made the candidate."""
    evidence: tuple[str, ...] = ()
    """What its source says for it, in words."""


@dataclass
class Assessment:
    score: float
    """From 0 to 1."""
    objection: Reason | None = None
    """Why it must be dropped whatever its score."""
    details: str = ""
    duplicate_of: str | None = None
    belongs_under: str | None = None
    nearest: list[str] = field(default_factory=list)
    signals: dict[str, float] = field(default_factory=dict)
    evidence: Sequence[Evidence] = ()
    error: str = ""
    """Why the validator could not tell."""

    def passes(self, threshold: float) -> bool:
        return not self.objection and self.score >= threshold


@dataclass(frozen=True)
class Choice:
    parent: str
    chance: float | None
    signals: dict[str, float] = field(default_factory=dict)


@dataclass
class Ranking:
    """Where a name belongs that came without a parent."""

    parents: list[Choice] = field(default_factory=list)
    """Best first."""
    neighbours: list[str] = field(default_factory=list)
    fits: bool = True
    error: str = ""
    same_as: str | None = None
    reason: str = ""


class Validator(Protocol):
    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        """`taxonomy` is the one that the validator was made for, perhaps with additions since."""


class PassAll:
    def assess(self, taxonomy: Taxonomy, candidates: Sequence[Candidate]) -> list[Assessment]:
        return [Assessment(1.0) for _ in candidates]


def validate_proposals(
    validator: Validator,
    taxonomy: Taxonomy,
    proposals: Sequence[Proposal],
    threshold: float,
    *,
    sees_evidence: bool = False,
) -> list[Assessment]:
    """Score them, and drop those that fall short. One that is blind to what backs a name may only flag it."""
    candidates = [Candidate(p.parent_id, p.label, _pool_of(p), _said_for(p)) for p in proposals]
    assessments = validator.assess(taxonomy, candidates)
    for proposal, found in zip(proposals, assessments, strict=True):
        only_flags = proposal.backed and not sees_evidence
        if proposal.score is None or not only_flags:
            proposal.score = round(found.score, 4)
        proposal.nearest = found.nearest or proposal.nearest
        proposal.signals = kept(proposal.signals | found.signals)
        proposal.add_evidence(*found.evidence)
        if only_flags:
            if not found.passes(threshold):
                doubt = f"{found.objection or Reason.LOW_SCORE} {found.details}".strip()
                proposal.add_evidence(Evidence("judgement", "the validator", f"in doubt: {doubt}"))
        elif found.objection:
            proposal.drop(found.objection, found.details, found.duplicate_of)
        elif not found.passes(threshold):
            proposal.drop(Reason.LOW_SCORE, f"under the threshold of {threshold:.2f}")
    return assessments


def _pool_of(proposal: Proposal) -> dict[str, float]:
    signals = proposal.signals
    return {name: signals.get(name, 0.0) for name in POOL_SIGNALS} if "pool_new" in signals else {}


def _said_for(proposal: Proposal) -> tuple[str, ...]:
    return tuple(
        e.in_words[:300] for e in proposal.evidence if e.in_words and e.kind not in ("runner-up", "judgement")
    )[:2]


def kept(signals: dict[str, float]) -> dict[str, float]:
    """As they are stored: rounded, and without the zeros."""
    return {name: round(float(value), 3) for name, value in signals.items() if value}
