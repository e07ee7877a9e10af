"""`taxograft.describe`: draft what accepted proposals lack."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from taxograft.describing.choosing import drafter_for
from taxograft.describing.drafting import Drafted
from taxograft.describing.terms import in_words, left_empty, term_for
from taxograft.engine.resources import Resources
from taxograft.prompts.describing import Term
from taxograft.review.file_review import FileReview
from taxograft.settings import ProposalSettings
from taxograft.taxonomy import Detail
from taxograft.taxonomy.neighbours import Neighbours
from taxograft.workspace.board import Board, Entry
from taxograft.workspace.described import record_drafts
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.store import Store

_SAVED_TOGETHER = 60


@dataclass
class Described:
    drafts: list[tuple[list[str], list[Detail]]] = field(default_factory=list)
    """For each proposal that lacked something: the labels from the root down to it, and its new drafts."""
    notes: list[str] = field(default_factory=list)
    failures: list[dict[str, Any]] = field(default_factory=list)
    usage: dict[str, int] = field(default_factory=dict)


def describe(taxonomy: Path | str, sheet: Path | str | None = None, **options: Any) -> Described:
    """Draft what most of their neighbours have for the accepted proposals that lack it. `apply` writes it.

    The decisions of `sheet` are recorded first. `options` are the fields of `ProposalSettings`.
    """
    resources, given = Resources.among(options)
    settings, path = ProposalSettings.parse(resources.permitted(given)), Path(taxonomy)
    store = Store(settings.workspace or cached_workspace(path))
    store.restrict_to_readers_of(path)
    review = FileReview(
        path, store, language=settings.language, columns=settings.columns, encoding=settings.encoding
    )
    board, result = review.board, Described()
    if sheet is None:
        review.require_runs()
    else:
        reading = review.read_sheet(Path(sheet))
        result.notes += [*reading.notes, *(f"Left out {item}" for item in reading.left_out)]
    seed = resources.read(review.source, settings).taxonomy
    validation, neighbours = resources.validation(seed, settings), Neighbours(seed, board.holds_synonyms)
    accepted = [entry for entry in board.shown() if entry.state == "accepted"]
    asked = [(entry.id, term) for entry in accepted if (term := _term(board, neighbours, entry))]
    found: list[Drafted] = []
    if asked:
        resources.report("plan", concepts=len(asked), resumed=False, changed=False)
        drafter = drafter_for(validation, neighbours)
        for entry in accepted:
            drafter.checks.claim(entry.label, board.details(entry))
        for start in range(0, len(asked), _SAVED_TOGETHER):
            wave = dict(asked[start : start + _SAVED_TOGETHER])
            found += drafter.draft(list(wave.values()))
            pairs = zip(wave.items(), found[start:], strict=True)
            record_drafts(board.log, {id: ([*t.path, t.label], tuple(d.details)) for (id, t), d in pairs})
            resources.report("progress", done=len(found), left=len(asked) - len(found), passed=[])
    for (_, term), drafted in zip(asked, found, strict=True):
        result.drafts.append(([*term.path, term.label], drafted.details))
        result.failures += [{"label": term.label, "error": drafted.error}] * bool(drafted.error)
    result.notes += in_words(left_empty(drafted for drafted in found if not drafted.error))
    result.usage = asdict(validation.models.usage)
    return result


def _term(board: Board, neighbours: Neighbours, entry: Entry) -> Term | None:
    anchor = board.anchor(entry)
    about = board.path(entry), entry.label, board.details(entry), entry.proposal.evidence
    return None if anchor is None else term_for(neighbours, anchor, *about)
