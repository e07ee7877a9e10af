"""What a run suggests, what speaks for it, and what is finally written to a file."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from taxograft.taxonomy.details import Detail, details_from_json
from taxograft.taxonomy.labels import name_key

Verdict = Literal["passed", "dropped"]


class Reason(StrEnum):
    """Why a proposal was dropped."""

    MALFORMED = "malformed"
    DUPLICATE = "duplicate"
    DEPRECATED = "deprecated"
    DECIDED_BEFORE = "decided before"
    PARENT_DROPPED = "parent dropped"
    FITS_NOWHERE = "fits nowhere"
    UNSURE = "unsure"
    LOW_SCORE = "low score"
    SYNONYM = "synonym"
    OVERLAP = "overlap"
    JUDGED_REDUNDANT = "judged redundant"
    JUDGED_NO_CHILD = "judged no child"
    BELONGS_ELSEWHERE = "belongs elsewhere"
    ATTRIBUTE = "attribute"
    NEEDLESS = "not worth a category"
    AGAINST_GUIDANCE = "against the guidance"
    OTHER_LANGUAGE = "another language"
    UNREADABLE_VERDICT = "unreadable verdict"
    POOR_NAME = "name misses its items"
    OUTRANKED = "outranked"
    OVER_THE_LIMIT = "over the limit"


def proposal_id(parent_id: str, label: str) -> str:
    """The same in every run that suggests this name under this parent."""
    return "new:" + hashlib.sha256(f"{parent_id}\n{name_key(label)}".encode()).hexdigest()[:14]


@dataclass(frozen=True, slots=True)
class Addition:
    """A concept to write. `parent_id` is a concept's id, or the `id` of an earlier addition."""

    id: str
    parent_id: str
    label: str
    details: tuple[Detail, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    """One thing that speaks for a proposal."""

    kind: Literal["suggestion", "quote", "placement", "judgement", "runner-up", "items", "reference"]
    by: str
    """What produced it: a model, a part of taxograft, or the user's own list."""
    text: str = ""
    """A quote, a judge's reason, or the path of a runner-up parent or of a reference's concept."""
    about: str = ""
    """The quote's document, or the id of the runner-up or of the reference's concept."""
    score: float | None = None
    count: int | None = None
    """Of the owner's items that it would hold."""
    weight: float | None = None
    """What their counts, such as searches, add up to."""
    examples: tuple[str, ...] = ()
    """The most typical of them."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "examples", tuple(self.examples))

    @property
    def in_words(self) -> str:
        if self.kind == "items":
            weight = "" if self.weight == self.count else f", weight {self.weight:,.0f}"
            return f"{self.count:,} items{weight}: {'; '.join(self.examples)}"
        named = self.kind == "reference" and self.about != self.text
        return f"{self.text} ({self.about})" if named else self.text

    def to_json(self) -> dict[str, Any]:
        given = {
            name: value for name in self.__slots__ if (value := getattr(self, name)) not in ("", None, ())
        }
        return given | {"examples": list(self.examples)} if self.examples else given


@dataclass(slots=True)
class Proposal:
    """A suggested concept or synonym. Validators pass or drop it; only people accept or reject it."""

    parent_id: str
    """A concept's id, or the id of the proposal above."""
    path: list[str]
    """Labels from the root down to the parent."""
    label: str
    score: float | None = None
    """None where nothing has scored it."""
    verdict: Verdict = "passed"
    reason: str = ""
    """Why it was dropped: a `Reason`, then optionally ": " and the details."""
    duplicate_of: str | None = None
    """The id of the concept or proposal that it repeats."""
    level: int = 1
    """1 under a concept of the file, 2 under such a proposal, and so on."""
    nearest: list[str] = field(default_factory=list)
    """Labels of the most similar existing concepts."""
    evidence: tuple[Evidence, ...] = ()
    signals: dict[str, float] = field(default_factory=dict)
    """What its score was made from, by name."""
    language: str = ""
    """Of its label."""
    details: tuple[Detail, ...] = ()
    """Its definitions, other names and source, as given or drafted."""
    synonym_of: str | None = None
    """The concept for which it is proposed as one more name, and not as a child of the parent."""
    run_id: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        self.id = self.id or proposal_id(self.parent_id, self.label)

    @property
    def parent(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    @property
    def cause(self) -> Reason | None:
        return Reason(self.reason.partition(":")[0]) if self.reason else None

    @property
    def made_by(self) -> list[str]:
        return list(dict.fromkeys(e.by for e in self.evidence if e.kind not in ("judgement", "runner-up")))

    @property
    def backed(self) -> bool:
        """By the owner's items or by a reference, which know more than a weak validator does."""
        return any(evidence.kind in ("items", "reference") for evidence in self.evidence)

    @property
    def weight(self) -> float:
        """Of the items that it would hold: how much it helps."""
        return max((evidence.weight or 0 for evidence in self.evidence), default=0)

    def drop(self, cause: Reason, details: str = "", duplicate_of: str | None = None) -> None:
        self.verdict, self.duplicate_of = "dropped", duplicate_of
        self.reason = f"{cause}: {details}" if details else cause.value

    def add_evidence(self, *more: Evidence) -> None:
        self.evidence = tuple(dict.fromkeys((*self.evidence, *more)))

    def addition(self) -> Addition:
        """Drafts are written only once a person has accepted the proposal."""
        return Addition(
            self.id, self.parent_id, self.label, tuple(d for d in self.details if not d.drafted_by)
        )

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.__slots__}
        nested = {name: [part.to_json() for part in fields[name]] for name in ("evidence", "details")}
        return {"parent": self.parent} | fields | nested

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Proposal":
        fields = {name: data[name] for name in cls.__slots__ if name in data}
        fields["evidence"] = tuple(Evidence(**given) for given in data.get("evidence", ()))
        fields["details"] = details_from_json(data.get("details", ()))
        return cls(**fields)
