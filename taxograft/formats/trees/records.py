"""Concepts as records with a name: nested in one another, or flat with the ids of parents or children."""

from typing import Any

from taxograft.formats.builder import TOO_DEEP, Builder, clean, path_id
from taxograft.formats.derived import learn_rule
from taxograft.formats.files import BadFileError
from taxograft.formats.ids import commonest
from taxograft.formats.limits import MAX_DEPTH
from taxograft.formats.paths import Paths, Separator, split_path
from taxograft.formats.roles import join_list, means_no_parent, says_deprecated, split_list
from taxograft.formats.source import Change, Identity
from taxograft.formats.trees.fields import Fields, as_list, is_record, is_scalar, is_translated, records_in

Record = dict[str, Any]


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return clean(str(value)) if is_scalar(value) else ""


class Records:
    def __init__(self, top: Any, language: str | None) -> None:
        self._top = top
        self._fields = fields = Fields(top, language)
        self.language = fields.language
        self.found = Builder()
        self._records: dict[str, Record] = {}
        self._bare: dict[str, tuple[list[Any], int]] = {}
        """Where a child stands that is only a name in a list."""
        self._label_key = fields.key("label", "child", "path", "id")
        self._id_key, self._parent_key = fields.key("id"), fields.key("parent_id", "parent")
        self._keyed = isinstance(top, dict) and not is_record(top)
        entries = self._entries(top if isinstance(top, list) or self._keyed else [top])
        self._is_nested = any(
            records_in(r.get(key)) for _, r in entries if is_record(r) for key in fields.child_keys
        )
        self._is_flat = not self._is_nested and bool(self._parent_key or self._refers_to_children(entries))
        self.identity: Identity = (
            "id" if self._id_key or self._keyed else "label" if self._is_flat else "path"
        )
        self._separator: Separator | None = None
        self.shape = "flat records" if self._is_flat else "nested records"
        self.holds_synonyms = "synonyms" in fields.keys
        self.holds_more = bool(fields.others)
        if self._is_flat:
            self._read_flat(entries)
        elif not self._is_nested and "path" in fields.keys:
            self._read_paths(entries)
        else:
            self._read_nested(entries, None, 1)

    def own_ids(self) -> list[str]:
        return [id for id, r in self._records.items() if self._keyed or _text(r.get(self._id_key or ""))]

    @staticmethod
    def _entries(collection: Any) -> list[tuple[Any, Any]]:
        return list(collection.items() if isinstance(collection, dict) else enumerate(collection))

    def _own_id(self, key: Any, record: Record) -> str:
        return _text(record.get(self._id_key or "")) or (_text(key) if isinstance(key, str) else "")

    def _label(self, record: Record) -> str:
        label = _text(self._fields.value(record, self._label_key)) or _text(record.get(self._id_key or ""))
        if not label:
            raise BadFileError(f'the record {str(record)[:80]} has no "{self._label_key}". Give it one.')
        return label

    def _refers_to_children(self, entries: list[tuple[Any, Any]]) -> bool:
        records = [(key, record) for key, record in entries if isinstance(record, dict)]
        names = {self._own_id(key, record) or self._label(record) for key, record in records}
        lists = (as_list(record.get(key)) for _, record in records for key in self._fields.child_keys)
        return any(_text(child) in names for children in lists for child in children)

    def _add(self, id: str, label: str, record: Record) -> None:
        fields = self._fields
        synonyms = fields.value(record, fields.keys.get("synonyms"))
        self.found.add(
            id,
            label,
            split_list(synonyms)
            if isinstance(synonyms, str)
            else [_text(name) for name in as_list(synonyms)],
            _text(fields.value(record, fields.keys.get("definition"))),
            any(
                says_deprecated(r, record.get(fields.keys[r]))
                for r in ("deprecated", "status")
                if r in fields.keys
            ),
        )
        self._records.setdefault(id, record)

    def _read_nested(
        self, entries: list[tuple[Any, Any]], parent: str | None, depth: int, holder: Any = None
    ) -> None:
        if entries and depth > MAX_DEPTH:
            raise BadFileError(TOO_DEEP)
        for key, entry in entries:
            if entry is None or entry == "" or entry == {}:
                continue
            if isinstance(entry, list):
                raise BadFileError(
                    "a list of concepts has a list in it. Give each concept as a name or a record."
                )
            record = entry if isinstance(entry, dict) else {self._label_key or "name": entry}
            label = self._label(record)
            id = self._own_id(key, record) or path_id(parent, label)
            if id in self.found and self.identity == "path":
                self.found.report_repeat(id, label)
            if record is not entry and id not in self.found:
                self._bare[id] = self._top if holder is None else holder, key
            self._add(id, label, record)
            if parent is not None:
                self.found.link(parent, id)
            for child_key in self._fields.child_keys:
                if isinstance(children := record.get(child_key), list | dict) and children:
                    if is_record(children):
                        children = record[child_key] = [children]
                    self._read_nested(self._entries(children), id, depth + 1, children)

    def _read_flat(self, entries: list[tuple[Any, Any]]) -> None:
        records = [(self._own_id(k, r) or self._label(r), r) for k, r in entries if isinstance(r, dict)]
        for id, record in records:
            self._add(id, self._label(record), record)
        by_label = {concept.label: id for id, concept in self.found.concepts.items()}
        self._parents_by_label = False
        for id, record in records:
            for value in as_list(record.get(self._parent_key or "")):
                parent = _text(value.get(self._id_key) if isinstance(value, dict) else value)
                if parent not in self.found and parent in by_label:
                    parent, self._parents_by_label = by_label[parent], True
                if parent != id and (parent in self.found or not means_no_parent(parent)):
                    self.found.link(self._known(parent), id)
            for key in self._fields.child_keys:
                for child in filter(None, map(_text, as_list(record.get(key)))):
                    self.found.link(id, self._known(child))

    def _known(self, name: str) -> str:
        """Where names are ids, a name needs no record of its own."""
        if self.identity == "label" and name not in self.found:
            self.found.add(name, name)
        return name

    def _read_paths(self, entries: list[tuple[Any, Any]]) -> None:
        key = self._fields.keys["path"]
        records = [(self._own_id(k, r), r) for k, r in entries if isinstance(r, dict) and _text(r.get(key))]
        self._separator = Separator.of([_text(record[key]) for _, record in records[:5000]]) or Separator()
        paths = Paths(self.found)
        split = [(split_path(self._separator, _text(record[key])), id, record) for id, record in records]
        for labels, id, _ in split:
            if id:
                paths.reserve(labels, id)
        for labels, id, record in split:
            self._add(paths.place_once(labels, id), labels[-1], record)

    def grow(self, change: Change) -> None:
        """Make the change in the data."""
        fields, old = self._fields, dict(self._records)
        values = {
            key: {id: r[key] for id, r in old.items() if is_scalar(r.get(key))} for key in fields.others
        }
        values |= {key: {id: r.get(key) for id, r in old.items()} for key in [fields.key("path")] if key}
        self._rules = {key: learn_rule(change.taxonomy, column) for key, column in values.items()}
        leaves = [r for id, r in old.items() if id in change.taxonomy and id not in self._bare]
        self._model = min(reversed(leaves), key=lambda r: any(r.get(key) for key in fields.child_keys))
        self._child_key = commonest(
            (key for record in old.values() for key in fields.child_keys if key in record), "children"
        )
        self._lists_children = any(record.get(self._child_key) for record in old.values())
        for id, parent in change.new.items():
            self._records[id] = record = self._new_record(id, parent, change)
            if self._is_flat or self._separator:
                self._insert(self._top, id, record)
                if self._lists_children and parent in self._records:
                    self._children_of(parent).append(self._as_written(id))
            elif self._bare and self.identity == "path" and not change.synonyms.get(id):
                siblings = self._children_of(parent)
                self._bare[id] = siblings, len(siblings)
                self._records[id] = {self._label_key or "": change.taxonomy.label(id)}
                siblings.append(change.taxonomy.label(id))
            else:
                self._insert(self._children_of(parent), id, record)
        for id, names in change.synonyms.items():
            self._add_synonyms(self._full_record(id), names)

    @staticmethod
    def _insert(collection: Any, id: str, record: Record) -> None:
        if isinstance(collection, dict):
            collection[id] = record
        else:
            collection.append(record)

    def _full_record(self, id: str) -> Record:
        if id not in self._records:
            raise BadFileError(f'"{id}" has no record of its own to add to. Give it one.')
        if id in self._bare:
            siblings, index = self._bare.pop(id)
            siblings[index] = self._records[id]
        return self._records[id]

    def _children_of(self, id: str) -> Any:
        record = self._full_record(id)
        key = next((key for key in self._fields.child_keys if record.get(key)), self._child_key)
        if not isinstance(record.get(key), list | dict):
            record[key] = as_list(record.get(key))
        return record[key]

    def _add_synonyms(self, record: Record, names: list[str]) -> None:
        key = self._fields.keys["synonyms"]
        if is_translated(record.get(key)):
            record, key = record[key], self.language or ""
        known = record.get(key)
        record[key] = (
            join_list(names, after=known) if known and isinstance(known, str) else as_list(known) + names
        )

    def _as_written(self, id: str) -> Any:
        """Ids are numbers where the file's are."""
        model = self._model.get(self._id_key or "")
        return type(model)(id) if not isinstance(model, str | None) and id.isdecimal() else id

    def _new_record(self, id: str, parent: str, change: Change) -> Record:
        """The keys of an old record, in their order; those that say nothing about this concept are empty."""
        label, model = change.taxonomy.label(id), self._model
        record: Record = {}
        for key, value in model.items():
            if rule := self._rules.get(key):
                derived = rule(id)
                record[key] = (
                    type(value)(derived) if isinstance(value, str) and is_scalar(derived) else derived
                )
            elif isinstance(value, list | dict) or key in self._fields.child_keys:
                record[key] = type(value)() if isinstance(value, list | dict) else None
            elif key in (self._label_key, self._id_key, self._parent_key):
                record[key] = None
        if self._label_key:
            record[self._label_key] = (
                {self.language: label} if is_translated(model.get(self._label_key)) else label
            )
        if self._id_key:
            record[self._id_key] = self._as_written(id)
        if self._separator:
            record[self._fields.keys["path"]] = self._separator.join(change.taxonomy.path_labels(id))
        if self._parent_key:
            by_label = self.identity == "path" or (self._is_flat and self._parents_by_label)
            value = change.taxonomy.label(parent) if by_label else self._as_written(parent)
            record[self._parent_key] = [value] if isinstance(model.get(self._parent_key), list) else value
        return record
