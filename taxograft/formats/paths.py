"""Concepts that are given as paths, in a list, a column or a row of level columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import TOO_DEEP, Builder, path_id
from taxograft.formats.limits import MAX_DEPTH
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

MARKS = ("->", ">>", ">", "→", "»", "›", "::", "|", "/", "\\")
# People leave out the spaces, but ">50" and "->" belong to a label.
_UNSPACED = re.compile(r"(?<=[^\\=>-])>(?=[^\d=>])")


@dataclass(frozen=True)
class Separator:
    """Where it has spaces around it, the bare mark may stand in a label, as in "Audio/Video"."""

    text: str = PATH_SEPARATOR
    leading: str = ""
    """As in "/Arts/Music"."""
    escapes_commas: bool = False
    """As shops do that put several paths in one cell."""

    @classmethod
    def of(cls, paths: Sequence[str]) -> "Separator | None":
        """The separator that these paths use, if they are paths."""
        known = set(paths)
        for mark in MARKS:
            for text in (f" {mark} ", mark):
                split = [path.rpartition(text)[0] for path in paths if text in path]
                # Labels have slashes too, but what comes before such a slash does not recur.
                recurring = len(split) - len(set(split) - known)
                plain = text == PATH_SEPARATOR and 2 * len(split) >= len(paths)
                if split and (plain or (5 * recurring >= len(paths) and 4 * len(split) >= len(paths))):
                    return cls(text, text if all(path.startswith(text) for path in paths) else "")
        return None

    def escaping_as(self, paths: Iterable[str]) -> "Separator":
        return replace(self, escapes_commas=self.text != "\\" and any("\\," in path for path in paths))

    def split(self, path: str) -> list[str]:
        """`path` is clean."""
        mark = self.text.strip()
        is_escaped = mark != "\\" and "\\" + mark in path
        parts = re.split(rf"(?<!\\){re.escape(self.text)}", path) if is_escaped else path.split(self.text)
        if self.text == PATH_SEPARATOR and path.count(mark) >= len(parts):
            parts = [piece for part in parts for piece in ([part] if "<" in part else _UNSPACED.split(part))]
        labels = [label for part in parts if (label := part.strip())]
        labels = [label.replace("\\,", ",") for label in labels] if self.escapes_commas else labels
        return [label.replace("\\" + mark, mark) for label in labels] if is_escaped else labels

    def join(self, labels: Iterable[str]) -> str:
        return self.leading + self.text.join(map(self._escape, labels))

    def _escape(self, label: str) -> str:
        mark, label = self.text.strip(), label.replace(",", "\\,") if self.escapes_commas else label
        if self.text in f" {label} " or (mark in label and self.split(label) != [label]):
            return label.replace(mark, "\\" + mark)
        return label


def _spelt_alike(paths: Sequence[tuple[str, ...]]) -> Sequence[tuple[str, ...]]:
    """A parent that is retyped in other capitals is the same parent, unless it has a line of its own."""
    parents = dict.fromkeys(labels[:-1] for labels in paths if len(labels) > 1)
    listed = set(paths)
    if listed.issuperset(parents):
        return paths
    spellings = {(labels[:-1], labels[-1].casefold()): labels for labels in reversed(paths) if labels}

    @cache
    def spelt(labels: tuple[str, ...]) -> tuple[str, ...]:
        if not labels:
            return labels
        own = (*spelt(labels[:-1]), labels[-1])
        return own if labels in listed else spellings.setdefault((own[:-1], own[-1].casefold()), own)

    return [spelt(labels[:-1]) + labels[-1:] for labels in paths]


def place_all(found: Builder, paths: Sequence[tuple[str, ...]], ids: Sequence[str] = ()) -> list[str]:
    """Add the concept at the end of each path, and those that the paths imply. Returns each path's id.

    `ids` are the paths' own, where they have any. An empty path gets an empty id.
    """
    if any(len(labels) > MAX_DEPTH for labels in paths):
        raise BadFileError(TOO_DEEP)
    ids, paths = ids or [""] * len(paths), _spelt_alike(paths)
    # Known ahead, since children may come before their parent.
    known = {labels: id for labels, id in zip(reversed(paths), reversed(ids), strict=True) if id}
    added: set[tuple[str, ...]] = set()

    def place(labels: tuple[str, ...], id: str = "") -> str:
        if labels in added and id in ("", known[labels]):
            return known[labels]
        parent = place(labels[:-1]) if len(labels) > 1 else None
        id = id or known.get(labels) or path_id(parent, labels[-1])
        known.setdefault(labels, id)
        added.add(labels)
        found.add(id, labels[-1])
        if parent is not None:
            found.link(parent, id)
        return id

    placed, seen = [], set()
    for labels, id in zip(paths, ids, strict=True):
        placed.append(place(labels, id) if labels else "")
        if labels in seen and labels and not id:
            found.report_repeat(placed[-1], labels[-1])
        seen.add(labels)
    return placed
