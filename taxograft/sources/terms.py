"""The user's own terms."""

from pathlib import Path
from typing import Any

from taxograft.engine.resources import Resources
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update
from taxograft.errors import InputError
from taxograft.formats.term_list import read_terms
from taxograft.taxonomy import Detail, Evidence, Proposal, Reason, Taxonomy
from taxograft.taxonomy.cleaning import as_typed, is_printable
from taxograft.taxonomy.labels import name_key, words
from taxograft.workspace.store import Item

_LONGEST_TERM = 300
_MOST_WORDS = 40


def items(given: Any, resources: Resources) -> list[Item]:
    """Of several spellings of one term, the first."""
    definitions: dict[str, str] = {}
    if isinstance(given, str | Path):
        definitions = read_terms(resources.path(given))
        given = list(definitions)
    if not isinstance(given, list | tuple) or not all(isinstance(term, str) for term in given):
        raise InputError('Give "terms": a list of names, or the path of a file that has one on each line.')
    terms: dict[str, tuple[str, str]] = {}
    for number, line in enumerate(given, 1):
        term = as_typed(line)
        if len(term) > _LONGEST_TERM or len(words(term)) > _MOST_WORDS or not is_printable(term):
            raise InputError(
                f"Term {number} is too long, or has a control character. Give one name on each line."
            )
        if words(term):
            terms.setdefault(name_key(term), (term, definitions.get(line, "")))
    if not terms:
        raise InputError("There are no terms to place. Give one on each line.")
    return [
        Item(term, f"{number:08}", {"source": "terms", "definition": definition})
        for number, (term, definition) in enumerate(terms.values())
    ]


def suggested(run: ActiveRun, task: Task) -> Task:
    known = list(run.seed.named(task["item"]))
    details = tuple(Detail("definition", text) for text in [task["payload"]["definition"]] if text)
    evidence = Evidence("suggestion", "your terms")
    candidates = [] if known else [run.suggest(task["item"], "", evidence, details=details)]
    return task | {"result": {"known_as": known}, "candidates": candidates, "wording": "owner"}


def output(run: ActiveRun) -> Update:
    failed = run.store.items(run.id, "failed")
    return {
        "placements": [_placement(run.seed, item) for item in run.store.items(run.id, "done")],
        "failures": [{"term": item.id, "error": item.result["error"]} for item in failed],
    }


def _placement(taxonomy: Taxonomy, item: Item) -> dict[str, Any]:
    def about(id: str, score: float | None = None) -> dict[str, Any]:
        return {"id": id, "path": taxonomy.path_labels(id)} | (
            {} if score is None else {"score": round(score, 3)}
        )

    placement: dict[str, Any] = {
        "term": item.id,
        "outcome": "exists",
        "reason": "",
        "parent": None,
        "runners_up": [],
    }
    known = item.result["known_as"]
    for proposal in map(Proposal.from_json, item.result["outcomes"]):
        if proposal.synonym_of or (proposal.cause is Reason.SYNONYM and proposal.duplicate_of in taxonomy):
            known = [proposal.synonym_of or proposal.duplicate_of]
            break
        choices = [about(proposal.parent_id, proposal.score)]
        choices += (about(e.about, e.score) for e in proposal.evidence if e.kind == "runner-up")
        placement |= {
            "outcome": {None: "placed", Reason.FITS_NOWHERE: "fits nowhere"}.get(proposal.cause, "dropped"),
            "reason": proposal.reason,
            "parent": choices[0] if proposal.passed else None,
            "runners_up": choices[1:] if proposal.passed else choices[:-1],
        }
    return placement | {"known_as": list(map(about, known))}
