"""The fitted weights, which `training/fit_linker.py` and `training/fit_terms.py` write."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def weights(package: str = "taxograft.text", file: str = "weights.json") -> Any:
    return json.loads(files(package).joinpath(file).read_bytes())


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def was_fitted_on(text: str, package: str) -> bool:
    """Whether the weights have seen this text, so that it must not be scored."""
    return fingerprint(text) in weights(package)["fitted_on"]
