"""A taxonomy in JSON or YAML."""

from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.roles import plain_name, role_of
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.trees.fields import holds_records, is_record, is_scalar, records_in
from taxograft.formats.trees.names import Names
from taxograft.formats.trees.new_records import RecordWriter
from taxograft.formats.trees.patching import DataText
from taxograft.formats.trees.records import Records
from taxograft.taxonomy.details import Field

_LINKS = ("edges", "links", "relations", "relationships")
_WRAPPERS = {"taxonomy", "categories", "concepts", "terms", "data", "tree", "paths", "hierarchy"}


class Tree(Source):
    def __init__(self, given: GivenFile, text: DataText) -> None:
        self._text = text
        shape = _shape_of(text.load(), given.language)
        super().__init__(given, shape.found, shape.language)
        self._ids = [id for id in shape.own_ids() if id in self.taxonomy]
        self._mentioned = {id for edge in shape.found.edges for id in edge if id not in self.taxonomy}
        self.format = f"{text.name} with {shape.shape}"
        self.identity = shape.identity
        self.holds_synonyms = shape.holds_synonyms
        self.holds_more = shape.holds_more
        self._filled_name = shape.filled_name if isinstance(shape, Names) else ""
        self._fields = shape.fields if isinstance(shape, Records) else None

    def holds(self, field: Field) -> bool:
        return bool(self._fields and self._fields.place_of(field))

    def check_extendable(self) -> None:
        if self._filled_name:
            raise BadFileError(
                f'"{self._filled_name}" has a value where its children would go. Put children in a list, '
                "or write to another format."
            )

    def own_ids(self) -> list[str]:
        return self._ids

    def reserved_ids(self) -> set[str]:
        return self._mentioned

    def extended(self, change: Change) -> bytes:
        data = self._text.load()
        shape = _shape_of(data, self.given.language)
        if isinstance(shape, Records):
            RecordWriter(shape, change).apply()
        else:
            shape.grow(change)
        return self._text.patched(data)


def _shape_of(data: Any, language: str | None) -> Records | Names:
    if not isinstance(data, list | dict):
        raise BadFileError("it holds a single value. Give a list or a mapping of concepts.")
    retired: list[dict[str, Any]] = []
    top = _unwrap(data, retired)
    if not (is_record(top) or holds_records(top)):
        return Names(top)
    records = Records(top, language)
    records.deprecate(retired)
    return records


def _unwrap(data: Any, retired: list[dict[str, Any]]) -> Any:
    """The concepts in a file such as {"version": 3, "categories": [...]}.

    Deprecated records that stand beside them are put in `retired`.
    """
    while isinstance(data, dict):
        collections = [key for key, value in data.items() if isinstance(value, list | dict) and value]
        for key in [key for key in collections if _is_retired(key) and holds_records(data[key])]:
            retired += records_in(data[key])
            collections.remove(key)
        ranked = sorted(collections, key=lambda k: (holds_records(data[k]), _is_wrapper(k), len(data[k])))
        if not ranked or not _wraps(data, ranked[-1]):
            break
        links = next((key for key in ranked[:-1] if key in _LINKS and isinstance(data[key], list)), None)
        if links:
            raise BadFileError(f'its "{links}" are apart from its concepts. Give each concept a "parent".')
        rivals = [key for key in collections if holds_records(data[key])]
        if len(rivals) > 1 and not _is_wrapper(ranked[-1]):
            names = ", ".join(rivals[:5])
            raise BadFileError(f'several keys ({names}) hold records. Name the right one "concepts".')
        data = data[ranked[-1]]
    return data


def _wraps(data: dict[str, Any], key: str) -> bool:
    """Whether the mapping is only an envelope for what it has under this key."""
    records = records_in(data[key])
    if is_record(data):
        # A root is like its children, while a file's name and version are no concept's.
        is_flat = any(role_of(name) in ("parent", "parent_id") for record in records[:9] for name in record)
        is_root = role_of(key) == "children" or any(key in record for record in records)
        return is_flat or (_is_wrapper(key) and not is_root)
    if records_in(data) and not _is_wrapper(key):
        return len(data) == 1 and key == "root"
    if records or is_record(data[key]):
        return True
    return _is_wrapper(key) and (key.islower() or any(map(is_scalar, data.values())))


def _is_retired(key: str) -> bool:
    return role_of(plain_name(key).partition(" ")[0]) == "deprecated"


def _is_wrapper(key: str) -> bool:
    return plain_name(key) in _WRAPPERS
