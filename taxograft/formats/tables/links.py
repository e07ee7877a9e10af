"""Layouts in which each row has a parent: by its name, its id or its code."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import Builder
from taxograft.formats.codes import parents_by_code
from taxograft.formats.roles import is_code, means_no_parent, plain_name, rank_of, split_list
from taxograft.formats.source import Change
from taxograft.formats.tables.columns import Column, Columns
from taxograft.formats.tables.layout import NAMED, UNNAMED, Filler, Layout, share
from taxograft.formats.tables.places import parent_paths
from taxograft.taxonomy.problems import Problem


class Edges(Layout):
    kind, identity = "an edge list", "label"

    def _read(self, found: Builder) -> None:
        children, parents = self.roles["child"], self.roles["parent"]
        meant = {}
        for name in parents.values - children.values:
            # With no row of their own, "Root" and "NA" are still names, and so is 0 among numbers.
            is_name = name.lower() in ("root", "top", "na") or (
                name == "0" and any(map(str.isdecimal, children.values))
            )
            plain = unicodedata.normalize("NFKC", name)
            if means_no_parent(name) and not is_name:
                meant[name] = ""
            elif plain in children.values or plain in parents.values:
                meant[name] = plain
        for at, (child, cell) in enumerate(zip(children.cells, parents.cells, strict=True)):
            for name in (parent := meant.get(cell, cell), child):
                if name and name not in found.concepts:
                    found.add(name, name)
            if child:
                self.row_of.setdefault(child, at)
                if parent:
                    found.link(parent, child)

    def fillers(self, change: Change) -> dict[Column, Filler]:
        return {self.roles["child"]: str, self.roles["parent"]: change.new.__getitem__}


class _WithIds(Layout):
    def _read_concepts(self, found: Builder, ids: Column, parents: set[str]) -> None:
        """A row with only an id or only a label is a note or a total, unless it is someone's parent."""
        table = self.table
        for at, (id, label) in enumerate(zip(ids.cells, self.roles["label"].cells, strict=True)):
            if label and not id and sum(map(bool, table.grid.rows[table.numbers[at]])) > 1:
                raise BadFileError(f'"{label}" has no id. Give it one.', table.line_of(at))
            if id and (label or id in parents):
                found.add(id, label or id)
                self.row_of.setdefault(id, at)
            if id and not label and " " not in id:
                found.problems.append(
                    Problem("no label", f"{id} on line {table.line_of(at)} has no label", (id,))
                )


class ParentIds(_WithIds):
    """Rows have ids, and give their parents by id or by name."""

    kind = "parent ids"

    @property
    def _parents(self) -> Column:
        return self.roles.get("parent_id") or self.roles["parent"]

    @cached_property
    def _by_name(self) -> bool:
        by_id, by_name = (len(self._parents.values & self.roles[role].values) for role in ("id", "label"))
        return by_name > by_id or (not by_id and self._parents.words > 0.5 and "parent_id" not in self.roles)

    def _read(self, found: Builder) -> None:
        ids, labels, cells = self.roles["id"].cells, self.roles["label"].cells, self._parents.cells
        self._read_concepts(found, self.roles["id"], self._parents.values)
        if not self._by_name and self._parents.values <= self.row_of.keys():
            pairs = zip(cells, ids, strict=True)
            found.edges += (
                (parent, id) for parent, id in pairs if parent not in ("", id) and id in self.row_of
            )
            return
        has_names = {"parent", "parent_id"} <= self.roles.keys()
        names = self.roles["parent"].cells if has_names else [""] * len(ids)
        # A spreadsheet turns 01 into 1, and a data frame 1 into 1.0.
        known = {_number(id): id for id in ids if id.isdecimal()}
        known |= zip(reversed(labels), reversed(ids), strict=True)
        for id, label, cell, name in zip(ids, labels, cells, names, strict=True):
            is_one = cell in self.row_of or cell in known or (self._by_name and "|" not in cell)
            for mention in (
                [cell] if is_one else split_list(cell if self._by_name else cell.replace(",", ";"))
            ):
                parent = mention
                if self._by_name or mention not in self.row_of:
                    parent = known.get(mention) or known.get(_number(mention).strip("'")) or mention
                if parent not in found and not means_no_parent(parent) and (name or self._by_name):
                    found.add(parent, name or parent)
                if (
                    mention
                    and parent != id
                    and id in self.row_of
                    and (parent in found or not means_no_parent(parent))
                ):
                    found.link(parent, id)
            if self._by_name:
                # A repeated name means the nearest row above that has it.
                known[label] = id

    def fillers(self, change: Change) -> dict[Column, Filler]:
        label, parent = change.taxonomy.label, change.new.__getitem__
        named: dict[Column, Filler] = {self.roles.get("parent", self._parents): lambda id: label(parent(id))}
        own: dict[Column, Filler] = {self.roles["id"]: str, self.roles["label"]: label}
        return named | own | ({} if self._by_name else {self._parents: parent})


