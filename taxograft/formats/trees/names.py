"""Concepts as bare names: mappings from a name to its children, and lists of names or of paths."""

from collections.abc import Iterator
from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.builder import TOO_DEEP, Builder, clean, path_id
from taxograft.formats.conventions import commonest, sample
from taxograft.formats.limits import MAX_DEPTH
from taxograft.formats.paths import Separator, place_all
from taxograft.formats.source import Change, Identity
from taxograft.formats.trees.fields import as_list, is_scalar


class Names:
    language = None
    holds_synonyms = False
    holds_more = False

    def __init__(self, top: Any) -> None:
        self._top = top
        self.found = Builder()
        self.identity: Identity = "label" if _is_adjacency(top) else "path"
        self.shape = "nested names"
        self.filled_name = ""
        """A name that has a value where its children would go."""
        self._places: dict[str, tuple[Any, Any]] = {}
        """The list or mapping that each name stands in, and its index or key."""
        self._separator = None
        if isinstance(top, list) and all(isinstance(entry, str) for entry in top):
            texts = [text for text in map(clean, top) if text]
            self._separator = Separator.of(sample(texts)) or (
                Separator() if any(" > " in t for t in texts) else None
            )
        self._maps_to_parents = _maps_to_parents(top)
        if self._maps_to_parents:
            self._read_parents()
        elif self._separator:
            self.shape = "a list of paths"
            place_all(self.found, [tuple(self._separator.split(text)) for text in texts])
        else:
            self._read(top, None, 1)

    def own_ids(self) -> list[str]:
        return []

    def _read_parents(self) -> None:
        self.identity, self.shape = "label", "each name's parent"
        for child, parent in self._top.items():
            edge = [name for name in (clean(parent or ""), clean(child)) if name]
            for name in edge:
                self.found.add(name, name)
            if len(edge) == 2:
                self.found.link(*edge)

    def _read(self, children: Any, parent: str | None, depth: int) -> None:
        for holder, key, name, below in _entries(children):
            if depth > MAX_DEPTH:
                raise BadFileError(TOO_DEEP)
            if not (label := clean(str(name))):
                continue
            id = label if self.identity == "label" else path_id(parent, label)
            if id in self.found and self.identity == "path":
                self.found.report_repeat(id, label)
            self.found.add(id, label)
            if parent is not None:
                self.found.link(parent, id)
            if id not in self._places or isinstance(holder, dict):
                self._places[id] = holder, key
            # A number or a sentence after a name says something about it; it is no child.
            if isinstance(below, list | dict):
                self._read(below, id, depth + 1)
            elif below not in (None, ""):
                self.filled_name = label
                self.found.add(id, label, definition=below if isinstance(below, str) else "")

    def grow(self, change: Change) -> None:
        """Make the change in the data."""
        values = [holder[key] for holder, key in self._places.values() if isinstance(holder, dict)]
        empty = commonest((type(value) for value in values if not value and value != ""), type(None))
        uses_lists = empty is list or any(isinstance(holder, list) for holder, _ in self._places.values())
        for id, parent in change.new.items():
            label = change.taxonomy.label(id)
            if self._maps_to_parents:
                self._top[label] = parent
                continue
            if self._separator:
                self._top.append(self._separator.join(change.taxonomy.path_labels(id)))
                continue
            siblings = self._children_of(parent, list if uses_lists else dict)
            if isinstance(siblings, dict):
                siblings[label] = empty() if empty in (list, dict) else None
                self._places[id] = siblings, label
            else:
                self._places[id] = siblings, len(siblings)
                siblings.append(label)

    def _children_of(self, id: str, kind: type) -> Any:
        holder, key = self._places[id]
        if isinstance(holder, list):
            name = str(holder[key])
            if self.identity == "label":
                holder = self._top
            else:
                holder[key] = holder = {}
            holder[name], key = [], name
            self._places[id] = holder, key
        if holder[key] is None or holder[key] == "":
            holder[key] = kind()
        return holder[key]


def _entries(children: Any) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Each name with where it stands and what is below it."""
    if isinstance(children, dict):
        yield from ((children, name, name, below) for name, below in children.items())
        return
    for index, entry in enumerate(children):
        if isinstance(entry, list):
            raise BadFileError(
                'a list of concepts has a list in it. Write pairs as {"parent": A, "child": B}.'
            )
        if isinstance(entry, dict):
            yield from _entries(entry)
        elif entry is not None:
            yield children, index, entry, None


def _maps_to_parents(top: Any) -> bool:
    """As in {"Poodle": "Dogs", "Dogs": "Animals"}."""
    if not isinstance(top, dict) or not all(isinstance(value, str | None) for value in top.values()):
        return False
    parents = list(filter(None, top.values()))
    return len(set(parents)) < len(parents) or any(parent in top for parent in parents)


def _is_adjacency(top: Any) -> bool:
    """As in {"Animals": ["Dogs"], "Dogs": ["Poodle"]}, where the two "Dogs" are one."""
    if not isinstance(top, dict) or not all(isinstance(value, list | None) for value in top.values()):
        return False
    pairs = [(parent, child) for parent, children in top.items() for child in as_list(children)]
    return all(is_scalar(child) for _, child in pairs) and any(c in top and c != p for p, c in pairs)
