"""Layouts with a column for each level: full, with blanks for what the row above says, or as a staircase."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from taxograft.formats.derived import learn_rule
from taxograft.formats.roles import FILLERS, plain_name, rank_of, vagueness
from taxograft.formats.source import Change
from taxograft.formats.tables.columns import Column, Columns
from taxograft.formats.tables.layout import Filler, Layout, share
from taxograft.formats.tables.places import Path, Placed

_GRANDPARENT = re.compile(r"(great ?)*grand ?parent( \w+)?")
_ROWS_TRIED = 3000
_NESTED = 0.8


def _paths(levels: Sequence[Column], most: int | None = None, inherit: bool = False) -> list[Path]:
    """With `inherit`, a row that is blank in these levels stands below the one before it."""
    paths: list[Path] = []
    above: Path = ()
    # A filler recurs where short rows end; a lone one may be a name.
    fillers = {"", *(filler for filler in FILLERS & levels[-1].values if levels[-1].cells.count(filler) > 1)}
    for cells in zip(*(level.cells[:most] for level in levels), strict=True):
        while cells and cells[-1] in fillers:
            cells = cells[:-1]
        if cells:
            blanks = 0 if cells[0] else next(level for level, cell in enumerate(cells) if cell)
            above = (*above[:blanks], *filter(None, cells))
        paths.append(above if cells or inherit else ())
    return paths


class Levels(Placed):
    kind = "level columns"

    def __init__(self, table: Columns, levels: list[Column], id: Column | None = None) -> None:
        are_codes = share(level.words < 0.5 for level in levels if level.values) > 0.5
        label = table.label(*levels) if are_codes or "label" in table.given else None
        super().__init__(table, _paths(levels), label=label, id=id)
        self.levels = levels

    def fillers(self, change: Change) -> dict[Column, Filler]:
        own_only = self.table.grid.inserts_in_place and any(
            path and not top for path, top in zip(self.paths, self.levels[0].cells, strict=True)
        )

        def at(level: int, value_of: Filler) -> Filler:
            def fill(id: str) -> object:
                below = len(self.steps(change, id)) - 1 - level
                return "" if below < 0 or (below and own_only) else value_of(id)

            return fill

        def step(level: int) -> Filler:
            return lambda id: self.steps(change, id)[level]

        fillers = super().fillers(change) | {c: at(level, step(level)) for level, c in enumerate(self.levels)}
        for group in self._companions():
            value_at = self._continued(change, group)
            fillers |= {column: at(level, value_at(level)) for level, column in group.items()}
        return fillers

    def _companions(self) -> Iterator[dict[int, Column]]:
        """Columns with a value for each concept of one level: its code, say. Each kind of them, by level."""
        groups: dict[object, dict[int, Column]] = {}
        for column in self.table.used if not self.has_keys else ():
            if column in self.levels or column in self.roles.values():
                continue
            for level, named in enumerate(self.levels):
                pairs = {(a, b) for a, b in zip(self.paths, column.cells, strict=True) if b}
                places = {(path[: level + 1], value) for path, value in pairs}
                is_beside = all(a or not b for a, b in zip(named.cells, column.cells, strict=True))
                if is_beside and 10 * len(places) <= 11 * min(
                    len(column.values), len({p for p, _ in places})
                ):
                    is_numbered = re.search(r"\d", column.meaning)
                    kind = re.sub(r"\d+", "", column.meaning) if is_numbered else column.index - named.index
                    groups.setdefault(kind, {}).setdefault(level, column)
                    break
        return (group for group in groups.values() if len(group) > 1)

    def _continued(self, change: Change, group: dict[int, Column]) -> Callable[[int], Filler]:
        path = change.taxonomy.path
        values = {
            path(id)[level]: column.cells[at]
            for id, at in self.row_of.items()
            for level, column in group.items()
            if id in change.taxonomy and column.cells[at] and level < len(path(id))
        }
        rule = learn_rule(change.taxonomy, values)
        return lambda level: (
            lambda id: (
                values.get(own := path(id)[level]) or (rule(own) if rule and own in change.new else None)
            )
        )


def named_levels(table: Columns) -> Iterator[Layout]:
    levels = _ranked(table)
    if given := table.given_levels:
        # Columns that were added for deeper levels are numbered.
        levels = given + [c for c in levels if c.role == "level" and c.index > max(g.index for g in given)]
    # In Category,Subcategory,Item the names are a level if they alone tell the rows apart.
    for left, column in pairwise(table.all) if len(levels) > 1 and not given else ():
        may_be_level = column.role is None or (column.role == "label" and not table.id())
        if left in levels and column not in levels and may_be_level and not rank_of(column.meaning):
            at = levels.index(left) + 1
            if min(left.words, column.words) >= 0.8 and _nesting(levels[:at], column) >= _NESTED:
                levels.insert(at, column)
    if len(levels) > 1:
        layout = Levels(table, levels, table.id(*levels))
        is_numbered = all(level.role == "level" for level in levels)
        yield layout.scoring(
            layout.fit(is_named=True) * (1 if is_numbered or _chaining(levels) <= 0.5 else 0.4)
        )
    yield from _merged_parents(table)


def _ranked(table: Columns) -> list[Column]:
    """From the top down. Of "Family", "Family Title" and "Family Code", the one with the names."""
    ranks: dict[str, Column] = {}
    for column in table.all:
        if (
            (rank := rank_of(column.meaning))
            and column.role not in ("other", "parent_id")
            and not column.is_given
        ):
            ranks[rank] = max(ranks.get(rank, column), column, key=_naming)
    numbered = [ranks.pop(rank) for rank in sorted(filter(str.isdecimal, ranks), key=int)]
    is_bottom_up = any(ranks.get("sub" + rank, column).index < column.index for rank, column in ranks.items())
    named = sorted(ranks.values(), key=lambda column: column.index, reverse=is_bottom_up)
    if named and not named[0].cells[0]:
        # The first row begins at the top, whatever the order of the columns.
        named.sort(key=lambda column: next((at for at, cell in enumerate(column.cells) if cell), table.size))
    if kind := ranks.get("type"):
        # More often than a level, this says what kind of row it is.
        above, is_varied = named[: named.index(kind)], len(kind.values) > 1
        if not (is_varied and _is_unbroken(named) and (len(above) < 2 or _nesting(above, kind))):
            named.remove(kind)
    if not (parents := table.called("parent")):
        # One such word beside numbered levels is no level.
        return named + numbered if len(named) > 1 else numbered
    above = [column for column in table.all if _GRANDPARENT.fullmatch(plain_name(column.meaning))]
    above.sort(key=lambda column: -column.meaning.lower().count("great"))
    below = [column for column in named if plain_name(column.meaning).startswith("sub")]
    levels = [*above, parents[0], *[c for c in table.called("child", "label") if c not in below][:1], *below]
    return levels + numbered if len(levels) > 2 else numbered


def _naming(column: Column) -> tuple[bool, bool, bool]:
    explains = bool(re.search("desc|def|note", column.meaning, re.IGNORECASE))
    return column.words >= 0.5, not explains, not vagueness(column.meaning)[0]


def _chaining(levels: list[Column]) -> float:
    """The share of a level's names that stand in the next too, as an edge list's parents do."""
    pairs = ({(a, b) for a, b in zip(x.cells, y.cells, strict=True) if a != b} for x, y in pairwise(levels))
    sides = (({a for a, b in edges if a and b}, {b for _, b in edges}) for edges in pairs)
    return max(share(name in lower for name in upper if not name.isdecimal()) for upper, lower in sides)


def _merged_parents(table: Columns) -> Iterator[Layout]:
    """Merged cells leave each parent beside its first child only, and the rest would pass for roots."""
    for parent in table.called("parent")[:1] if not table.called("id") else ():
        child, names = table.label(parent), list(filter(None, parent.cells))
        is_merged = len(names) == len(parent.values) < table.size - 1 and parent.cells[0]
        if child and parent.index < child.index and is_merged and parent.cells[0] not in child.values:
            yield Levels(table, [parent, child]).scoring(0.69)


def _nesting(levels: list[Column], column: Column) -> float:
    """0 if it tells no more rows apart. Otherwise the share of its names that keep to one parent."""
    before, after = (_paths(chain, _ROWS_TRIED, inherit=True) for chain in (levels, [*levels, column]))
    own = {path for path, cell in zip(after, column.cells, strict=False) if cell and cell not in FILLERS}
    # A few slips of typing would make a level of a translation.
    places, more = (
        {tuple(step.casefold().rstrip(".") for step in path) for path in set(paths)}
        for paths in (before, after)
    )
    if 10 * (len(more) - len(places)) <= len(own):
        return 0
    return len({path[-1] for path in own if path}) / max(1, len(own))


def unnamed_levels(table: Columns) -> Iterator[Layout]:
    """From any column, those to its right that each tell more rows apart: all names, or all codes."""
    free = [c for c in table.used[:40] if c.role in (None, "label") and not c.is_address and not c.is_given]
    for start, top in enumerate(free):
        levels, nesting = [top], 1.0
        for column in free[start + 1 :] if not top.is_unique else ():
            is_alike = (column.words >= 0.5) == (top.words >= 0.5)
            # Sizes and years are names too, where rows may end before them and no names stand beside them.
            is_alike |= (
                top.words >= 0.5
                and column.filled < 1
                and not any(c.words >= 0.5 and _is_twin(c, column) for c in free)
            )
            if is_alike and (nests := _nesting(levels, column)):
                levels, nesting = [*levels, column], min(nesting, nests)
        if len(levels) < 2 or any(_is_twin(top, other) for other in free[:start] if other.words >= 0.5):
            continue
        layout = Levels(table, levels, table.id(*levels))
        is_sound = nesting >= (0.5 if levels == table.used else _NESTED) and _is_sound(layout)
        yield layout.scoring(layout.fit(is_named=False) * (1 if is_sound else 0.5))
        if is_sound and layout.score > 0.5:
            return


def _is_sound(layout: Levels) -> bool:
    """Whether the cells leave no doubt that these columns are levels."""
    table, levels, listed = layout.table, layout.levels, set(layout.paths)
    top, lists_roots = levels[0], any(len(path) == 1 for path in listed)
    if not _is_unbroken(levels) or 20 * len(listed) < 19 * table.size:
        return False
    # Where parents have rows of their own, a top level without any is an attribute of the branches.
    if not lists_roots and (len(top.values) == 1 or share(path[:-1] in listed for path in listed) > 0.5):
        return False
    if len(levels) > 2 or lists_roots:
        return _chaining(levels) <= 0.5
    # Any attribute is above any name, so two full columns need a code for the upper, or no other column.
    has_code = any(
        column.words < 0.5 and _is_twin(column, top) for column in table.used if not column.is_address
    )
    is_all = all(_is_twin(column, top) or _is_twin(column, levels[1]) for column in table.used)
    is_shown = top.filled < 1 or ((has_code or is_all) and levels[1].role in (None, top.role))
    return is_shown and not _chaining(levels)


def _is_unbroken(levels: list[Column]) -> bool:
    """Whether nearly every row fills some of the levels, and leaves none out between them."""
    shapes = [
        "".join("x" if cell else " " for cell in cells)
        for cells in zip(*(c.cells[:_ROWS_TRIED] for c in levels), strict=True)
    ]
    return share(len(shape.split()) == 1 for shape in shapes) > 0.99


def _is_twin(column: Column, other: Column) -> bool:
    pairs = set(zip(column.cells[:_ROWS_TRIED], other.cells[:_ROWS_TRIED], strict=True))
    return 10 * len(pairs) <= 11 * min(len({a for a, _ in pairs}), len({b for _, b in pairs}))
