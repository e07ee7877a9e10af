"""From a model's reply to triples."""

import json
import re
from typing import Any

from taxograft.taxonomy.cleaning import says_nothing_fits
from taxograft.taxonomy.triples import Edge

_STRING = r'"((?:[^"\\\n]|\\.)*)"'
_QUOTED_TRIPLE = re.compile(rf"{_STRING}\s*,\s*{_STRING}\s*,\s*{_STRING}")
_ARRAY_START = re.compile(r"\[\s*[\[\]{]")
_NO_FACTS = re.compile(r"\b(?:no (?:facts?|relations?)|none\b|does not (?:state|mention))", re.IGNORECASE)
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


def parse_json(reply: str) -> list[Edge] | None:
    """The paper's three stages: JSON, the first well-formed array, then quoted triples. None if all fail."""
    decoder = json.JSONDecoder()
    for start in (
        len(reply) - len(reply.lstrip()),
        *(found.start() for found in _ARRAY_START.finditer(reply)),
    ):
        try:
            value = decoder.raw_decode(reply, start)[0]
        except (ValueError, RecursionError):
            continue
        if isinstance(value, list) and ((edges := _edges(value)) or not value):
            return edges
    return (
        _edges([list(found) for line in reply.splitlines() for found in _QUOTED_TRIPLE.findall(line)]) or None
    )


def parse_lines(reply: str, *, complete: bool) -> list[Edge] | None:
    """Lines of `subject | relation | object`; a model that answers in JSON is understood too."""
    lines = reply.splitlines()
    cells = [_LIST_MARK.sub("", line).strip("| ").split("|") for line in (lines if complete else lines[:-1])]
    edges = _edges([[cell.strip(' *`"') for cell in row] for row in cells])
    if edges or any(says_nothing_fits(line) or _NO_FACTS.search(line) for line in lines):
        return edges
    # A line in the right form, with a cell too few or too many, is an answer that holds no triple.
    return parse_json(reply) if "|" not in reply else []


def _edges(values: list[Any]) -> list[Edge]:
    rows = ([*value.values()] if isinstance(value, dict) else value for value in values)
    return [
        (row[0].strip(), row[1].strip(), row[2].strip())
        for row in rows
        if isinstance(row, list)
        and len(row) == 3
        and all(isinstance(cell, str) and cell.strip() for cell in row)
    ]
