"""Judge each possible reading of a table, and take a clear winner."""

from collections.abc import Iterable, Iterator

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.tables import coded, levels, parents, places
from taxograft.formats.tables.columns import DETAILS, Columns
from taxograft.formats.tables.layout import NAMED, Layout, share
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_LEAST_SCORE = 0.45
_CLEAR_LEAD = 0.1
_READINGS_SHOWN = 3


def choose_layout(table: Columns) -> Layout:
    # A list of products may have parents too, for its variants, while its categories are paths that repeat.
    filed = {
        c for c in table.used if share(PATH_SEPARATOR in text for text in c.some) > 0.3 and not c.is_unique
    }
    readings = _ranked(parents.named_links(table))[:1]
    # No other kind of reading can come close to a column of parents that resolves.
    if filed or not readings or readings[0].score < NAMED + _CLEAR_LEAD:
        readings = _ranked([*readings, *_other_readings(table)])
    is_told = bool(table.given_levels or table.given.keys() - {"id", "label", *DETAILS})
    if readings and (is_told or readings[0].score >= _LEAST_SCORE) and not table.header.is_doubtful:
        best, *rest = readings
        unread = filed.difference(best.roles.values())
        rivals = (r for r in rest if r.score > best.score - _CLEAR_LEAD or r.roles.get("path") in unread)
        if not any(_contradicts(rival, best) for rival in rivals):
            return best
    raise _refusal(table, readings)


def _other_readings(table: Columns) -> Iterator[Layout]:
    yield from (named := _ranked(levels.named_levels(table)))
    for find in (places.paths, coded.codes, places.depths, parents.unnamed_links):
        yield from find(table)
    if not named or named[0].score < _LEAST_SCORE:
        yield from levels.unnamed_levels(table)


def _ranked(readings: Iterable[Layout]) -> list[Layout]:
    possible = (layout for layout in readings if layout.score > 0 and layout.follows_options())
    return sorted(possible, key=lambda layout: -layout.score)


def _contradicts(other: Layout, best: Layout) -> bool:
    """A table often gives its hierarchy twice, and then either reading will do."""

    def edges(layout: Layout) -> set[tuple[str, ...]]:
        concepts = layout.found.concepts
        return {
            tuple(concepts[id].label for id in edge) for edge in layout.found.edges if edge[0] in concepts
        }

    ours = edges(best)
    try:
        theirs = edges(other)
    except BadFileError:
        return False
    return 20 * len(theirs - ours) > len(theirs)


def _refusal(table: Columns, readings: list[Layout]) -> BadFileError:
    names = [column.name for column in table.used]
    if len(names) == 1:
        return BadFileError("its names are indented like an outline. Save them as a .txt file.")
    ways = dict.fromkeys(f"for {layout.kind}, {layout.options()}" for layout in readings[:_READINGS_SHOWN])
    fault = (
        "do not give a hierarchy in the roles that --column names"
        if table.given or table.given_levels
        else "give no clear hierarchy"
    )
    return BadFileError(
        f"its columns ({', '.join(names[:12])}) {fault}. "
        + (f"Choose a reading: {'; '.join(ways)}. Or name" if ways else "Name")
        + " them with --column ROLE=NAME: child and parent; id, label and parent_id; code and label; path; "
        "or levels=A,B,C. Without a header, give column numbers."
    )
