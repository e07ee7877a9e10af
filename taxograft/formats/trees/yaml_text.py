"""YAML text: load it, and add to it in its own layout."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from taxograft.formats.builder import TOO_DEEP
from taxograft.formats.files import BadFileError, Edit
from taxograft.formats.limits import MAX_ALIASED_VALUES, MAX_NESTING
from taxograft.formats.trees.fields import as_list
from taxograft.formats.trees.patching import DataText, Span

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_NO_KEY = object()


class _Bare(str):
    """A number written without quotes. It is kept as text, since 007 and 1.10 are ids and labels."""

    __slots__ = ()


class _Dumper(yaml.SafeDumper):
    indents_lists = False

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless and not self.indents_lists)

    def ignore_aliases(self, data: Any) -> bool:
        return True


class _IndentingDumper(_Dumper):
    indents_lists = True


def _represent_bare(dumper: yaml.SafeDumper, text: _Bare) -> yaml.Node:
    return dumper.represent_scalar(dumper.resolve(yaml.ScalarNode, text, (True, False)), str(text))


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    # YAML 1.2 reads 08 and 1e3 as numbers, which the library's own YAML 1.1 does not.
    style = "'" if re.fullmatch(r"[-+.\d][\d._eEoxa-fA-F+-]*", text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(_Bare, _represent_bare)
_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", ""))


def dump(data: Any, indent: int = 2, indents_lists: bool = False) -> str:
    dumper = _IndentingDumper if indents_lists else _Dumper
    try:
        return yaml.dump(
            data, Dumper=dumper, indent=indent, width=1 << 30, allow_unicode=True, sort_keys=False
        )
    except RecursionError:
        raise BadFileError("the hierarchy is too deep to write as YAML. Write JSON or a table.") from None


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not been read yet."""

    value: Any
    span: Span | None
    anchor: str | None
    size: int = 1
    key: Any = _NO_KEY
    lead: int = 0


class _Reader:
    """Builds data from the parser's events. The library's own loader recurses and expands without bounds."""

    def __init__(self, text: str, with_spans: bool) -> None:
        self._with_spans = with_spans
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._aliased = 0
        self.documents = _Open([], Span(0, 0, 0, {}) if with_spans else None, None)
        self._stack = [self.documents]
        loader = _LOADER(text)
        while (event := loader.get_event()) is not None:
            if type(event) is yaml.ScalarEvent:
                self._scalar(event)
            elif isinstance(event, yaml.CollectionStartEvent):
                self._open(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._close(event)
            elif isinstance(event, yaml.AliasEvent):
                self._alias(event)

    def _span(self, event: Any) -> Span | None:
        start = event.start_mark.index if self._with_spans else None
        return None if start is None else Span(start, event.end_mark.index, start, {})

    def _scalar(self, event: Any) -> None:
        value = event.value
        if not event.style:
            value = None if value in _NULLS else _Bare(value) if value.isdecimal() else value
        if event.anchor:
            self._anchors[event.anchor] = value, 1
        self._put(value, self._span(event), 1, event)

    def _open(self, event: Any) -> None:
        if len(self._stack) > MAX_NESTING:
            raise BadFileError(TOO_DEEP, event.start_mark.line + 1)
        value: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
        if span := self._span(event):
            # An anchor or a tag may come before the collection itself.
            span.start = span.end - 1 if event.flow_style else span.start
            span.is_block = not event.flow_style
        self._stack.append(_Open(value, span, event.anchor))

    def _close(self, event: Any) -> None:
        done = self._stack.pop()
        if type(done.value) is dict and isinstance(done.value.get("<<"), list | dict):
            for merged in as_list(done.value.pop("<<")):
                done.value = merged | done.value if isinstance(merged, dict) else done.value
        if (span := done.span) and span.entries is not None:
            span.end = next(reversed(span.entries.values())).end if span.is_block else event.end_mark.index
        if done.anchor:
            self._anchors[done.anchor] = done.value, done.size
        self._put(done.value, done.span, done.size, event)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            raise BadFileError(f"*{event.anchor} refers to nothing before it.", event.start_mark.line + 1)
        value, size = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            cause = f"its aliases expand to more than {MAX_ALIASED_VALUES:,} values, which is the limit."
            raise BadFileError(cause, event.start_mark.line + 1)
        if span := self._span(event):
            span.entries = None
        self._put(value, span, size, event)

    def _put(self, value: Any, span: Span | None, size: int, event: Any) -> None:
        holder = self._stack[-1]
        holder.size += size
        if type(holder.value) is list:
            key = len(holder.value)
            holder.value.append(value)
        elif holder.key is _NO_KEY:
            if isinstance(value, list | dict) or value in holder.value:
                cause = f'"{value}" cannot be a key here: keys are names, and differ from one another.'
                raise BadFileError(cause, event.start_mark.line + 1)
            holder.key, holder.lead = event.value if value is None else value, span.start if span else 0
            return
        else:
            key, holder.key = holder.key, _NO_KEY
            holder.value[key] = value
            if span:
                span.lead = holder.lead
        if span and holder.span and holder.span.entries is not None:
            holder.span.entries[key] = span


class YamlText(DataText):
    name = "YAML"

    def _read(self, with_spans: bool) -> tuple[Any, Span | None]:
        try:
            documents = _Reader(self.text, with_spans).documents
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise BadFileError(
                f"this is not valid YAML: {error.problem} {error.context or ''}".strip() + ".", line
            ) from None
        except yaml.YAMLError as error:
            raise BadFileError(f"this is not valid YAML: {str(error).splitlines()[0]}.") from None
        filled = [index for index, document in enumerate(documents.value) if document is not None]
        if len(filled) > 1:
            raise BadFileError('it holds several documents. Remove the "---" lines between them.')
        if not filled:
            return [], None
        return documents.value[filled[0]], documents.span and (documents.span.entries or {})[filled[0]]

    def load(self) -> Any:
        return self._read(with_spans=False)[0]

    def _root(self) -> Span:
        span = self._read(with_spans=True)[1]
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
            return self._append_inline(span, more)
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
