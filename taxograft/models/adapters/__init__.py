"""The adapters that ship, with which the default models continue a family. README.md has their card."""

from pathlib import Path

from taxograft.settings import DEFAULT_MODEL, MULTILINGUAL_MODEL

ADAPTERS = Path(__file__).parent

# Cached lists are filed under an adapter's name, so a retrained one needs a new name.
_NAMES = {DEFAULT_MODEL: "smollm2-families-1", MULTILINGUAL_MODEL: "granite-families-1"}


def adapter_for(model_name: str) -> str:
    """Empty where there is none."""
    return _NAMES.get(model_name, "")
