"""Name a group of items with a language model, and check each name by filing with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from taxograft.filing.space import Indexes, roots, sample
from taxograft.filing.stock import Stock
from taxograft.models.protocol import LanguageModel, ListPrompt, Reply, ScoringModel
from taxograft.prompts.naming import STOCK_EXAMPLES, GroupNames, Shelf, naming_prompt, naming_text
from taxograft.prompts.replies import read_reply
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.cleaning import clean_label, flaw
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.language import language_name

_BEAMS = 6
_NAME_TOKENS = 12
_REPLY_TOKENS = 120
_LEAVES_TRIED = 300
_BRANCHES_TO_CHOOSE_FROM = 8
_ITEMS_OF_EXAMPLE = 4
_SHOWN = 200
_OTHER_GROUPS = 8


@dataclass
class Group:
    parent: str
    rows: Indexes
    """The most typical first."""
    pile: Indexes
    """All the items that it was found among."""
    fits: bool = True
    """False where its items fit no root, and the parent is only the nearest."""
    names: list[tuple[str, float]] = field(default_factory=list)
    """The model's, each with its log-probability."""
    above: str = ""
    """A concept above the parent, if the model puts the group there."""
    error: str = ""


class Namer:
    def __init__(self, stock: Stock, model: LanguageModel, guidance: str) -> None:
        self._stock, self._model, self._guidance = stock, model, guidance

    def name(self, taxonomy: Taxonomy, groups: Sequence[Group]) -> list[Group]:
        """Give each its names. `taxonomy` has the run's additions."""
        model, shelves = self._model, [self._shelf(taxonomy, group.parent, group.rows) for group in groups]
        if isinstance(model, ScoringModel) and not self._guidance:
            prompts = [
                ListPrompt(naming_text(shelf, self._examples), tuple(shelf.path[-1:])) for shelf in shelves
            ]
            lists = model.continue_lists(prompts, width=_BEAMS, max_tokens=_NAME_TOKENS)
            for group, found in zip(groups, lists, strict=True):
                group.names = [(item.text, item.logprob) for item in found]
        else:
            language = language_name(taxonomy.language)
            questions = [
                naming_prompt(
                    shelf,
                    taxonomy.labels(taxonomy.children(group.parent)),
                    [
                        s
                        for g, s in zip(groups, shelves, strict=True)
                        if g.pile is group.pile and g is not group
                    ][:_OTHER_GROUPS],
                    language,
                    self._guidance,
                )
                for group, shelf in zip(groups, shelves, strict=True)
            ]
            for group, reply in zip(groups, model.chat(questions, max_tokens=_REPLY_TOKENS), strict=True):
                _read(taxonomy, group, reply)
        for group in groups:
            examples_of_style = taxonomy.labels([group.parent, *taxonomy.children(group.parent)[:40]])
            cleaned = ((clean_label(name, examples_of_style), chance) for name, chance in group.names)
            group.names = [(name, chance) for name, chance in cleaned if not flaw(name, examples_of_style)]
        return list(groups)

    def _shelf(self, taxonomy: Taxonomy, id: str, rows: Indexes) -> Shelf:
        return Shelf(taxonomy.path_labels(id), self._stock.texts(rows[:: len(rows) // _SHOWN + 1]))

    @cached_property
    def _examples(self) -> list[Shelf]:
        """Leaves of the owner's whose names suit their items, from different branches.

        They are the same for every group: a model reads them once, and would copy a sibling's name.
        """
        stock, seed = self._stock, self._stock.taxonomy
        leaves = [
            id
            for id, rows in stock.own_piles.items()
            if id and seed.parents(id) and not seed.children(id) and len(rows) >= _ITEMS_OF_EXAMPLE
        ][:_LEAVES_TRIED]
        by_branch: dict[str, str] = {}
        for id in sorted(leaves, key=self._fit):
            by_branch[seed.path(id)[-2]] = id
        if len(by_branch) < _BRANCHES_TO_CHOOSE_FROM:
            return list(STOCK_EXAMPLES)
        best = sorted(by_branch.values(), key=self._fit)[-len(STOCK_EXAMPLES) :]
        return [
            self._shelf(seed, id, stock.by_typicality(sample(stock.own_piles[id], _SHOWN))) for id in best
        ]

    def _fit(self, id: str) -> float:
        """A label that the items merely repeat would teach the model to copy."""
        items = self._stock.space.items[sample(self._stock.own_piles[id], _SHOWN)]
        label = self._stock.filer.names[0][[self._stock.filer.numbers[id]]]
        return float(items.likeness(label, 0).mean() - items.holding(label).mean() / 4)


def beside(taxonomy: Taxonomy, leaf: str, name: str) -> str:
    """The leaf's parent, if the name is built like the leaf's own: Cat Flaps are no kind of Cat Beds."""
    parent = taxonomy.main_parent(leaf)
    if parent is None or taxonomy.children(leaf):
        return ""
    above, own, new = (set(roots(label)) for label in (*taxonomy.labels([parent, leaf]), name))
    return parent if new & own & above and new.isdisjoint(own - above) and own - above else ""


def _read(taxonomy: Taxonomy, group: Group, reply: Reply) -> None:
    answer = read_reply(reply, GroupNames)
    group.error = "" if answer else reply.error or f"the reply holds no names: {reply.text[:80]!r}"
    if answer:
        # A chat tells no probabilities, only an order.
        group.names = [(name, -float(rank)) for rank, name in enumerate(answer.names[:_BEAMS])]
        named = name_key(answer.parent.rpartition(">")[2])
        above = taxonomy.path(group.parent)[::-1]
        found = next((id for id in above if name_key(taxonomy.label(id)) == named), group.parent)
        group.above = "" if found == group.parent else found
