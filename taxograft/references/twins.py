"""Which of a reference's children a family of ours already has, in other words."""

from collections import Counter
from collections.abc import Sequence, Set

from taxograft.filing.space import Embed
from taxograft.references.names import parts, plain
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import name_key, stems

_SAME_PART = 0.8
_RIVAL = 0.5
_RIVAL_IN_PLACE = 0.62
_MOST_BELOW = 400


def twins_in_family(
    ours: Taxonomy,
    id: str,
    theirs: Taxonomy,
    offered: Sequence[str],
    other: str,
    matched: Set[str],
    embed: Embed,
) -> dict[str, str]:
    """Our concept for some of `offered`, the children of `other`, which is our `id`.

    Near home less likeness will do, once the words that the place implies are set aside. And a leaf of ours
    that is not `matched` there is likely to be the reference's nearest: Ornaments, and Aquarium Decor.
    """
    family = list(ours.walk([id]))[1:_MOST_BELOW]
    unmatched = [child for child in ours.children(id) if child not in matched and not ours.children(child)]
    twins = {child: own for own in family for child in theirs.named(ours.label(own))}
    for child in offered:
        # A label may list its parts with no mark between them: "chips pretzels".
        for own in (id, *ours.children(id)):
            if set(stems(theirs.label(child))) <= set(stems(ours.label(own))):
                twins[child] = own
    if unmatched:
        in_place = embed([plain(f"{ours.label(id)} {ours.label(own)}") for own in unmatched])
        wholes = in_place @ embed(list(map(plain, theirs.labels(offered)))).T
        twins |= {
            offered[row.argmax()]: own
            for own, row in zip(unmatched, wholes, strict=True)
            if row.max() >= _RIVAL_IN_PLACE
        }
    implied = _implied(
        [*ours.path_labels(id)[-2:], theirs.label(other)], theirs.labels(theirs.children(other)), len(offered)
    )
    own_parts = [(own, part) for own in family for part in parts(ours.label(own), implied)]
    new_parts = [(child, part) for child in offered for part in parts(theirs.label(child), implied)]
    if own_parts and new_parts:
        likeness = embed([part for _, part in own_parts]) @ embed([part for _, part in new_parts]).T
        for (own, part), row in zip(own_parts, likeness, strict=True):
            rival = int(row.argmax()) if own in unmatched and row.max() >= _RIVAL else None
            for column, (child, new_part) in enumerate(new_parts):
                if column == rival or row[column] >= _SAME_PART or name_key(part) == name_key(new_part):
                    twins[child] = own
    return twins


def _implied(above: Sequence[str], siblings: Sequence[str], offered: int) -> set[str]:
    """The words of the path, and those that most of the names begin with."""
    uses = Counter(stem for label in siblings for stem in set(stems(label)[:-1]))
    common = {stem for stem, count in uses.items() if count > 2 and 2 * count > offered}
    return common.union(*map(stems, above))
