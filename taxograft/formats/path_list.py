"""Text with a path on each line: `A > B > C`, with or without an id before it."""

import re
from itertools import pairwise, takewhile

from taxograft.formats.builder import Builder, clean
from taxograft.formats.conventions import commonest, sample
from taxograft.formats.outline import CODE_FENCE, is_outline_item, protected, unprotected
from taxograft.formats.paths import Separator, place_all
from taxograft.formats.source import Change, GivenFile, Source
from taxograft.formats.text_file import TextFile

_WITH_ID = re.compile(r"([^\s>\\]+)( +[-–—:=] +|[:;,|] *|\t+| +)(\S.*)")
_RULE = re.compile(r"[-=_*]{3,}\s*$")
_COMMENT = re.compile(rf"#( |#|$)|//|{_RULE.pattern}|{CODE_FENCE}")
_HEADING = re.compile(r"\b(categories|taxonomy|hierarchy)\b|^(category|(category )?path)$|:$", re.IGNORECASE)


def is_path_list(file: TextFile) -> bool:
    """An outline's lines are indented or marked, and a path list's have a separator."""
    lines = [line for line in file.first_lines(5000) if not _COMMENT.match(line)]
    items, paths = sum(map(is_outline_item, lines)), sum(" > " in clean(line) for line in lines)
    if paths or 4 * items > len(lines):
        return paths >= items
    return Separator.of(_split_ids(lines)[1]) is not None


def _split_ids(lines: list[str]) -> tuple[list[str], list[str], str]:
    """Each line's id and path, and what stands between them. The ids are empty where there are none."""
    matches = [_WITH_ID.fullmatch(line.replace("\xa0", " ").strip()) for line in lines]
    ids = [match[1] for match in matches if match and (re.search(r"\d", match[1]) or "-" in match[2])]
    # "3D Printers > Resin" and "A - Z > Atlases" begin alike on every line of their branch.
    if 10 * len(set(ids)) <= 7 * len(lines) or len(lines) < 2:
        return [""] * len(lines), [clean(line) for line in lines], ""
    between = commonest((match[2] for match in matches if match), "")
    matches = [match if match and (match[2].strip() or not between.strip()) else None for match in matches]
    paths = [clean(match[3] if match else line) for match, line in zip(matches, lines, strict=True)]
    return [match[1] if match else "" for match in matches], paths, between


def _title_length(file: TextFile, numbers: list[int], ids: list[str], paths: list[tuple[str, ...]]) -> int:
    """A title has nothing below it, and lacks the others' id, is alone set apart, or reads as a heading."""
    roots = {labels[0] for labels in paths if len(labels) > 1}
    lone = next((n for n, labels in enumerate(paths) if len(labels) != 1 or labels[0] in roots), 0)
    if not lone:
        return 0
    blank = [not clean(line) or bool(_RULE.match(line)) for line in file.lines()]
    gaps = [n + 1 for n, (one, after) in enumerate(pairwise(numbers)) if any(blank[one + 1 : after])]
    set_apart = gaps[-1] if gaps and gaps[-1] <= lone else 0
    has_ids = any(ids)
    headings = takewhile(lambda n: not ids[n] and (has_ids or _HEADING.search(paths[n][0])), range(lone))
    return max(0 if has_ids else set_apart, len(list(headings)))


class PathList(Source):
    format = "a path list"

    def __init__(self, given: GivenFile, file: TextFile) -> None:
        self._file = file
        lines = {n: line for n, line in enumerate(file.lines()) if clean(line) and not _COMMENT.match(line)}
        ids, texts, self._between = _split_ids(list(lines.values()))
        self._separator = Separator.of(sample(texts)) or Separator()
        self.identity = "id" if any(ids) else "path"
        plain = texts if self._separator.leading else map(unprotected, texts)
        split = [tuple(self._separator.split(text)) for text in plain]
        start = _title_length(file, list(lines), ids, split)
        placed = place_all(found := Builder(), split[start:], ids[start:])
        self._lines = dict(zip(placed, list(lines)[start:], strict=True))
        self._ids = [id for id in dict.fromkeys(ids) if id in found]
        super().__init__(given, found)

    def own_ids(self) -> list[str]:
        return self._ids

    def extended(self, change: Change) -> bytes:
        after: dict[int, list[str]] = {}
        for parent, ids in change.branches():
            lines = after.setdefault(self._last_line_below(parent, self._lines), [])
            for id in ids:
                path = self._separator.join(change.taxonomy.path_labels(id))
                path = path if self._ids or self._separator.leading else protected(path)
                lines.append(id + self._between + path if self._ids else path)
        return self._file.edited(self._file.insertions(after))
