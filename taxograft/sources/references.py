"""Reference vocabularies: what they have under a concept that is the owner's too."""

import re
from pathlib import Path

from taxograft import formats
from taxograft.engine.resources import Resources
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task
from taxograft.errors import InputError
from taxograft.references.gaps import Reference
from taxograft.references.names import Names
from taxograft.settings import ExpandSettings
from taxograft.sources.items import embedding
from taxograft.taxonomy import Evidence, Proposal, Reason, Taxonomy
from taxograft.taxonomy.details import Detail
from taxograft.taxonomy.language import guess_language, language_name, primary_language
from taxograft.workspace.store import Item


def read(taxonomy: Taxonomy, settings: ExpandSettings, resources: Resources) -> list[Taxonomy]:
    """Each in the taxonomy's language."""
    return [_read(resources.path(path), taxonomy.language) for path in settings.reference]


def references_of(run: ActiveRun) -> list[Reference]:
    run.resources.say("Aligning with the reference")
    ours, kept = Names(run.seed, embedding(run)), run.stored.settings["reference_snapshots"]
    return [Reference(ours, run.store.snapshot(fingerprint), embedding(run)) for fingerprint in kept]


def matches(run: ActiveRun) -> list[Item]:
    """The concepts in scope that a reference has children for."""
    settings, items = run.settings, []
    assert isinstance(settings, ExpandSettings)
    named = set(map(run.seed.resolve, (*settings.only, *settings.under)))
    for number, reference in enumerate(run.part(references_of)):
        run.resources.tell(
            f"{_file(run, number)} has {len(reference.matches):,} of your {len(run.seed):,} concepts."
        )
        for rank, id in enumerate(run.scope):
            if reference.covers(id) and (id in named or _is_at_our_level(run.seed, id, 0)):
                payload = {"source": "reference", "concept": id, "level": 1, "reference": number}
                items.append(Item(f"reference {number}:{id}", f"!2{number:02}{rank:08}", payload))
    return items


def consulted(run: ActiveRun, task: Task) -> Task:
    payload = task["payload"]
    id, number = payload["concept"], payload["reference"]
    reference = run.part(references_of)[number]
    if id in run.seed:
        others = [reference.matches[id].id]
    else:
        cited = (
            e["about"]
            for e in payload["evidence"]
            if e["kind"] == "reference" and e["by"] == _file(run, number)
        )
        others = list(cited) if _is_at_our_level(run.seed, id, 0.5, run.taxonomy) else []
    candidates = []
    for gap in reference.gaps(run.taxonomy, id, others[0]) if others else ():
        parent = gap.parent if run.may_grow(gap.parent) else id
        proposal = Proposal.from_json(run.suggest(gap.label, parent, score=gap.score))
        cite(run, proposal, number, gap.id)
        if gap.twin:
            proposal.drop(Reason.SYNONYM, f"of {run.taxonomy.label(gap.twin)}", gap.twin)
        elif gap.score < (run.settings.threshold or 0):
            proposal.drop(Reason.LOW_SCORE, f"under the threshold of {run.settings.threshold:.2f}")
        candidates.append(proposal.to_json())
    return task | {"candidates": candidates, "wording": "reference"}


def cite(run: ActiveRun, proposal: Proposal, number: int, id: str) -> None:
    """Give a proposal the reference's concept as evidence and as a mapping, and its definition."""
    reference, file = run.part(references_of)[number].taxonomy, _file(run, number)
    concept, path = reference[id], reference.path_text(id)
    proposal.add_evidence(Evidence("reference", file, path, id))
    # Where a file has no ids of its own, labels stand for them.
    has_id = id not in (concept.label, path) and " " not in id
    name = id if ":" in id else f"{re.sub(r'[^A-Za-z0-9-]+', '_', Path(file).stem)}:{id}"
    details = [Detail("match", name)] * has_id
    if concept.definition and not any(detail.kind == "definition" for detail in proposal.details):
        details += Detail("definition", concept.definition), Detail("source", name if has_id else file)
    proposal.details += tuple(details)


def _file(run: ActiveRun, number: int) -> str:
    assert isinstance(run.settings, ExpandSettings)
    return Path(run.settings.reference[number]).name


def _is_at_our_level(seed: Taxonomy, id: str, share: float, grown: Taxonomy | None = None) -> bool:
    """A concept gets its first children only where more than this share of its siblings have some."""
    parent = (grown or seed).main_parent(id)
    siblings = [own for own in (seed.children(parent) if parent else seed.roots()) if own != id]
    with_children = sum(bool(seed.children(own)) for own in siblings)
    return bool(seed.children(id)) or len(seed) == 1 or with_children > share * len(siblings)


def _read(path: Path, language: str | None) -> Taxonomy:
    reference = formats.read(path).taxonomy
    found, wanted = map(primary_language, (reference.language or guess_language(reference), language))
    if found == wanted:
        return reference
    if any(
        primary_language(name.language) == wanted
        for concept in reference
        for name in concept.names
        if name.language
    ):
        return formats.read(path, language=language).taxonomy
    raise InputError(
        f"{path} is in {language_name(found) or 'English'} and the taxonomy in "
        f"{language_name(wanted) or 'English'}. Give a reference in that language, or correct --language."
    )
