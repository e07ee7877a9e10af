"""Give additions their real ids."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from taxograft.errors import InputError
from taxograft.formats.builder import clean, path_id
from taxograft.formats.ids import Minter, parse_range
from taxograft.formats.limits import MAX_DEPTH
from taxograft.formats.source import Change, Source
from taxograft.taxonomy import Addition, Concept, Taxonomy
from taxograft.taxonomy.citing import Citing
from taxograft.taxonomy.details import DEFINITION, NAME_KINDS, with_details, with_provenance
from taxograft.taxonomy.labels import name_key


@dataclass
class GivenIds:
    """The ids that earlier outputs hold. Each stays with its concept."""

    by_addition: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The id, and the parent's id."""
    all: set[str] = field(default_factory=set)


def minter_for(
    source: Source, id_range: str | None, grown: Taxonomy | None = None, given: Iterable[str] = ()
) -> Minter | None:
    """None for a file without ids."""
    if source.identity in ("label", "path"):
        if id_range is not None:
            raise InputError(f"The concepts in {source.path} have no ids, so leave out the id range.")
        return None
    return Minter(
        grown or source.taxonomy,
        source.own_ids(),
        {*source.reserved_ids(), *given},
        id_range,
        codes_give_parents=source.identity == "code",
    )


def plan(
    source: Source,
    additions: Sequence[Addition],
    synonyms: Sequence[tuple[str, str]] = (),
    id_range: str | None = None,
    given: GivenIds | None = None,
) -> Change:
    """What is already there is left out, so that no addition collides with a concept."""
    grown = source.taxonomy.copy() if additions else source.taxonomy
    change = Change(grown)
    given = given or GivenIds()
    minter = minter_for(source, id_range, grown, given.all) if additions or id_range is not None else None
    taken = {*source.reserved_ids(), *(c.id for c in grown.deprecated)} if given.all else set()
    families: dict[str, dict[str, str]] = {}

    def real_id(reference: str) -> str:
        if (id := change.ids.get(reference, reference)) not in grown:
            raise InputError(f'{source.path} has no concept "{reference}" to add to. Was the file changed?')
        return id

    def new_id(addition: str, parent: str, label: str) -> str:
        if minter is None:
            return label if source.label_is_identity else path_id(parent, label)
        old, old_parent = given.by_addition.get(addition, ("", ""))
        still_fits = (source.identity != "code" or parent == old_parent) and _is_in_range(old, id_range)
        if old and still_fits and old not in grown and old not in taken:
            return old
        id = minter.mint(parent, label)
        if old:
            change.notes.append(f'"{label}" has the id {id} now, since {old} is taken or no longer fits.')
        return id

    for addition in additions:
        parent, label = real_id(addition.parent_id), clean(addition.label)
        if not label:
            raise InputError(f'An addition under "{grown.label(parent)}" has no label. Give it one.')
        if len(grown.path(parent)) >= MAX_DEPTH:
            raise InputError(f'"{label}" would be more than {MAX_DEPTH} levels deep, which is the limit.')
        if parent not in families:
            families[parent] = {grown.label(child): child for child in grown.children(parent)}
        id = families[parent].get(label) or new_id(addition.id, parent, label)
        change.ids[addition.id] = id
        if id in grown:
            change.notes.append(f'"{label}" is already in the file, and was not added again.')
            continue
        grown.add(Concept(id, label), parent)
        change.new[id], families[parent][label] = parent, id
        if addition.details:
            change.details[id] = [replace(detail, text=clean(detail.text)) for detail in addition.details]
    _settle_details(change)
    for reference, synonym in synonyms:
        concept, synonym = grown[real_id(reference)], clean(synonym)
        if synonym not in ("", concept.label, *concept.synonyms, *change.new_synonyms(concept.id)):
            change.synonyms.setdefault(concept.id, []).append(synonym)
    if change.synonyms or change.details:
        concepts = (_described(concept, change) for concept in grown)
        edges = ((parent, c.id) for c in grown for parent in grown.parents(c.id))
        change.taxonomy = Taxonomy(concepts, edges, language=grown.language, deprecated=grown.deprecated)
    return change


def _settle_details(change: Change) -> None:
    """A draft's name may have been taken since it was checked, and only now do all concepts have ids."""
    grown, claimed = change.taxonomy, dict[str, str]()
    citing = Citing(grown)
    for id, details in change.details.items():
        label, kept = grown.label(id), []
        for detail in dict.fromkeys(details):
            is_name = detail.kind in NAME_KINDS
            if not detail.text or (is_name and not detail.language and detail.text == label):
                continue
            if is_name:
                owners = {
                    claimed.setdefault(name_key(detail.text), label),
                    *grown.labels(grown.named(detail.text)),
                }
                if detail.drafted_by and owners != {label}:
                    change.notes.append(
                        f'"{label}" did not get the drafted name "{detail.text}", which another concept has.'
                    )
                    continue
            elif detail.drafted_by and detail.field == DEFINITION:
                detail = replace(detail, text=citing.cite(detail.text, change.new[id]))
            kept.append(detail)
        details[:] = kept


def _described(concept: Concept, change: Change) -> Concept:
    if details := change.details.get(concept.id):
        concept = with_details(concept, with_provenance(details))
    return concept.with_synonyms(*change.synonyms.get(concept.id, ()))


def _is_in_range(id: str, id_range: str | None) -> bool:
    number = re.search(r"[0-9]+$", id)
    return id_range is None or (number is not None and int(number[0]) in parse_range(id_range))
