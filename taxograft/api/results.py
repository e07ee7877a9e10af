"""What the Python functions return."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taxograft.formats.triples import write_json, write_triples
from taxograft.taxonomy import Proposal
from taxograft.taxonomy.triples import Triple


@dataclass(kw_only=True)
class Result:
    run_id: str
    proposals: list[Proposal]
    """Passed and dropped alike, parents before their children."""
    stops: list[dict[str, Any]]
    failures: list[dict[str, Any]]
    """Items that the model failed on. The same call again retries them."""
    usage: dict[str, int] = field(compare=False)
    """The "calls", "input_tokens" and "output_tokens" that this call used."""
    written: Path | None = field(default=None, compare=False)
    notes: list[str] = field(default_factory=list, compare=False)
    """What there is to say of the written file."""

    def __post_init__(self) -> None:
        # In place, so that a large run's proposals are never held twice.
        proposals: list[Any] = self.proposals
        for index, data in enumerate(proposals):
            proposals[index] = Proposal.from_json(data)

    @property
    def passed(self) -> list[Proposal]:
        """The new concepts."""
        return [proposal for proposal in self.proposals if proposal.passed and not proposal.synonym_of]

    @property
    def synonyms(self) -> list[Proposal]:
        """New names of existing concepts."""
        return [proposal for proposal in self.proposals if proposal.passed and proposal.synonym_of]


@dataclass(kw_only=True)
class Placed(Result):
    placements: list[dict[str, Any]]
    """For each term: its "outcome" (placed, exists, fits nowhere or dropped), "parent" and "runners_up"."""


@dataclass(kw_only=True)
class Extracted(Result):
    triples: list[Triple]
    dropped: list[Triple]
    """Each with its reason."""
    terms: list[dict[str, Any]]
    """With a taxonomy: each term's "name", "variants", count of "documents", "score" and "concept_id"."""
    submission: list[dict[str, Any]] | None
    """The challenge's JSON, where the documents were LLMs4OL records."""

    def __post_init__(self) -> None:
        super().__post_init__()
        given: list[Any] = [self.triples, self.dropped]
        self.triples, self.dropped = ([Triple(**data) for data in triples] for triples in given)

    def write(self, out: Path | str, like: Path | None = None) -> None:
        """The file is no more readable than `like`."""
        if self.submission is not None and Path(out).suffix.lower() == ".json":
            write_json(Path(out), self.submission, like)
        else:
            write_triples(Path(out), self.triples, self.dropped, like, self.terms)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, after the finished waves have been written."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result
