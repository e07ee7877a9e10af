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
_BARE_LINE_END = re.compile(r"(?<!\r)\n")
_LINE_END = re.compile(r"\r\n?|\n")
_GUESSED = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp932",
    "gb18030",
)
# A few accents cannot tell one Latin code page from another, so the commonest stands for both.
_READ_AS = {"ascii": "utf-8", "cp1250": "cp1252"}


@dataclass(frozen=True)
class TextFile:
    """Text, and what it takes to save it again as it was."""

    text: str
    encoding: str = "utf-8"
    has_bom: bool = False
    is_lossless: bool = True
    """Whether the text gives the same bytes again. A few encodings have two codes for one sign."""

    @classmethod
    def decode(cls, data: bytes, encoding: str | None = None) -> "TextFile":
        import chardet

        guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_GUESSED, compat_names=False)
        name = guess["encoding"] or "utf-8"
        name = codecs.lookup(encoding or _READ_AS.get(name, name)).name.removesuffix("-sig")
        if name in ("utf-16", "utf-32"):
            name += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        try:
            text = data.decode(name)
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise BadFileError(f"this is not plain text in {name}. Give its --encoding, or save it as UTF-8.")
        is_lossless = name.startswith("utf") or text.encode(name) == data
        return cls(text.removeprefix("\ufeff"), name, text.startswith("\ufeff"), is_lossless)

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

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """Edits at one offset are made in the order given."""
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], _BARE_LINE_END.sub(self.newline, new)]
            done = end
        text = "\ufeff" * self.has_bom + "".join(pieces) + self.text[done:]
        try:
            if self.is_lossless:
                return text.encode(self.encoding)
            fault = "would change some of its old bytes"
        except UnicodeEncodeError as error:
            fault = f'has no "{text[error.start]}"'
        raise BadFileError(
            f"its encoding, {self.encoding}, {fault}. Save it as UTF-8, or give --encoding if it has another."
        )

    def insertions(self, after: Mapping[int, Sequence[str]]) -> list[Edit]:
        """Edits that put new lines after the lines with these indexes."""
        edits, offset = [], 0
        for index, line in enumerate(self.lines()):
            offset += len(line)
            if new := after.get(index):
                block = "\n".join(new)
                edits.append((offset, offset, block + "\n" if line[-1] in "\r\n" else "\n" + block))
        return edits
