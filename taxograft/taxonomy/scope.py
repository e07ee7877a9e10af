"""Which concepts a run works on, and which it must know about."""

from collections.abc import Sequence

from taxograft.taxonomy.hierarchy import Taxonomy


def concepts_in_scope(
    taxonomy: Taxonomy, under: Sequence[str], only: Sequence[str], *, expand_root: bool
) -> list[str]:
    """Depth first. A concept that the user names is expanded even if it is the root."""
    if not under and not only:
        everything = list(taxonomy.walk())
        return everything if expand_root or len(taxonomy.roots()) > 1 else everything[1:]
    chosen = {*taxonomy.walk(map(taxonomy.resolve, under)), *map(taxonomy.resolve, only)}
    return [id for id in taxonomy.walk() if id in chosen]


def surroundings(taxonomy: Taxonomy, scope: Sequence[str], margin: int) -> list[str]:
    """The scope and about `margin` more concepts, those the fewest edges away, in file order."""
    if len(taxonomy) <= len(scope) + margin:
        return [concept.id for concept in taxonomy]
    reached = list(scope)
    seen = set(scope)
    for id in reached:
        if len(reached) >= len(scope) + margin:
            break
        for other in (*taxonomy.parents(id), *taxonomy.children(id)):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return [concept.id for concept in taxonomy if concept.id in seen]
