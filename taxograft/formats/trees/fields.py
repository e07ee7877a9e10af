"""Which key of a file's records holds what."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from taxograft.formats.languages import choose_language
from taxograft.formats.roles import plain_name, role_and_language, role_of

_NAMING = ("label", "child", "path")
_SAMPLE_SIZE = 3000


def is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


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
    return isinstance(value, dict) and any(
        (is_scalar(field) or is_translated(field)) and field != "" and _may_name(key)
        for key, field in value.items()
    )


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
        for record in records:
            for key, role, _ in named:
                if role == "label" and is_translated(record.get(key)):
                    tags.update(record[key].keys())
        self.language = choose_language(tags, language)
        self.keys: dict[str, str] = {}
        for key, role, tag in sorted(named, key=lambda entry: self._rank(entry[0], entry[2], used)):
            if role and tag in (None, self.language):
                self.keys.setdefault(role, key)
        nesting = Counter(key for record in records for key, value in record.items() if records_in(value))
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
        self.others = [key for key in used if key not in (*self.keys.values(), *self.child_keys)]

    def _rank(self, key: str, tag: str | None, used: Counter[str]) -> tuple[bool, bool, int, int]:
        is_plain = plain_name(key) in ("name", "label", "title", "pref label", "id")
        return tag != self.language, not is_plain, -used[key], len(key)

    def key(self, *roles: str) -> str | None:
        return next((self.keys[role] for role in roles if role in self.keys), None)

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
