"""Fill in a new concept's other fields, where the old concepts show how."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.conventions import commonest, sample, shared_start
from taxograft.formats.ids import NAME_STYLES, Minter, id_words
from taxograft.formats.paths import Separator
from taxograft.formats.roles import role_of
from taxograft.taxonomy import Taxonomy

Rule = Callable[[str], Any]
"""From a new concept's id, its value or None. It is asked about parents before their children."""
_AGREEMENT = 0.95
_SLUG_AGREEMENT = 0.6
_BRANCH_LEVELS = 6


def learn_rule(taxonomy: Taxonomy, values: Mapping[str, Any], name: str = "") -> Rule | None:
    """How the field `name` follows from a concept's place, label or id. `values` are the old ones, by id."""
    old = {id: value for id, value in values.items() if id in taxonomy and value is not None}
    if len(old) < 2:
        return None
    field = _Field(taxonomy, old)
    # What is only ever 0 or 1 is a flag, though it may well agree with the level so far.
    is_flag = {str(value) for value in old.values()} <= {"0", "1"}
    counts = role_of(name) == "depth" or not (is_flag or role_of(name) == "id")
    for rule in field.rules(counts):
        if field.agreement(rule) >= _AGREEMENT:
            return cache(rule)
    return field.slugs() or field.codes(is_id=role_of(name) == "id")


def note_unfilled(names: Collection[str], notes: list[str]) -> None:
    if names:
        notes.append(
            f"New concepts lack these, which their neighbours have; fill them in: {', '.join(names)}."
        )


class _Field:
    def __init__(self, taxonomy: Taxonomy, values: dict[str, Any]) -> None:
        self._taxonomy, self._values = taxonomy, values
        self._ids = sample(list(values))
        self._below = [id for id in self._ids if taxonomy.main_parent(id) is not None]
        self._texts = [str(values[id]) for id in self._ids]

    def agreement(self, rule: Rule) -> float:
        """A rule that needs a parent has no say about a root, but must speak for most."""
        said = [(str(rule(id)), str(self._values[id])) for id in self._ids if rule(id) is not None]
        is_enough = len(said) > 1 and 2 * len(said) >= len(self._below)
        return sum(ours == theirs for ours, theirs in said) / len(said) if is_enough else 0

    def rules(self, counts: bool) -> Iterator[Rule]:
        taxonomy, path = self._taxonomy, self._taxonomy.path
        separator = Separator.of([str(self._values[id]) for id in self._below]) or Separator()
        yield self._shared_by(lambda id: None)
        if counts:
            yield from (lambda id: len(path(id)), lambda id: len(path(id)) - 1, len)
        for own in (taxonomy.label, self._from_id(), lambda id: separator.join(taxonomy.path_labels(id))):
            yield own
            yield self._of_parent(own)
        yield self._of_parent(str)
        yield from (self._extending_parent(str, joint) for joint in "/.")
        yield self._shared_by(lambda id: bool(taxonomy.children(id)))
        yield self._shared_by(lambda id: len(path(id)), fewest=2)
        for level in range(_BRANCH_LEVELS):
            yield self._shared_by(lambda id, level=level: path(id)[: level + 1][-1])  # type: ignore[misc]

    def _of_parent(self, rule: Rule) -> Rule:
        return lambda id: None if (parent := self._taxonomy.main_parent(id)) is None else rule(parent)

    def _shared_by(self, group_of: Callable[[str], Any], fewest: int = 1) -> Rule:
        """The value that those of a kind share: all concepts, the leaves, a level, a branch."""
        groups: dict[Any, list[Any]] = {}
        for id in self._ids:
            groups.setdefault(group_of(id), []).append(self._values[id])
        # Groups of one concept each would agree with themselves, and show nothing.
        shown = groups if 3 * len(groups) <= 2 * len(self._ids) else {}
        known = {group: commonest(values, None) for group, values in shown.items() if len(values) >= fewest}
        return lambda id: known.get(group_of(id))

    def _from_id(self) -> Rule:
        """The id with another beginning, as a URI has."""
        ours, theirs = shared_start(self._ids), shared_start(self._texts)
        while ours[-1:].isalnum() and ours[-1:] == theirs[-1:]:
            ours, theirs = ours[:-1], theirs[:-1]
        return lambda id: theirs + id.removeprefix(ours) if id.startswith(ours) else None

    def _extending_parent(self, own: Rule, joint: str) -> Rule:
        """As in 1/2/7 or /dog/dog-food/."""
        end = joint * all(text.endswith(joint) for text in self._texts)

        def rule(id: str) -> str | None:
            parent = self._taxonomy.main_parent(id)
            above = None if parent is None else self._values.get(parent) or rule(parent)
            return None if above is None else str(above).removesuffix(end) + joint + own(id) + end

        return rule

    def slugs(self) -> Rule | None:
        """People edit these, so fewer need agree. Where the old ones are unique, so are the new."""
        label, taken = self._taxonomy.label, set(map(str, self._values.values()))
        is_unique = len(taken) == len(self._values)
        start = shared_start(self._texts)
        start = start[: start.rfind("/") + 1]
        rules: list[Rule] = []
        for style in NAME_STYLES[:-1]:
            own: Rule = cache(lambda id, style=style: style(id_words(label(id))))
            rules += [lambda id, own=own: start + own(id), self._extending_parent(own, "/")]  # type: ignore[misc]
        best = max(rules, key=self.agreement)

        @cache
        def rule(id: str) -> str | None:
            slug, number = best(id), 1
            while is_unique and slug in taken:
                number += 1
                slug = f"{best(id)}{'_' if '_' in self._texts[-1] else '-'}{number}"
            taken.update([slug] if slug else [])
            return slug

        return rule if self.agreement(best) >= _SLUG_AGREEMENT else None

    def codes(self, is_id: bool) -> Rule | None:
        """A second set of ids, if the field is called so or its values show each concept's place."""
        taxonomy = self._taxonomy
        codes = {id: str(value) for id, value in self._values.items() if value != ""}
        if 10 * len(set(codes.values())) < 9 * len(self._values) or re.search(r"\s", "".join(self._texts)):
            return None
        coded = Taxonomy(
            (replace(taxonomy[id], id=code) for id, code in codes.items()),
            ((codes[a], codes[b]) for a, b in taxonomy.edges() if a in codes and b in codes),
        )
        minter = Minter(coded, list(codes.values()))

        def rule(id: str) -> str | None:
            parent = codes.get(taxonomy.main_parent(id) or "")
            if id not in codes and parent is not None:
                try:
                    codes[id] = minter.mint(parent, taxonomy.label(id))
                except InputError:
                    return None
                coded.add(replace(taxonomy[id], id=codes[id]), parent)
            return codes.get(id)

        return rule if is_id or minter.is_hierarchical else None
