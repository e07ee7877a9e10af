"""Layouts in which each row has a path: in one cell, below its parent's, or by its depth in an outline."""

import re
from collections.abc import Iterator
from itertools import pairwise

from taxograft.formats.builder import Builder
from taxograft.formats.paths import MARKS, Separator, place_all
from taxograft.formats.roles import means_no_parent, rank_of
from taxograft.formats.source import Change
from taxograft.formats.tables.columns import Column, Columns, wordiness
from taxograft.formats.tables.layout import NAMED, UNNAMED, Filler, Layout, share
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

Path = tuple[str, ...]
_COMMA = re.compile(r"(?<!\\), ?")
_FEW_ROWS = 10


class Placed(Layout):
    """The steps of a path are labels, or else keys (codes, ids, slugs) beside a column of labels."""

    def __init__(self, table: Columns, paths: list[Path], **roles: Column | None) -> None:
        super().__init__(table, **roles)
        self.paths = paths
        self._keys: dict[str, Path] = {}
        label, id = self.roles.get("label"), self.roles.get("id")
        named = zip(paths, label.cells, strict=False) if label else ()
        self.has_keys = (
            share(
                (
                    path[-1].casefold() != name.casefold() or path[-1].islower() != name.islower()
                    for path, name in named
                    if path
                )
            )
            > 0.5
        )
        # Unless ids and paths go one to one, the ids are of rows (products, say) or of an upper level.
        places, ids = len(set(paths)), len(id.values) if id else 0
        if self.has_keys or not (id and (id.is_given or 0.75 * places <= ids <= 1.1 * places)):
            self.roles.pop("id", None)
        self.identity = "id" if self.has_keys or "id" in self.roles else "path"

    def fit(self, is_named: bool) -> float:
        """By the rows that have a place, and one of their own; a list of products repeats its places."""
        listed = set(self.paths) - {()}
        placed = share(self.paths)
        distinct = min(1, len(listed) / max(1, placed * self.table.size))
        if self.has_keys:
            resolved = share(path[:-1] in listed for path in listed if len(path) > 1)
            return (NAMED if is_named else UNNAMED) * placed * distinct * min(1, 1.5 * resolved)
        words = wordiness({step for path in self.paths[:: len(self.paths) // 2000 + 1] for step in path})
        if is_named:
            return NAMED * placed * (0.75 + 0.25 * distinct) * (0.6 + 0.4 * words)
        return UNNAMED * placed * distinct * words

    def _read(self, found: Builder) -> None:
        if not self.has_keys:
            placed = place_all(found, self.paths, self.roles["id"].cells if "id" in self.roles else ())
            self.row_of = {id: at for at, id in enumerate(placed[: self.table.size]) if id}
            return
        labels = self.roles["label"].cells
        rows = {path: at for at, path in enumerate(self.paths[: len(labels)]) if path and labels[at]}
        are_unique = len({path[-1] for path in rows}) == len(rows)
        self._joint = "" if are_unique else "." if all(path[-1].isdecimal() for path in rows) else "/"
        ids = {path: self._joint.join(path) if self._joint else path[-1] for path in rows}
        for path, id in ids.items():
            found.add(id, labels[rows[path]])
            self.row_of[id], self._keys[id] = rows[path], path
            if parent := next((ids[path[:n]] for n in range(len(path) - 1, 0, -1) if path[:n] in ids), None):
                found.link(parent, id)

    def steps(self, change: Change, id: str) -> Path:
        if not self.has_keys:
            return tuple(change.taxonomy.path_labels(id))
        if id in self._keys:
            return self._keys[id]
        own = id.removeprefix(change.new[id] + self._joint) if self._joint else id
        return (*self.steps(change, change.new[id]), own)

    def fillers(self, change: Change) -> dict[Column, Filler]:
        own: dict[str, Filler] = {"id": str, "label": change.taxonomy.label}
        return {column: own[role] for role, column in self.roles.items() if role in own}


class Paths(Placed):
    kind = "a path column"
    separator = Separator()

    def fillers(self, change: Change) -> dict[Column, Filler]:
        if "path" in self.roles:
            return super().fillers(change) | {
                self.roles["path"]: lambda id: self.separator.join(self.steps(change, id))
            }
        above = {self.roles["parent"]: lambda id: self.separator.join(self.steps(change, id)[:-1])}
        return super().fillers(change) | above


class Depths(Placed):
    kind = "level numbers"

    def fillers(self, change: Change) -> dict[Column, Filler]:
        top = int(self.roles["depth"].cells[0])
        return super().fillers(change) | {
            self.roles["depth"]: lambda id: top + len(self.steps(change, id)) - 1
        }


def paths(table: Columns) -> Iterator[Layout]:
    for column in table.used:
        if column.role not in (None, "path", "label", "id") or (column.is_address and not column.is_given):
            continue
        pieces = [text for cell in column.some for text in _COMMA.split(cell)]
        separator, is_alone = Separator.of(column.some) or Separator.of(pieces), len(table.used) == 1
        is_flat = separator is None
        separator = (separator or Separator()).escaping_as(column.values)
        if (
            is_flat
            and not is_alone
            and not (column.role == "path" and any(PATH_SEPARATOR in cell for cell in column.values))
        ):
            continue
        if is_flat and 4 * sum(text[:1] == " " for text in column.texts) > table.size:
            # Its indentation is a hierarchy, which would be lost.
            continue
        is_named = (
            is_alone
            or column.role == "path"
            or bool(rank_of(column.meaning))
            or separator.text == PATH_SEPARATOR
        )
        lists = _path_lists(column, separator)
        split = [listed[0] for listed in lists] + [path for listed in lists for path in listed[1:]]
        id = table.id(column) if len(split) == table.size else None
        # Steps without spaces or capitals may be keys. Other paths have names enough.
        may_be_keys = all(
            " " not in text and (text.islower() or not wordiness([text])) for text in column.some
        )
        label = table.label(column) if may_be_keys or "label" in table.given else None
        for labels in dict.fromkeys((label, None)):
            layout = Paths(table, split, path=column, id=id, label=labels)
            layout.separator = separator
            fit = layout.fit(is_named)
            yield layout.scoring(fit * (0.7 if label and not labels and column.is_unique else 1))


def _path_lists(column: Column, separator: Separator) -> list[list[Path]]:
    """A product may have several paths in its cell, each beginning with a root after a comma."""
    roots = {path[0] for cell in column.some if (path := separator.split(_COMMA.split(cell)[0]))}
    later = [separator.split(text)[:1] for cell in column.some for text in _COMMA.split(cell)[1:]]
    are_lists = separator.escapes_commas or share(path and path[0] in roots for path in later) > 0.8
    are_lists &= any(separator.text in cell for cell in column.some)
    return [
        [tuple(separator.split(text)) for text in (_COMMA.split(cell) if are_lists else [cell])]
        for cell in column.cells
    ]


def parent_paths(table: Columns, parent: Column, label: Column) -> Layout | None:
    """Where a parent is given by its path, as in "All / Office", that path is another row's with its name."""
    unknown = [text for text in parent.some if text not in label.values]
    for mark in (text for bare in MARKS for text in (f" {bare} ", bare)):
        deep = {text for text in unknown if mark in text.removeprefix(mark)}
        # A column that is called path holds paths, though none has two steps yet.
        deep = deep or (set(parent.some) if mark == "/" and parent.role == "path" else deep)
        if parent.is_address or not deep:
            continue
        separator = Separator(mark, mark * all(text.startswith(mark) for text in parent.some))
        rows = {
            (a.removesuffix(mark) + mark if a else separator.leading) + b: (a, b)
            for a, b in zip(parent.cells, label.cells, strict=True)
        }
        resolved, is_named = share(text in rows for text in deep), parent.role in ("parent", "parent_id")
        if resolved < 0.5 and not (
            is_named and mark == PATH_SEPARATOR and 2 * len(deep) > len(set(parent.some))
        ):
            continue
        split: dict[str, Path] = {}
        for text in sorted({"", *parent.values}, key=len):
            above, name = rows.get(text, (None, ""))
            is_none = means_no_parent(text) and text not in rows and text.lower() not in ("root", "top")
            split[text] = (
                () if is_none else (*split[above], name) if above in split else tuple(separator.split(text))
            )
        paths = [(*split[a], b) if b else () for a, b in zip(parent.cells, label.cells, strict=True)]
        layout = Paths(table, paths, label=label, parent=parent, id=table.id(parent, label))
        layout.separator, layout.kind = separator, "the paths of parents"
        return layout.scoring((0.7 + 0.3 * resolved) * share(paths))
    return None


def depths(table: Columns) -> Iterator[Layout]:
    """Rows in the order of an outline, each with the number of its level."""
    for column in table.called("depth"):
        if not (label := table.label()) or not all(
            cell.isdecimal() and len(cell) < 4 for cell in column.cells
        ):
            continue
        numbers = list(map(int, column.cells))
        # Sorted by level instead, the rows would not say which parent is whose.
        is_outline = numbers != sorted(numbers) or len(numbers) < _FEW_ROWS
        if (
            is_outline
            and numbers[0] == min(numbers) < max(numbers)
            and all(b <= a + 1 for a, b in pairwise(numbers))
        ):
            above: list[Path] = [()]
            for number, name in zip(numbers, label.cells, strict=True):
                above.append((*above[-1][: number - numbers[0]], name))
            listed = [path if path[-1] else () for path in above[1:]]
            yield Depths(table, listed, depth=column, label=label, id=table.id(label)).scoring(
                0.7 * label.filled
            )
