"""Add concepts to the data of a file of records."""

from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.conventions import commonest
from taxograft.formats.derived import learn_rule, note_unfilled
from taxograft.formats.roles import join_list
from taxograft.formats.source import Change
from taxograft.formats.trees.fields import as_list, is_scalar, is_translated
from taxograft.formats.trees.records import Record, Records


class RecordWriter:
    def __init__(self, records: Records, change: Change) -> None:
        self._records, self._change = records, change
        fields, taxonomy = records.fields, change.taxonomy
        old = {
            id: record for id, record in records.by_id.items() if id not in records.bare and id in taxonomy
        }
        # The last leaf shows what a new record looks like.
        self._model = min(
            reversed(old.values()), key=lambda record: bool(records.children_in(record)), default={}
        )
        self._rules = {
            key: learn_rule(taxonomy, {id: r[key] for id, r in old.items() if is_scalar(r.get(key))}, key)
            for key, value in self._model.items()
            if key in (*fields.others, fields.key("path"), fields.key("depth"), fields.key("status"))
            and is_scalar(value)
        }
        self._usual = [k for k in self._model if 2 * sum(bool(r.get(k)) for r in old.values()) > len(old)]
        self._child_key = commonest(
            (k for record in old.values() for k in fields.child_keys if k in record), "children"
        )
        self._child_model = next(
            (child for record in old.values() for child in records.children_in(record)), None
        )

    def apply(self) -> None:
        records, change = self._records, self._change
        for id, parent in change.new.items():
            records.by_id[id] = record = self._new_record(id, parent)
            if records.homes:
                records.homes[id] = records.homes[parent]
                _insert(records.homes[id], id, record)
                if self._child_model is not None and parent in records.by_id:
                    self._children_of(parent).append(self._mention(id, self._child_model))
            elif records.bare and records.identity == "path" and not change.details.get(id):
                siblings, label = self._children_of(parent), change.taxonomy.label(id)
                records.bare[id], records.by_id[id] = (siblings, len(siblings)), {records.label_key: label}
                siblings.append(label)
            else:
                _insert(self._children_of(parent), id, record)
        for id, names in change.synonyms.items():
            self._add_synonyms(self._full_record(id), names)
        new = [records.by_id[id] for id in change.new]
        lacking = (key for key in self._usual if any(record.get(key) in (None, [], {}) for record in new))
        note_unfilled([key for key in lacking if key not in records.fields.child_keys], change.notes)

    def _full_record(self, id: str) -> Record:
        """A bare name becomes a record when it has more to say."""
        records = self._records
        if id not in records.by_id:
            raise BadFileError(f'"{id}" has no record of its own to add to. Give it one.')
        if id in records.bare:
            siblings, index = records.bare.pop(id)
            siblings[index] = records.by_id[id]
        return records.by_id[id]

    def _children_of(self, id: str) -> Any:
        record = self._full_record(id)
        key = next((key for key in self._records.fields.child_keys if record.get(key)), self._child_key)
        if self._records.is_flat or not isinstance(record.get(key), dict):
            record[key] = as_list(record.get(key))
        return record[key]

    def _add_synonyms(self, record: Record, names: list[str]) -> None:
        key = self._records.fields.keys["synonyms"]
        if is_translated(record.get(key)):
            record, key = record[key], self._records.language or ""
        known = record.get(key)
        record[key] = join_list(names, known) if known and isinstance(known, str) else as_list(known) + names

    def _describe(self, record: Record, id: str) -> None:
        """Lists are lists, or texts with separators, as the old ones are."""
        fields = self._records.fields
        for detail in self._change.details.get(id, ()):
            key, tag = fields.place_of(detail.field) or ("", "")
            holder, name = (record.setdefault(key, {}), tag) if tag else (record, key)
            like = fields.examples.get(key, "")
            like = next(iter(like.values())) if tag else like
            if isinstance(like, list) or (detail.field.is_list and not like):
                holder.setdefault(name, []).append(detail.text)
            elif detail.field.is_list:
                holder[name] = join_list([detail.text], holder.get(name, ""))
            else:
                holder[name] = "; ".join(filter(None, [holder.get(name), detail.text]))

    def _as_written(self, id: str) -> Any:
        """Ids are numbers where the file's are."""
        model: Any = self._model.get(self._records.id_key)
        return type(model)(id) if is_scalar(model) and id.isdecimal() else id

    def _mention(self, id: str, model: Any) -> Any:
        """A reference to a concept: its id, or a stub of its record where the model is one."""
        if not isinstance(model, dict):
            return self._as_written(id)
        stub = {
            self._records.id_key: self._as_written(id),
            self._records.label_key: self._change.taxonomy.label(id),
        }
        return {key: stub[key] for key in model if key in stub}

    def _new_record(self, id: str, parent: str) -> Record:
        """The keys of an old record, in their order; lists that say nothing about this concept are empty."""
        records, model, taxonomy = self._records, self._model, self._change.taxonomy
        label = taxonomy.label(id)
        known: Record = {
            records.label_key: {records.language: label}
            if is_translated(model.get(records.label_key))
            else label
        }
        if records.id_key:
            known[records.id_key] = self._as_written(id)
        if records.separator:
            known[records.fields.keys["path"]] = records.separator.join(taxonomy.path_labels(id))
        if records.parent_key:
            like = model.get(records.parent_key)
            by_label = records.identity == "path" or records.parents_by_label
            mention = (
                taxonomy.label(parent) if by_label else self._mention(parent, next(iter(as_list(like)), None))
            )
            known[records.parent_key] = [mention] if isinstance(like, list) else mention
        self._describe(known, id)
        record: Record = {}
        for key, value in model.items():
            rule = self._rules.get(key)
            if key in known:
                record[key] = known[key]
            elif rule and (derived := rule(id)) is not None:
                # YAML's unquoted values are a kind of text, so they too go on in their own type.
                is_alike = isinstance(value, str) or (type(value) is int and str(derived).isdecimal())
                record[key] = type(value)(derived) if is_alike else derived
            elif isinstance(value, list | dict):
                record[key] = type(value)()
            elif value is None and key in records.fields.child_keys:
                record[key] = None
        return record | known


def _insert(collection: Any, id: str, record: Record) -> None:
    if isinstance(collection, dict):
        collection[id] = record
    else:
        collection.append(record)
