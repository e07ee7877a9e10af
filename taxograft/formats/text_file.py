"""A text file that can be edited and saved in its own encoding and line ends."""

import codecs
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from taxograft.formats.bad_file import BadFileError

Edit = tuple[int, int, str]
"""Replace the text between two offsets. Line ends are given as "\\n"."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")
_ENCODINGS = ["utf-8", "windows-1252"]


@dataclass(frozen=True)
class TextFile:
    """Text, and what it takes to save it again as it was."""

    text: str
    encoding: str = "utf-8"
    has_bom: bool = False

    @classmethod
    def decode(cls, data: bytes) -> "TextFile":
        from bs4 import UnicodeDammit

        if not data.removeprefix(codecs.BOM_UTF8):
            return cls("")
        # This goes by the mark, then tries each in turn. Statistical detectors misread short UTF-8.
        decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
        text, encoding = decoded.unicode_markup, decoded.original_encoding
        marked = decoded.detector.sniffed_encoding
        if text is None or "\0" in text or encoding not in ([marked] if marked else _ENCODINGS):
            raise BadFileError("this is not plain text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
        return cls(text, str(encoding), has_bom=bool(marked))

    @cached_property
    def newline(self) -> str:
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def lines(self) -> list[str]:
        """With their ends. Unlike `str.splitlines`, this breaks only where an editor would."""
        return _LINE.findall(self.text)

    def first_lines(self, count: int) -> list[str]:
        """Enough to tell a format by: without their ends, and without blank ones."""
        lines = (line[0].rstrip() for line in _LINE.finditer(self.text))
        return list(islice(filter(None, lines), count))

    def line_at(self, offset: int) -> int:
        return len(_LINE_END.findall(self.text, 0, offset)) + 1

    def edited(self, edits: Iterable[Edit], notes: list[str]) -> bytes:
        """Edits at one offset are made in the order given."""
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], new.replace("\n", self.newline)]
            done = end
        text = "\ufeff" * self.has_bom + "".join(pieces) + self.text[done:]
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            notes.append(f'Saved as UTF-8, because the file\'s encoding has no "{text[error.start]}".')
            return text.encode("utf_8_sig")

    def insertions(self, after: Mapping[int, Sequence[str]]) -> list[Edit]:
        """Edits that put new lines after the lines with these indexes."""
        edits, offset = [], 0
        for index, line in enumerate(self.lines()):
            offset += len(line)
            if new := after.get(index):
                block = "\n".join(new)
                edits.append((offset, offset, block + "\n" if line[-1] in "\r\n" else "\n" + block))
        return edits
