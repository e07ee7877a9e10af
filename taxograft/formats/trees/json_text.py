"""JSON text: load it, and add to it in its own layout."""

import json
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import TOO_DEEP
from taxograft.formats.conventions import commonest
from taxograft.formats.text_file import Edit
from taxograft.formats.trees.patching import DataText, Span

_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(strict=False)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = commonest((key for key, _ in pairs), "")
        raise BadFileError(f'the key "{key}" stands twice in one object. Merge the two.')
    return mapping


def _only_checked(pairs: list[tuple[str, Any]]) -> None:
    if len(pairs) > 1:
        _without_repeats(pairs)


class JsonText(DataText):
    name = "JSON"

    def load(self) -> Any:
        return self._parse(_without_repeats)

    def check(self) -> None:
        """Raise what `load` would, without building the data."""
        self._parse(_only_checked)

    def _parse(self, make_object: Callable[[list[tuple[str, Any]]], Any]) -> Any:
        try:
            return json.loads(self.text, strict=False, object_pairs_hook=make_object)
        except json.JSONDecodeError as error:
            cause = f"this is not valid JSON: {error.msg.removesuffix(' at')} (column {error.colno})."
            if self.text[: error.pos].rstrip().endswith(",") and self.text.startswith(("]", "}"), error.pos):
                cause += " Remove the comma after the last item."
            elif self.text.startswith(("/", "#", "`"), error.pos):
                cause += " Remove comments and code fences."
            raise BadFileError(cause, self.file.line_at(error.pos)) from None
        except RecursionError:
            raise BadFileError(TOO_DEEP) from None
        except ValueError as error:
            raise BadFileError(f"this is not usable JSON: {error}.") from None

    def _skip(self, offset: int) -> int:
        between = _BETWEEN.match(self.text, offset)
        assert between
        return between.end()

    def _root(self) -> Span:
        return Span(self._skip(0), len(self.text.rstrip()), self._skip(0))

    def _entries(self, span: Span) -> dict[Any, Span]:
        if span.entries is None:
            span.entries = {}
            lead = self._skip(span.start + 1)
            while lead < span.end - 1:
                key, start = len(span.entries), lead
                if self.text[span.start] == "{":
                    key, after_key = _DECODER.raw_decode(self.text, lead)
                    start = self._skip(after_key)
                end = _DECODER.raw_decode(self.text, start)[1]
                span.entries[key] = Span(start, end, lead)
                lead = self._skip(end)
        return span.entries

    @cached_property
    def _step(self) -> str:
        found = re.search(r"[\r\n]([ \t]+)\S", self.text)
        return found[1] if found else ""

    @cached_property
    def _style(self) -> dict[str, Any]:
        colon = found[1] if (found := re.search(r'"( ?: ?)', self.text)) else ": "
        escapes = self.text.isascii() and "\\u" in self.text
        return {"colon": colon, "comma": ", " if colon.endswith(" ") else ",", "escapes": escapes}

    def _dump(self, value: Any, indent: str | None) -> str:
        """On one line, or on several that go on from a line with this indent."""
        text = json.dumps(
            value,
            ensure_ascii=self._style["escapes"],
            indent=None if indent is None else self._step,
            separators=(self._style["comma"] if indent is None else ",", self._style["colon"]),
        )
        return text.replace("\n", "\n" + (indent or ""))

    def _starts_line(self, span: Span) -> bool:
        before = self.text[max(0, span.lead - 2000) : span.lead]
        return before.rstrip(" \t").endswith(("\n", "\r"))

    def _replace(self, span: Span, value: Any, holder: Span | None) -> Edit:
        indent = self._indent_at(span.lead) if self._starts_line(span) else None
        return span.start, span.end, self._dump(value, indent)

    def _append(self, span: Span, more: list[Any] | dict[str, Any]) -> Edit:
        last = next(reversed(self._entries(span).values()))
        indent = self._indent_at(last.lead) if self._starts_line(last) else None
        # Records that take one line each go on doing so.
        one_line = re.fullmatch(r"\{.+\}", self.text[last.start : last.end]) and isinstance(more, list)
        inner = None if one_line else indent
        if isinstance(more, list):
            entries = [self._dump(value, inner) for value in more]
        else:
            entries = [
                self._dump(k, None) + self._style["colon"] + self._dump(v, inner) for k, v in more.items()
            ]
        between = self._style["comma"] if indent is None else ",\n" + indent
        return last.end, last.end, "".join(between + entry for entry in entries)
