"""Outlines: indented text, and Markdown headings and lists."""

import html
import re
from dataclasses import dataclass

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import TOO_DEEP, Builder, clean, path_id
from taxograft.formats.conventions import commonest
from taxograft.formats.limits import MAX_DEPTH
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.text_file import TextFile
from taxograft.taxonomy import Name

_BULLET = r"[-*+•◦▪]|--+|[├└]─+|[|`]--"
_NUMBER = r"(?:\d+\.)*\d+[.)]|(?:\d+\.)+\d+"
_ITEM = re.compile(rf"((?:[ \t\xa0│]|\|(?=  ))*)((?:#{{1,6}}|{_BULLET}|{_NUMBER})[ \t]+|)(.*)")
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<entity>&#?\w+;)|\*\*(.+?)\*\*|\b__(.+?)__\b|`(.+?)`"
    r"|\[((?:[^\[\]\\]|\\.|\[[^\[\]]*\])+)\]\((?:[^\s()]|\([^\s()]*\))*\)"
)
_SPECIAL_IN_MARKDOWN = re.compile(r"[\\*_`\[\]<]|&(?=#?\w+;)|^[-+#>]|(?<=\d)[.)](?= |$)")
_NOT_CONTENT = re.compile(
    r"(?ms)\A---\r?\n.*?^---|^```.*?^```|<!--.*?-->|^[ \t]*([-*_=])(?: ?\1){2,}[ \t\r]*$"
)
_BELOW_HEADINGS = 10
MARKDOWN = (".md", ".markdown")
CODE_FENCE = "```"
"""What stays around text that was copied from a chat or a README."""


@dataclass(frozen=True, slots=True)
class _Item:
    indent: str
    marker: str

    @property
    def is_heading(self) -> bool:
        return self.marker.startswith("#")

    def rank(self) -> tuple[int, int]:
        """A child's is greater than its parent's."""
        if self.is_heading:
            return self.marker.count("#"), 0
        if self.marker[:1].isdigit():
            level = len(re.findall(r"\d+", self.marker))
        else:
            level = self.marker.count("-") if self.marker.startswith("--") else int(bool(self.marker))
        return _BELOW_HEADINGS + len(self.indent.expandtabs(4)), level


def is_outline_item(line: str) -> bool:
    item = _ITEM.match(line)
    return bool(item and (item[1] or item[2]))


def protected(text: str) -> str:
    """With a backslash first, if at the start of a line it would be taken for anything but a label."""
    return "\\" + text if text[0] in "\\#/[{<@`" or is_outline_item(text) else text


def unprotected(text: str) -> str:
    return text.removeprefix("\\")


def markdown_text(label: str) -> str:
    return _SPECIAL_IN_MARKDOWN.sub(r"\\\g<0>", label)


def _without_markup(text: str) -> str:
    def shown(match: re.Match[str]) -> str:
        if match["entity"]:
            return html.unescape(match["entity"])
        return match["escaped"] or _without_markup(match[match.lastindex or 0])

    return _MARKUP.sub(shown, text)


