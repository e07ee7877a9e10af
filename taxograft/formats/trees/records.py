"""Concepts as records with a name: nested in one another, or flat with the ids of parents or children."""

from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import TOO_DEEP, Builder, clean, path_id
from taxograft.formats.conventions import sample
from taxograft.formats.limits import MAX_DEPTH
from taxograft.formats.paths import Separator, place_all
from taxograft.formats.roles import means_no_parent
from taxograft.formats.source import Identity
from taxograft.formats.trees.fields import Fields, as_list, is_record, is_scalar, records_in
from taxograft.taxonomy.problems import Problem

Record = dict[str, Any]
_Listed = tuple[str, Record, Any]
"""A record with its id or else its label, and the collection that it stands in."""


def _text(value: Any) -> str:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if is_scalar(value) else ""


class Records:
    def __init__(self, top: Any, language: str | None) -> None:
        self.fields = fields = Fields(top, language)
        self.language = fields.language
        self.holds_synonyms = "synonyms" in fields.keys
        self.holds_more = bool(fields.others)
        self.label_key = fields.key("label", "child", "path", "id") or "name"
        self.id_key, self.parent_key = fields.key("id") or "", fields.key("parent_id", "parent") or ""
        self.found = Builder()
        self.by_id: dict[str, Record] = {}
        self.bare: dict[str, tuple[list[Any], int]] = {}
        """Where a child stands that is only a name in a list."""
        self.homes: dict[str, Any] = {}
        """In a flat file, the list or mapping that each record stands in."""
        self.separator: Separator | None = None
        self.parents_by_label = False

        self._keyed = isinstance(top, dict) and not is_record(top)
        collections = self._flat_lists_in(top) or [top if isinstance(top, list) or self._keyed else [top]]
        listed = [
            (self._own_id(key, record) or self._label(record), record, collection)
            for collection in collections
            for key, record in _entries(collection)
            if isinstance(record, dict) and record
        ]
        children = [child for _, record, _ in listed for child in self.children_in(record)]
        is_nested = any(isinstance(child, dict) for child in children)
        ids = {id for id, _, _ in listed}
        referred = [self._reference(child) in ids for child in children]
        self.is_flat = all(referred) if is_nested else bool(self.parent_key) or any(referred)
        self.shape = "flat records" if self.is_flat else "nested records"
        self.identity: Identity = "id" if self.id_key or self._keyed else "label" if self.is_flat else "path"
        if self.is_flat:
            self._read_flat(listed)
        elif not children and any(_text(record.get(fields.key("path") or "")) for _, record, _ in listed):
            self._read_paths(listed)
        else:
            for collection in collections:
                self._read_nested(collection, None, 1)

    def deprecate(self, records: list[Record]) -> None:
        """Those that the file lists apart."""
        for record in records:
            label = _text(self.fields.value(record, self.label_key))
            if id := self._own_id(None, record) or label:
                self.found.add(id, label or id, deprecated=True)

    def own_ids(self) -> list[str]:
        return [id for id, record in self.by_id.items() if self._keyed or _text(record.get(self.id_key))]

    def children_in(self, record: Record) -> list[Any]:
        return [child for key in self.fields.child_keys for child in as_list(record.get(key))]

    def _flat_lists_in(self, top: Any) -> list[Any]:
        """The lists of concepts in records that only group them."""
        if not self.parent_key:
            return []
        entries = top if isinstance(top, list) else records_in(top)
        if any(
            is_record(entry) and (self.parent_key in entry or self.children_in(entry)) for entry in entries
        ):
            return []
        lists = (value for group in records_in(top) for value in group.values())
        return [value for value in lists if any(self.parent_key in record for record in records_in(value))]

    def _own_id(self, key: Any, record: Record) -> str:
        return _text(record.get(self.id_key)) or (_text(key) if isinstance(key, str) else "")

    def _reference(self, value: Any) -> str:
        """The id in a mention of another record."""
        return _text(value.get(self.id_key) if isinstance(value, dict) else value)

    def _label(self, record: Record) -> str:
        label = _text(self.fields.value(record, self.label_key)) or _text(record.get(self.id_key))
        if not label:
            raise BadFileError(f'the record {str(record)[:80]} has no "{self.label_key}". Give it one.')
        return label

    def _add(self, id: str, label: str, record: Record) -> None:
        self.by_id.setdefault(id, record)
        if label == id and not _text(self.fields.value(record, self.label_key)):
            self.found.problems.append(Problem("no label", f"{id} has no label", (id,)))
        if self.fields.details.fields:
            self.fields.details.add(self.found, id, label, record.get)
        else:
            self.found.add(id, label)

    def _read_nested(self, collection: Any, parent: str | None, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise BadFileError(TOO_DEEP)
        for key, entry in _entries(collection):
            if entry in (None, "", {}):
                continue
            if isinstance(entry, list):
                raise BadFileError("a list of concepts has a list in it. Give each as a name or a record.")
            record = entry if isinstance(entry, dict) else {self.label_key: entry}
            label = self._label(record)
            id = self._own_id(key, record) or path_id(parent, label)
            if id in self.found and self.identity == "path":
                self.found.report_repeat(id, label)
            if record is not entry and id not in self.found:
                self.bare[id] = collection, key
            self._add(id, label, record)
            if parent is not None:
                self.found.link(parent, id)
            for child_key in self.fields.child_keys:
                if is_record(record.get(child_key)):
                    record[child_key] = [record[child_key]]
                if isinstance(children := record.get(child_key), list | dict) and children:
                    self._read_nested(children, id, depth + 1)

    def _read_flat(self, listed: list[_Listed]) -> None:
        for id, record, home in listed:
            self._add(id, self._label(record), record)
            self.homes[id] = home
        by_label = {concept.label: id for id, concept in self.found.concepts.items()}
        for id, record, home in listed:
            for parent in map(self._reference, as_list(record.get(self.parent_key))):
                if parent not in self.found and parent in by_label:
                    parent, self.parents_by_label = by_label[parent], True
                if parent != id and (parent in self.found or not means_no_parent(parent)):
                    self.found.link(self._known(parent, home), id)
            for child in filter(None, map(self._reference, self.children_in(record))):
                self.found.link(id, self._known(child, home))

    def _known(self, name: str, home: Any) -> str:
        """Where names are ids, a name needs no record of its own."""
        if self.identity == "label" and name not in self.found:
            self.found.add(name, name)
            self.homes[name] = home
        return name

    def _read_paths(self, listed: list[_Listed]) -> None:
        key = self.fields.keys["path"]
        listed = [entry for entry in listed if _text(entry[1].get(key))]
        texts = [_text(record[key]) for _, record, _ in listed]
        self.separator = Separator.of(sample(texts)) or Separator()
        split = [tuple(self.separator.split(text)) for text in texts]
        ids = [id if self.identity == "id" else "" for id, _, _ in listed]
        placed = place_all(self.found, split, ids)
        for id, labels, (_, record, _) in zip(placed, split, listed, strict=True):
            if id:
                self._add(id, labels[-1], record)
        self.homes = dict.fromkeys(self.found.concepts, listed[0][2])


def _entries(collection: Any) -> list[tuple[Any, Any]]:
    return list(collection.items() if isinstance(collection, dict) else enumerate(collection))
