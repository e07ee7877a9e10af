"""Give additions their real ids."""

from collections.abc import Sequence

from taxograft.errors import InputError
from taxograft.formats.builder import clean, path_id
from taxograft.formats.ids import Minter
from taxograft.formats.limits import MAX_DEPTH
from taxograft.formats.source import Change, Source
from taxograft.taxonomy import Addition, Concept, Taxonomy


def minter_for(source: Source, id_range: str | None, grown: Taxonomy | None = None) -> Minter | None:
    """None for a file without ids."""
    if source.identity in ("label", "path"):
        if id_range is not None:
            raise InputError(f"The concepts in {source.path} have no ids, so leave out the id range.")
        return None
    return Minter(
        grown or source.taxonomy,
        source.own_ids(),
        source.reserved_ids(),
        id_range,
        codes_give_parents=source.identity == "code",
    )


def plan(
    source: Source,
    additions: Sequence[Addition],
    synonyms: Sequence[tuple[str, str]] = (),
    id_range: str | None = None,
) -> Change:
    """What is already there is left out, so that no addition collides with a concept."""
    grown = source.taxonomy.copy() if additions else source.taxonomy
    change = Change(grown)
    minter = minter_for(source, id_range, grown) if additions or id_range is not None else None
    real_ids: dict[str, str] = {}
    families: dict[str, dict[str, str]] = {}

    def real_id(reference: str) -> str:
        if (id := real_ids.get(reference, reference)) not in grown:
            raise InputError(f'{source.path} has no concept "{reference}" to add to. Was the file changed?')
        return id

    for addition in additions:
        parent, label = real_id(addition.parent_id), clean(addition.label)
        if not label:
            raise InputError(f'An addition under "{grown.label(parent)}" has no label. Give it one.')
        if len(grown.path(parent)) >= MAX_DEPTH:
            raise InputError(f'"{label}" would be more than {MAX_DEPTH} levels deep, which is the limit.')
        if parent not in families:
            families[parent] = {grown.label(child): child for child in grown.children(parent)}
        id = families[parent].get(label) or (
            minter.mint(parent, label)
            if minter
            else label
            if source.label_is_identity
            else path_id(parent, label)
        )
        real_ids[addition.id] = id
        if id in grown:
            change.notes.append(f'"{label}" is already in the file, and was not added again.')
            continue
        grown.add(Concept(id, label), parent)
        change.new[id], families[parent][label] = parent, id
    for reference, synonym in synonyms:
        concept, synonym = grown[real_id(reference)], clean(synonym)
        if synonym not in ("", concept.label, *concept.synonyms, *change.synonyms.get(concept.id, ())):
            change.synonyms.setdefault(concept.id, []).append(synonym)
    if change.synonyms:
        concepts = (c.with_synonyms(*change.synonyms.get(c.id, ())) for c in grown)
        edges = ((parent, c.id) for c in grown for parent in grown.parents(c.id))
        change.taxonomy = Taxonomy(concepts, edges, language=grown.language, deprecated=grown.deprecated)
    return change
