"""Fill in a new concept's other fields, where the old concepts show how."""

from collections.abc import Callable, Mapping
from typing import Any

from taxograft.formats.ids import sample
from taxograft.formats.paths import Separator
from taxograft.taxonomy import Taxonomy

Rule = Callable[[str], Any]
_AGREEMENT = 0.95


def learn_rule(taxonomy: Taxonomy, values: Mapping[str, Any]) -> Rule | None:
    """How a field follows from a concept's place, if nearly all `values` (by id) agree on it.

    A level, a full path and a section that children share with their parent are such fields.
    """

    def inherited(id: str) -> Any:
        return next((values[above] for above in taxonomy.path(id)[-2::-1] if above in values), None)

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
        inherited,
    ]
    for rule in rules:
        if len(ids) > 1 and sum(str(rule(id)) == str(values[id]) for id in ids) >= _AGREEMENT * len(ids):
            return rule
    return None
