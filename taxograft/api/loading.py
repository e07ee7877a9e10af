"""Read a taxonomy file."""

from collections.abc import Mapping
from pathlib import Path

from taxograft import formats
from taxograft.taxonomy import Taxonomy


def load(
    path: Path | str,
    *,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Taxonomy:
    """The taxonomy in a file of any supported format.

    `language` picks the labels of a multilingual file. `columns` names the columns of an
    ambiguous table by role, as in `{"child": "Term", "parent": "Broader"}`. `encoding` overrules
    the one that is detected.
    """
    return formats.read(path, language=language, columns=columns, encoding=encoding).taxonomy
