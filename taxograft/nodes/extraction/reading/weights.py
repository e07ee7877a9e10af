"""The linkers' fitted weights, which `training/fit_linker.py` writes."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def weights(kind: str) -> Any:
    """Those of the "open" linker or of the "given" one."""
    return json.loads(files(__package__).joinpath(f"{kind}_weights.json").read_bytes())


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def was_fitted_on(text: str, *, given: bool) -> bool:
    """Whether the weights have seen this text, so that it must not be scored."""
    return fingerprint(text) in weights("given" if given else "open")["fitted_on"]
