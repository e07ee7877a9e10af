"""Bounds far above real use, past which a file is refused instead of exhausting the machine."""

import io
import zipfile

MAX_FILE_BYTES = 1 << 30
"""Also what a workbook may unpack to."""
MAX_CONCEPTS = 1_000_000
MAX_ITEMS = 500_000
MAX_DEPTH = 200
MAX_NESTING = 2 * MAX_DEPTH + 10
"""Of JSON and YAML, where a level of concepts takes a mapping and a list."""
MAX_ENTITY_CHARACTERS = 10_000
MAX_ALIASED_VALUES = 1_000_000
_MAX_ZIP_RATIO = 200


def unpacks_too_far(archive: bytes) -> int:
    """The size that a zip file unpacks to if that is past the limit, and otherwise 0."""
    size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(archive)).infolist())
    return size if size > min(MAX_FILE_BYTES, _MAX_ZIP_RATIO * len(archive) + (1 << 24)) else 0