class Outline(Source):
    format = "an outline"
    identity = "path"

    def __init__(self, given: GivenFile, file: TextFile) -> None:
        self._file = file
        self._is_markdown = given.path.suffix.lower() in MARKDOWN
        self._items: dict[str, _Item] = {}
        self._lines: dict[str, int] = {}
        self._step = ""
        found = Builder()
        above: list[tuple[tuple[int, int], str]] = []
        lines = file.lines()
        for line, item, label in self._entries():
            rank = item.rank()
            while above and above[-1][0] >= rank:
                above.pop()
            if len(above) >= MAX_DEPTH:
                raise BadFileError(TOO_DEEP, line + 1)
            parent = above[-1][1] if above else None
            # Keyword lists have {synonyms} below their keyword, and [keywords] that only group others.
            marks = "" if item.marker or self._is_markdown else lines[line].lstrip()[0] + label[-1]
            if marks == "{}" and parent is not None:
                found.add(parent, found.concepts[parent].label, [Name(label[1:-1])])
                self._lines[parent], self.holds_synonyms = line, True
                self._step = item.indent.removeprefix(self._items[parent].indent)
                continue
            label = (marks == "[]" and label[1:-1].strip()) or label
            id = path_id(parent, label)
            if id in found:
                found.report_repeat(id, label)
            found.add(id, label)
            if parent is not None:
                found.link(parent, id)
            self._items[id], self._lines[id] = item, line
            above.append((rank, id))
        super().__init__(given, found)

    def _entries(self) -> list[tuple[int, _Item, str]]:
        text = self._file.text
        if self._is_markdown:
            text = _NOT_CONTENT.sub(lambda block: re.sub(r"[^\r\n]+", " ", block[0]), text)
        entries = []
        for number, line in enumerate(TextFile(text).lines()):
            match = _ITEM.match(line)
            assert match
            if not line.startswith(CODE_FENCE) and (label := self._label(clean(match[3]))):
                entries.append((number, _Item(match[1], match[2]), label))
        if 2 * sum(item.marker[:1].isdigit() for _, item, _ in entries) >= len(entries):
            entries = [(number, *_with_bare_number(item, label)) for number, item, label in entries]
        if entries and all(label[0] == label[-1] == "|" for _, _, label in entries):
            raise BadFileError("a Markdown table is not read. Save it as .csv.")
        plain = sum(not item.marker for _, item, _ in entries)
        headings = sum(item.is_heading for _, item, _ in entries)
        if self._is_markdown and plain < len(entries):
            # Paragraphs explain the outline and are no part of it.
            return [entry for entry in entries if entry[1].marker]
        if plain > len(entries) - plain - headings and plain >= headings:
            # Among unmarked lines, "#" begins a comment.
            return [entry for entry in entries if not entry[1].is_heading]
        return entries

    def _label(self, text: str) -> str:
        return clean(_without_markup(text)) if self._is_markdown else unprotected(text)

    def _text(self, label: str, item: _Item) -> str:
        if self._is_markdown:
            return markdown_text(label)
        return label if item.marker and label[0] != "\\" else protected(label)

    def extended(self, change: Change) -> bytes:
        items = dict(self._items)
        pairs = [(items[parent], items[child]) for parent, child in self.taxonomy.edges()]
        step = commonest(
            (
                b.indent[len(a.indent) :]
                for a, b in pairs
                if not a.is_heading and len(b.indent) > len(a.indent)
            ),
            self._step,
        )
        bullet = commonest((item.marker for item in items.values() if not item.is_heading), "")
        lines = self._file.lines()
        after: dict[int, list[str]] = {}

        def synonyms(id: str) -> list[str]:
            return [f"{items[id].indent}{step}{{{name}}}" for name in change.new_synonyms(id)]

        for id in change.old_synonyms():
            after[self._lines[id]] = synonyms(id)
        for top, ids in change.branches():
            block = after.setdefault(self._end_of(top, lines), [])
            for id in ids:
                parent = change.new[id]
                elder = next((c for c in reversed(change.taxonomy.children(parent)) if c in items), None)
                item = _next_to(items[elder]) if elder else _first_below(items[parent], step, bullet)
                items[id] = item
                block.append(item.indent + item.marker + self._text(change.taxonomy.label(id), item))
                block += synonyms(id)
        return self._file.edited(self._file.insertions(after))

    def _end_of(self, id: str, lines: list[str]) -> int:
        """The last line of a branch, with the paragraphs that explain its last concept."""
        end = self._last_line_below(id, self._lines)
        for number in range(end + 1, len(lines) if self._is_markdown else 0):
            match = _ITEM.match(lines[number])
            assert match
            if match[2] or (match[3].strip() and not match[1] and not lines[end].startswith("#")):
                break
            if match[3].strip():
                end = number
        return end


def _with_bare_number(item: _Item, label: str) -> tuple[_Item, str]:
    """Among 1.1 and 1.2, the 1 before a name is its number too."""
    found = None if item.marker else re.fullmatch(r"(\d+ )(.+)", label)
    return (_Item(item.indent, found[1]), found[2]) if found else (item, label)


def _next_to(elder: _Item) -> _Item:
    return _Item(elder.indent, re.sub(r"\d+(?=\D*$)", lambda number: str(int(number[0]) + 1), elder.marker))


def _first_below(parent: _Item, step: str, bullet: str) -> _Item:
    if parent.is_heading:
        deeper = not bullet and parent.marker.count("#") < 6
        return _Item("", "#" + parent.marker if deeper else re.sub(r"\d+", "1", bullet) or "- ")
    if numbers := re.fullmatch(r"((?:\d+\.)+\d+)(\D*)", parent.marker):
        return _Item(parent.indent + step, f"{numbers[1]}.1{numbers[2]}")
    return _Item(
        parent.indent + (step or " " * max(2, len(parent.marker))), re.sub(r"\d+", "1", parent.marker)
    )
