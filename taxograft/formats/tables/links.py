"""Layouts in which each row has a parent: by its name or its id."""

import unicodedata
from functools import cached_property

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import Builder
from taxograft.formats.roles import means_no_parent, split_list
from taxograft.formats.source import Change
from taxograft.formats.tables.columns import Column
from taxograft.formats.tables.layout import Filler, Layout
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


class WithIds(Layout):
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


class ParentIds(WithIds):
    """Rows have ids, and give their parents by id or by name."""

    kind = "parent ids"

    @property
    def _parents(self) -> Column:
        return self.roles.get("parent_id") or self.roles["parent"]

    @cached_property
    def _by_name(self) -> bool:
        by_id, by_name = (len(self._parents.values & self.roles[role].values) for role in ("id", "label"))
        return by_name > by_id or (
            by_name == by_id and self._parents.words > 0.5 and "parent_id" not in self.roles
        )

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
        known = {bare_number(id): id for id in ids if id.isdecimal()}
        known |= zip(reversed(labels), reversed(ids), strict=True)
        for id, label, cell, name in zip(ids, labels, cells, names, strict=True):
            is_one = cell in self.row_of or cell in known or (self._by_name and "|" not in cell)
            for mention in (
                [cell] if is_one else split_list(cell if self._by_name else cell.replace(",", ";"))
            ):
                parent = mention
                if self._by_name or mention not in self.row_of:
                    parent = known.get(mention) or known.get(bare_number(mention).strip("'")) or mention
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


def bare_number(text: str) -> str:
    return text.removesuffix(".0").lstrip("0") or text
