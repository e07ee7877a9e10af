"""Add to YAML text in its own layout."""

import json
import re
from functools import cached_property
from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.text_file import Edit
from taxograft.formats.trees.patching import DataText, Span
from taxograft.formats.trees.yaml_data import dump, load


class YamlText(DataText):
    name = "YAML"

    def load(self) -> Any:
        return load(self.text)[0]

    def _root(self) -> Span:
        span = load(self.text, with_spans=True)[1]
        assert span
        return span

    def _entries(self, span: Span) -> dict[Any, Span]:
        if span.entries is None:
            raise BadFileError(
                "an alias stands where an addition would go. Spell it out.", self.file.line_at(span.start)
            )
        return span.entries

    @cached_property
    def _layout(self) -> tuple[int, bool]:
        """The step of indentation, and whether a list is indented below its key."""
        below_key = r"(?m)^( *(?:- +)*)[^\s#].*: *\r?\n( *)"
        lists = re.search(below_key + "- ", self.text)
        mappings = re.search(below_key + r"[^\s#-].*:", self.text)
        step = len(mappings[2]) - len(mappings[1]) if mappings else 0
        return step if step >= 2 else 2, not lists or len(lists[2]) > len(lists[1])

    def _block(self, value: Any, column: int) -> str:
        return "".join("\n" + " " * column + line for line in dump(value, *self._layout).split("\n")[:-1])

    def _column(self, offset: int) -> int:
        return offset - self._line_start(offset)

    def _replace(self, span: Span, value: Any, holder: Span | None) -> Edit:
        if not isinstance(value, list | dict) or holder is None or not holder.is_block:
            return (
                span.start,
                span.end,
                " " * (span.start == span.end) + json.dumps(value, ensure_ascii=False),
            )
        column = self._column(span.lead)
        end = self._line_end(span.end)
        comment = self.text[span.end : end]
        if span.lead == span.start:
            first, newline, rest = self._block(value, column).lstrip().partition("\n")
            return span.start, end, first + comment + newline + rest
        start = len(self.text[span.lead : span.start].rstrip()) + span.lead
        return start, end, comment + self._block({"key": value}, column).partition(":")[2]

    def _append(self, span: Span, more: list[Any] | dict[str, Any]) -> Edit:
        if not span.is_block:
            end = next(reversed(self._entries(span).values())).end
            return end, end, ", " + json.dumps(more, ensure_ascii=False)[1:-1]
        first = next(iter(self._entries(span).values()))
        start = self.text.rfind("-", 0, first.lead) if isinstance(more, list) else first.lead
        end = self._line_end(span.end)
        return end, end, self._block(more, self._column(start))

    def _line_end(self, offset: int) -> int:
        """The end of the line on which a value's last word stands, after any comment."""
        while self.text[offset - 1] in " \r\n":
            offset -= 1
        rest = re.compile(r"[^\r\n]*").match(self.text, offset)
        assert rest
        return rest.end()