def _number(text: str) -> str:
    return text.removesuffix(".0").lstrip("0") or text


class Codes(_WithIds):
    kind, identity = "hierarchical codes", "code"

    @cached_property
    def parents(self) -> dict[str, str]:
        rows = zip(self.roles["code"].cells, self.roles["label"].cells, strict=True)
        return parents_by_code({code: None for code, label in rows if code and label})

    def _read(self, found: Builder) -> None:
        self._read_concepts(found, self.roles["code"], set())
        for code in self.row_of:
            if code in self.parents:
                found.link(self.parents[code], code)

    def fillers(self, change: Change) -> dict[Column, Filler]:
        return {self.roles["code"]: str, self.roles["label"]: change.taxonomy.label}


def named_links(table: Columns) -> Iterator[Layout]:
    """The best of the columns that are called a parent."""
    parents = table.called("parent_id", "parent")
    for parent in [column for column in parents if column.is_given][:1] or parents:
        label = table.label(parent)
        if label and (by_path := parent_paths(table, parent, label)):
            yield by_path
            continue
        # With many parents, a concept has many rows, and its id is still the only one for its label.
        ids = [
            c for c in table.used if c not in (parent, label) and (c.role in ("id", "code") or c.is_unique)
        ]
        ids = (
            []
            if "child" in table.given and "id" not in table.given
            else [c for c in ids if c.is_given] or ids
        )
        id = max(ids, key=lambda c: (_resolved(parent, c), c is table.id(), c.role == "id"), default=None)
        by_id, by_name = _resolved(parent, id), _resolved(parent, label)
        if id and label and (by_id > by_name or id.role in ("id", "code")):
            names = next((c for c in table.called("parent") if c.is_given or _translates(c, parent)), None)
            is_id = parent.role == "parent_id" or (by_id > by_name and not names)
            roles = (
                {"parent_id": parent, "parent": names}
                if is_id and names is not parent
                else {"parent": parent}
            )
            # A parent without a row is still a concept if it has a name.
            is_implied = (is_id and names) or (parent.words > 0.5 and not is_id)
            fit = (
                0.7 + 0.3 * max(by_id, by_name)
                if is_implied
                else (0.5 + 0.5 * by_id) * bool(by_id or by_name)
            )
            layout: Layout = ParentIds(table, id=id, label=label, **roles)
        elif child := label or id:
            fit = (0.7 + 0.3 * _resolved(parent, child)) * (0.5 if child.is_address and child is id else 1)
            fit *= bool(by_name or child is id or child.words < 1 or parent.words > 0.5 or parent.is_given)
            layout, label = Edges(table, child=child, parent=parent), child
        else:
            continue
        is_empty = all(map(means_no_parent, parent.values)) and not by_id and not by_name
        yield layout.scoring(0.5 if is_empty else fit * min(1, 0.3 + label.filled))
        if layout.score == 1:
            return


def _resolved(parent: Column, key: Column | None) -> float:
    """The share of the parents that have a row."""
    if key is None:
        return 0
    mentions = {text for text in parent.some if text in key.values or not means_no_parent(text)}
    are_numbers = any(text[0].isdecimal() for text in mentions - key.values)
    numbers = set(map(_number, key.values)) if are_numbers else ()
    firsts = ((text, re.split(r"\s*[|;,]", text)[0].strip("'")) for text in mentions)
    return share(
        text in key.values or first in key.values or _number(first) in numbers for text, first in firsts
    )


def _translates(column: Column, other: Column) -> bool:
    """Whether it says the same in other words."""
    pairs = set(zip(column.cells[:5000], other.cells[:5000], strict=True))
    return column is not other and len(pairs) <= min(
        len({b for _, b in pairs}), 2 * len({a for a, _ in pairs})
    )


