"""Read a reply that was asked for as JSON, whether or not the server enforced its form."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from taxograft.models.protocol import Reply
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

Form = TypeVar("Form", bound=BaseModel)

_OPENING = re.compile(r"[\[{]")
_MOST_OPENINGS = 5


def json_in(text: str) -> Iterator[Any]:
    """The values that begin at the first few brackets, past any preamble or fence."""
    decoder, end = json.JSONDecoder(), 0
    for _ in range(_MOST_OPENINGS):
        if not (opening := _OPENING.search(text, end)):
            return
        end = opening.end()
        with suppress(ValueError, RecursionError):
            value, end = decoder.raw_decode(text, opening.start())
            yield value


def read_reply(reply: Reply, form: type[Form]) -> Form | None:
    """None if it failed, was cut off or has another form. A bare list will do for a form of one field."""
    for value in json_in(reply.text) if reply.complete else ():
        with suppress(ValidationError):
            return form.model_validate(
                dict.fromkeys(form.model_fields, value) if isinstance(value, list) else value
            )
    return None


def concept_named(taxonomy: Taxonomy, path: str, near: str | None = None) -> str | None:
    """What a model means by a path, whose top it may have miscopied. Of several, the closest to `near`."""
    parts = path.split(PATH_SEPARATOR)
    above = set(taxonomy.path(near)) if near else set()
    for start in range(len(parts) if path.strip() else 0):
        if found := taxonomy.find(PATH_SEPARATOR.join(parts[start:])):
            return max(found, key=lambda id: len(above.intersection(taxonomy.path(id))))
    return None
