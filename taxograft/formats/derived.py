"""Fill in a new concept's other fields, where the old concepts show how."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from taxograft.formats.conventions import sample
from taxograft.formats.paths import Separator
from taxograft.taxonomy import Taxonomy

Rule = Callable[[str], Any]
_AGREEMENT = 0.95
_BRANCH_LEVELS = 3


def learn_rule(taxonomy: Taxonomy, values: Mapping[str, Any]) -> Rule | None:
    """How a field follows from a concept's place, if nearly all `values` (by id) agree on it.

    A level, a full path and a section that a whole branch shares are such fields.
    """

    def of_parent(read: Rule) -> Rule:
        return lambda id: read(taxonomy.path(id)[-2])

    ids = sample([id for id in values if id in taxonomy and taxonomy.main_parent(id) is not None])
    separator = Separator.of([str(values[id]) for id in ids]) or Separator()
    rules: list[Rule] = [
        lambda id: len(taxonomy.path(id)),
        lambda id: len(taxonomy.path(id)) - 1,
        len,
        taxonomy.label,
        of_parent(taxonomy.label),
        of_parent(str),
        lambda id: separator.join(taxonomy.path_labels(id)),
    ]
    for rule in chain(rules, _by_branch(taxonomy, {id: values[id] for id in values if id in taxonomy})):
        if len(ids) > 1 and sum(str(rule(id)) == str(values[id]) for id in ids) >= _AGREEMENT * len(ids):
            return rule
    return None


def _by_branch(taxonomy: Taxonomy, values: Mapping[str, Any]) -> Iterator[Rule]:
    """For each upper level, the rule that a concept has the value of the branch that it is in."""

    def rule(level: int, known: dict[str, Any]) -> Rule:
        return lambda id: known.get(taxonomy.path(id)[: level + 1][-1])

    for level in range(_BRANCH_LEVELS):
        known = {taxonomy.path(id)[: level + 1][-1]: value for id, value in values.items()}
        # Branches of one concept each would agree with themselves, and show nothing.
        if 3 * len(known) <= 2 * len(values):
            yield rule(level, known)