def unnamed_links(table: Columns) -> Iterator[Layout]:
    """Any column may hold the parents, if its values are those of another."""
    texts = [column for column in table.used if column.words >= 0.5]
    is_pair = len(table.used) == 2 or (len(table.used) == 3 and len(texts) == 2 and table.header.row is None)
    for parent in (c for c in table.used if c.role in (None, "id", "label", "path") and not c.is_given):
        label = table.label(parent) or next((c for c in table.used if is_pair and c is not parent), None)
        if label is None or label.role == "id":
            continue
        if by_path := parent_paths(table, parent, label):
            yield by_path
        for id in table.used if len(parent.values) < table.size else ():
            if id not in (parent, label) and id.is_unique and (resolved := _resolved(parent, id)) >= 0.8:
                fit = resolved * label.words * _tree_likeness(id, parent)
                yield ParentIds(table, id=id, label=label, parent_id=parent).scoring(UNNAMED * fit)
        resolved, ratio = _resolved(parent, label), len(parent.values) / max(1, len(label.values))
        is_linked = share(a != b for a, b in zip(parent.cells, label.cells, strict=True)) > 0.8 and resolved
        if (parent.words < 0.5) == (label.words < 0.5) and (is_pair or (is_linked and resolved >= 0.5)):
            is_lower = (rank_of(parent.meaning) or "").startswith("sub")
            # Parents repeat, so theirs is the column with fewer names.
            fit = 0.75 + 0.25 * resolved if ratio <= (1 if is_linked else 0.75) and not is_lower else 0.3
            named_id = next((c for c in table.called("id") if c.is_unique and c not in (parent, label)), None)
            layout = (
                ParentIds(table, id=named_id, label=label, parent=parent)
                if named_id
                else Edges(table, child=label, parent=parent)
            )
            yield layout.scoring(
                (NAMED if parent.role == "path" and is_linked else UNNAMED)
                * fit
                * label.filled
                * (1 if is_linked else parent.filled)
            )


def _tree_likeness(ids: Column, parents: Column) -> float:
    """Flags, ranks and counts are small numbers, as ids are. They make cycles, or no root, or one family."""
    above = {a: b for a, b in zip(ids.cells, parents.cells, strict=True) if a != b and b in ids.values}
    for _ in range(8):
        above = {id: above[parent] for id, parent in above.items() if parent in above}
    if above or parents.values <= {"0", "1"}:
        return 0.3
    has_roots = parents.filled < 1 or not parents.values <= ids.values
    return 1 if has_roots or not all(map(str.isdecimal, parents.values)) else 0.6


def codes(table: Columns) -> Iterator[Layout]:
    """Codes that extend one another, unless they only seem to, as 1, 2, ... 10, 11 do."""
    for code in table.used:
        is_coded = (
            10 * len(code.values) >= 9 * table.size * code.filled and share(map(is_code, code.some)) > 0.6
        )
        label = table.label(code)
        if not label or not (
            code.role == "code" or (is_coded and code.role in (None, "id", "label") and not code.is_address)
        ):
            continue
        layout = Codes(table, code=code, label=label)
        linked = len({*layout.parents, *layout.parents.values()}) / table.size
        words = plain_name(code.meaning).split()
        is_named = code.role == "code" or (code.role == "id" and "id" not in words)
        if code.is_given or any(child[0] == parent[0] for child, parent in layout.parents.items()):
            fit = 0.5 + 0.5 * linked if is_named and linked >= 0.4 else linked
            yield layout.scoring((NAMED if is_named else UNNAMED) * fit * _unlike_serials(code, is_named))


def _unlike_serials(column: Column, is_named: bool) -> float:
    cells = list(filter(None, column.cells))
    parts = [re.fullmatch(r"(\D*)([0-9]{1,18})", cell) for cell in cells]
    found = [part.groups() for part in parts if part]
    if 10 * len(found) < 9 * len(cells) or len({prefix for prefix, _ in found}) > 1:
        return 1
    numbers, widths = [int(digits) for _, digits in found], {len(digits) for _, digits in found}
    is_outline = cells == sorted(cells) and numbers != sorted(numbers)
    if is_outline or (len(widths) > 1 and any(re.match(r"0\d", digits) for _, digits in found)):
        return 1
    if 2 * len(numbers) > max(numbers) - min(numbers):
        return 0.3
    return 1 if is_named or min(widths) >= 6 else 0.6
