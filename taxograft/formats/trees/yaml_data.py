"""YAML to data and back, with every value kept as the text that it is."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import TOO_DEEP
from taxograft.formats.limits import MAX_ALIASED_VALUES, MAX_NESTING
from taxograft.formats.trees.fields import as_list
from taxograft.formats.trees.patching import Span

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_TYPED = re.compile(r"[-+.]?\d[\d.:-]*|true|false|yes|no", re.IGNORECASE)
_NO_KEY = object()


class _Bare(str):
    """A number, a date or a flag without quotes. It is kept as text, since 007 and 1.10 are ids too."""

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
            value = None if value in _NULLS else _Bare(value) if _TYPED.fullmatch(value) else value
        if event.anchor:
            self._anchors[event.anchor] = value, 1
        self._put(value, self._span(event) if self._with_spans else None, 1, event)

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
            if isinstance(value, (list, dict)) or value in holder.value:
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


def load(text: str, with_spans: bool = False) -> tuple[Any, Span | None]:
    try:
        documents = _Reader(text, with_spans).documents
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
