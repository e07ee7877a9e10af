"""The records of the LLMs4OL 2026 challenge, Tasks A and B."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from taxograft.errors import InputError
from taxograft.formats.files import read_text
from taxograft.taxonomy.triples import Edge, Triple

Task = Literal["A", "B"]
ANSWER_KEYS: dict[Task, str] = {"A": "primitive-ontology-triples", "B": "extended-primitive-ontology-triples"}
_INITIAL_KEY = "initial-primitive-ontology-triples"
_LONGEST_RECORD = 20_000
_MOST_GIVEN_NAMES = 150


@dataclass(frozen=True)
class Record:
    id: str
    text: str
    task: Task
    terms: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    initial: list[Edge] = field(default_factory=list)
    gold: list[Edge] | None = None

    @property
    def given(self) -> Any:
        """What Task B supplies."""
        return (self.terms, self.types, self.initial) if self.task == "B" else None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Record":
        """Raises ValueError where a field has the wrong form."""
        task: Task = "B" if data.keys() & {"terms", "types", _INITIAL_KEY, ANSWER_KEYS["B"]} else "A"
        text, gold = data.get("context", ""), data.get(ANSWER_KEYS[task])
        if not isinstance(text, str) or "id" not in data:
            raise ValueError('it needs an "id", and text under "context"')
        return cls(
            str(data["id"]),
            text,
            task,
            _names(data.get("terms") or []),
            _names(data.get("types") or []),
            _edges(data.get(_INITIAL_KEY) or []),
            None if gold is None else _edges(gold),
        )

    def to_json(self) -> dict[str, Any]:
        """Without the gold triples."""
        given = zip(("terms", "types", _INITIAL_KEY), self.given or (), strict=False)
        return {"id": self.id, "context": self.text, **dict(given)}

    def piece(self) -> dict[str, Any]:
        """As a reader takes it: whole, and without the gold triples."""
        if len(self.text) > _LONGEST_RECORD or len(self.terms + self.types) > _MOST_GIVEN_NAMES:
            limits = f"a record may have {_LONGEST_RECORD:,} characters and {_MOST_GIVEN_NAMES} given names."
            return {"id": self.id, "error": limits}
        return {"id": self.id, "text": self.text, "given": self.given}


def is_record(data: Any) -> bool:
    return isinstance(data, dict) and "id" in data and "context" in data


def parse_records(data: Any, origin: object) -> list[Record]:
    if not isinstance(data, list) or not all(isinstance(entry, dict) for entry in data):
        raise InputError(f'{origin} is not a list of records, each with an "id".')
    records: dict[str, Record] = {}
    for number, entry in enumerate(data, 1):
        try:
            record = Record.from_json(entry)
        except ValueError as error:
            raise InputError(f"{origin}, record {number}: {error}.") from None
        if records.setdefault(record.id, record) is not record:
            raise InputError(f'{origin}: two records have the id "{record.id}".')
    return list(records.values())


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None


def read_records(path: Path) -> list[Record]:
    """A task's file, or a submission."""
    return parse_records(read_json(path), path)


def submission(task: Task, ids: Iterable[str], triples: Iterable[Triple]) -> list[dict[str, Any]]:
    """Every record is in it, in the order given; an unfinished one has no triples."""
    edges: dict[str, list[list[str]]] = {id: [] for id in ids}
    for triple in triples:
        edges[triple.document].append(list(triple.edge))
    return [{"id": id, ANSWER_KEYS[task]: found} for id, found in edges.items()]


def _names(values: Any) -> list[str]:
    if not isinstance(values, list | tuple) or not all(isinstance(value, str) for value in values):
        raise ValueError("names must be text, in a list")
    return list(values)


def _edges(values: Any) -> list[Edge]:
    if not isinstance(values, list) or any(len(_names(value)) != 3 for value in values):
        raise ValueError("each triple must be a list of subject, relation and object")
    return [(subject, relation, other) for subject, relation, other in values]
