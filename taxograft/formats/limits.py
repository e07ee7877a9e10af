"""Bounds far above real use, past which a file is refused instead of exhausting the machine."""

MAX_FILE_BYTES = 1 << 30
"""Also what a workbook may unpack to."""
MAX_CONCEPTS = 1_000_000
MAX_DEPTH = 200
MAX_NESTING = 2 * MAX_DEPTH + 10
"""Of JSON and YAML, where a level of concepts takes a mapping and a list."""
MAX_ENTITY_CHARACTERS = 10_000
MAX_ALIASED_VALUES = 1_000_000
MAX_ZIP_RATIO = 200
