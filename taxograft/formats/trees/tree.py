"""A taxonomy in JSON or YAML."""

from typing import Any

from taxograft.formats.files import BadFileError
from taxograft.formats.roles import plain_name, role_of
from taxograft.formats.source import Change, Request, Source
from taxograft.formats.trees.fields import is_record, is_scalar, records_in
from taxograft.formats.trees.names import Names
from taxograft.formats.trees.patching import DataText
from taxograft.formats.trees.records import Records

_WRAPPERS = {"taxonomy", "categories", "concepts", "terms", "data", "tree", "paths", "hierarchy"}


class Tree(Source):
    def __init__(self, request: Request, text: DataText) -> None:
        self._text = text
        shape = _shape_of(text.load(), request.language)
        super().__init__(request, shape.found, shape.language)
        self._ids = [id for id in shape.own_ids() if id in self.taxonomy]
        self._mentioned = {id for edge in shape.found.edges for id in edge if id not in self.taxonomy}
        self.format = f"{text.name} with {shape.shape}"
        self.identity = shape.identity
        self.holds_synonyms = shape.holds_synonyms
        self.holds_more = shape.holds_more

    def own_ids(self) -> list[str]:
        return self._ids

    def reserved_ids(self) -> set[str]:
        return self._mentioned

    def extended(self, change: Change) -> bytes:
        data = self._text.load()
        _shape_of(data, self.request.language).grow(change)
        return self._text.patched(data, change.notes)


def _shape_of(data: Any, language: str | None) -> Records | Names:
    if not isinstance(data, list | dict):
        raise BadFileError("it holds a single value. Give a list or a mapping of concepts.")
    top = _unwrap(data)
    return Records(top, language) if is_record(top) or records_in(top) else Names(top)


def _unwrap(data: Any) -> Any:
    """The concepts in a file such as {"version": 3, "categories": [...]}."""
    while isinstance(data, dict):
        collections = {key: value for key, value in data.items() if isinstance(value, list | dict) and value}
        if not collections:
            break
        key = max(
            collections, key=lambda key: (bool(records_in(data[key])), _is_wrapper(key), len(data[key]))
        )
        inner = data[key]
        if is_record(data):
            # A record's children are alike; a file's name and version are not a concept's.
            is_flat = any(
                role_of(name) in ("parent", "parent_id") for r in records_in(inner)[:9] for name in r
            )
            nests_alike = any(key in record for record in records_in(inner))
            if (role_of(key) == "children" and not is_flat) or nests_alike or not (is_flat or _is_wrapper(key)):
                break
        elif records_in(data) and not (len(data) == 1 and (_is_wrapper(key) or key == "root")):
            break
        elif not (records_in(inner) or is_record(inner)):
            has_notes = any(map(is_scalar, data.values())) or key.islower()
            if not (_is_wrapper(key) and has_notes):
                break
        elif sum(bool(records_in(value)) for value in collections.values()) > 1 and not _is_wrapper(key):
            names = ", ".join(list(collections)[:5])
            raise BadFileError(f'several keys ({names}) hold records. Name the taxonomy\'s key "concepts".')
        data = inner
    return data


def _is_wrapper(key: str) -> bool:
    return plain_name(key) in _WRAPPERS
