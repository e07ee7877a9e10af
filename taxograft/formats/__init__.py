"""Read the files that taxonomists keep, and give them back with only the additions.

A format's library is imported when a file of that format is first met.
"""

from taxograft.formats.exports import export_additions
from taxograft.formats.files import read_text, write_atomically
from taxograft.formats.reading import from_inline, read
from taxograft.formats.source import Source
from taxograft.formats.tables.rows import read_rows, write_rows
from taxograft.formats.writing import check_output, write, write_taxonomy

__all__ = [
    "Source",
    "check_output",
    "export_additions",
    "from_inline",
    "read",
    "read_rows",
    "read_text",
    "write",
    "write_atomically",
    "write_rows",
    "write_taxonomy",
]
