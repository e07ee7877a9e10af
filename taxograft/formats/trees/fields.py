"""Which key of a file's records holds what."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from taxograft.formats.details import Details
from taxograft.formats.languages import choose_language
from taxograft.formats.roles import is_loose_synonym, role_and_language, role_of, vagueness
from taxograft.taxonomy.details import Field

_NAMING = ("label", "child", "path")
_SAMPLE_SIZE = 3000
_SCALARS = (str, int, float)


def is_scalar(value: Any) -> bool:
    return isinstance(value, _SCALARS)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None or value == "" else [value]


def is_translated(value: Any) -> bool:
    """As in {"en": "Dogs", "de": "Hunde"}."""
    return (
        isinstance(value, dict)
        and bool(value)
        and all(len(tag.partition("-")[0]) == 2 and tag[:2].islower() for tag in value)
        and all(isinstance(text, str) for texts in value.values() for text in as_list(texts))
    )


@lru_cache(maxsize=4096)
def _may_name(key: str) -> bool:
    return role_and_language(key)[0] in (*_NAMING, "id")


def is_record(value: Any) -> bool:
    """A mapping that describes one concept, unlike one whose keys are concepts."""
    for key, field in value.items() if isinstance(value, dict) else ():
        is_name = (isinstance(field, _SCALARS) or is_translated(field)) and field != "" and _may_name(key)
        if is_name or _repeats_keys(value, field):
            return True
    return False


def _repeats_keys(record: dict[str, Any], field: Any) -> bool:
    """Whether the field lists mappings that have a text under the same key as the record has."""
    first = field[0] if isinstance(field, list) and field else None
    return isinstance(first, dict) and any(
        isinstance(text, str) and isinstance(record.get(key), str) for key, text in first.items()
    )


def holds_records(value: Any) -> bool:
    """Quicker than `records_in`, since a list is read only as far as its first record."""
    return any(map(is_record, value)) if isinstance(value, list) else bool(records_in(value))


def _has_children(record: dict[str, Any], key: str) -> bool:
    return holds_records(record[key]) or _repeats_keys(record, record[key])


def records_in(value: Any) -> list[dict[str, Any]]:
    """The records of a list, or of a mapping from ids to records."""
    if isinstance(value, dict) and all(isinstance(entry, dict) for entry in value.values()):
        keyed = [entry for entry in value.values() if is_record(entry)]
        return keyed if 2 * len(keyed) > len(value) and not is_record(value) else []
    return [entry for entry in value if is_record(entry)] if isinstance(value, list) else []


class Fields:
    """The key for each role, learned from the first records met."""

    def __init__(self, top: Any, language: str | None) -> None:
        records = list(islice(_breadth_first(top), _SAMPLE_SIZE))
        used = Counter(key for record in records for key in record)
        named = [(key, *role_and_language(key)) for key in used]
        tags = Counter(tag for _, role, tag in named if role == "label" and tag)
        if tags and any(role == "label" and not tag and not vagueness(key)[0] for key, role, tag in named):
            tags[""] = 1
        for record in records:
            for key, role, _ in named:
                if role == "label" and is_translated(record.get(key)):
                    tags.update(record[key].keys())
        self.language = choose_language(tags, language)
        self.keys: dict[str, str] = {}
        for key, role, tag in sorted(
            named, key=lambda n: (n[2] != self.language, vagueness(n[0]), -used[n[0]])
        ):
            if role and tag in (None, self.language) and not is_loose_synonym(key):
                self.keys.setdefault(role, key)
        nesting = Counter(key for record in records for key in record if _has_children(record, key))
        self.child_keys = [
            key for key, role, _ in named if role == "children" or (role == "child" and nesting[key])
        ]
        # Under any other name, children are records with the same keys as their parent.
        if not any(nesting[key] for key in self.child_keys) and not self.keys.keys() & {
            "parent",
            "parent_id",
        }:
            self.child_keys += [key for key in nesting if not self.child_keys or role_of(key) == "label"]
        self.keys = {role: key for role, key in self.keys.items() if key not in self.child_keys}
        if "description" in self.keys:
            role = "definition" if self.keys.keys() & set(_NAMING) else "label"
            self.keys.setdefault(role, self.keys.pop("description"))
        self._find_unnamed_roles(records)
        self.details = Details(
            {key: key for key in used if key not in self.child_keys}, self.keys, self.language
        )
        if (label := self.key("label")) and any(is_translated(record.get(label)) for record in records):
            self.details.fields = {label: ("label", "")} | self.details.fields
        self.examples = {key: value for record in records for key, value in record.items() if value}
        self.others = [key for key in used if key not in (*self.keys.values(), *self.child_keys)]

    def _find_unnamed_roles(self, records: list[dict[str, Any]]) -> None:
        """Under any key, the first text names a record, and another record's id is its parent."""
        if not self.key(*_NAMING) and records:
            texts = (key for key, value in records[0].items() if isinstance(value, str))
            if key := next((key for key in texts if key not in self.keys.values()), None):
                self.keys["label"] = key
        if self.child_keys or self.key("parent", "parent_id"):
            return
        ids = {str(record.get(self.keys.get("id", ""))) for record in records}
        for key in [key for key in records[-1] if key not in self.keys.values()] if "id" in self.keys else ():
            values = [str(record[key]) for record in records if record.get(key) and is_scalar(record[key])]
            if 0 < len(values) < len(records) and ids.issuperset(values):
                self.keys["parent_id"] = key
                return

    def key(self, *roles: str) -> str | None:
        return next((self.keys[role] for role in roles if role in self.keys), None)

    def place_of(self, field: Field) -> tuple[str, str] | None:
        """The key, and the language within it where its value has several."""
        key = self.details.key_for(field) or self.details.key_for(Field(field.kind))
        if key and is_translated(self.examples.get(key)):
            tag = field.language or self.language or "en"
            return (key, tag) if len(tag.partition("-")[0]) == 2 else None
        key = self.details.key_for(field)
        return (key, "") if key else None

    def value(self, record: dict[str, Any], key: str | None) -> Any:
        """In the chosen language, or else in the first that the record has."""
        value = record.get(key) if key else None
        if isinstance(value, dict) and is_translated(value):
            return value.get(self.language or "", next(iter(value.values())))
        return value


def _breadth_first(top: Any) -> Iterator[dict[str, Any]]:
    queue = [top] if is_record(top) else records_in(top)
    for record in queue:
        yield record
        for value in record.values():
            if isinstance(value, list | dict):
                queue += records_in(value)
