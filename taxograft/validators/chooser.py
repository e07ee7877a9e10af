"""A strong model's choice of a term's parent. It sees the whole tree where that fits, or descends it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from taxograft.models.cached import never_failing_from_cache
from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import LanguageModel, Reply
from taxograft.prompts.briefing import Briefing, Outline, whole_or_top
from taxograft.prompts.editing import Placement, Placements, placements
from taxograft.prompts.replies import concept_named, read_reply
from taxograft.taxonomy.labels import exact_key
from taxograft.validators.family_judge import TOKENS_A_NAME, in_calls, share
from taxograft.validators.protocol import Choice, Ranking

_TREE_TOKENS = 20_000
_NEAREST = 5


class Chooser:
    def __init__(self, model: LanguageModel, briefing: Briefing, index: Callable[[], ConceptIndex]) -> None:
        self._model = model
        self._briefing = briefing
        self._taxonomy = briefing.seed
        self._index = cache(index)
        self._view = cache(self._outline_below)

    def rank(self, terms: Sequence[str], notes: Mapping[str, str]) -> list[Ranking]:
        """`notes` say more of some terms, such as their definitions."""
        return never_failing_from_cache(
            lambda some: self._descend(some, notes), terms, lambda found: found.error
        )

    def _descend(self, terms: Sequence[str], notes: Mapping[str, str]) -> list[Ranking]:
        nearest = dict(zip(terms, self._index().nearest(terms, _NEAREST), strict=True))
        neighbours = {term: [near.id for near in nearest[term]] for term in terms}
        found: dict[str, Ranking] = {}
        opened: dict[str, set[str | None]] = {term: {None} for term in terms}
        waiting: dict[str | None, list[str]] = {None: list(terms)}
        while waiting:
            calls = [(top, some) for top, group in waiting.items() for some in in_calls(group, self._model)]
            prompts = [
                placements(
                    self._tree(top), [self._entry(top, term, notes, neighbours[term]) for term in some]
                )
                for top, some in calls
            ]
            room = 2 * TOKENS_A_NAME * (max(len(some) for _, some in calls) + 1)
            waiting = defaultdict(list)
            for (top, some), reply in zip(calls, self._model.chat(prompts, max_tokens=room), strict=True):
                answer = read_reply(reply, Placements)
                by_term = {exact_key(one.term): one for one in (answer.placements if answer else ())}
                for term in some:
                    ranking = found[term] = self._ranking(
                        by_term.get(exact_key(term)), reply, neighbours[term]
                    )
                    chosen = ranking.parents[0].parent if ranking.fits and not ranking.error else None
                    if chosen in self._view(top).cut - opened[term] and not ranking.same_as:
                        opened[term].add(chosen)
                        waiting[chosen].append(term)
        return [found[term] for term in terms]

    def _ranking(self, placement: Placement | None, reply: Reply, neighbours: list[str]) -> Ranking:
        if placement is None:
            return Ranking(error=reply.error or f"the reply does not place it: {reply.text[:60]!r}")
        taxonomy, fits = self._taxonomy, placement.answer != "none"
        concept = concept_named(taxonomy, placement.concept or "", neighbours[0]) if fits else None
        if fits and concept is None:
            return Ranking(error=f"the reply names no concept of the taxonomy: {placement.concept!r:.80}")
        same_as = concept if placement.answer == "same" else None
        first = (taxonomy.main_parent(same_as) or same_as) if same_as else concept
        others = (concept_named(taxonomy, path, neighbours[0]) for path in placement.other_parents)
        best, *rest = list(dict.fromkeys(filter(None, (first, *others)))) or neighbours[:1]
        sure = share(placement.confidence)
        parents = [Choice(best, sure if fits else 1 - sure), *(Choice(id, None) for id in rest)]
        return Ranking(
            parents, neighbours, fits, same_as=same_as, reason=" ".join(placement.reason.split())[:300]
        )

    def _entry(self, top: str | None, term: str, notes: Mapping[str, str], neighbours: list[str]) -> str:
        entry = f"{term}\n   note: {notes[term]}" if notes.get(term) else term
        if self._view(top).whole and top is None:
            return entry
        return f"{entry}\n   nearest existing: {'; '.join(self._taxonomy.path_text(id) for id in neighbours)}"

    def _tree(self, top: str | None) -> str:
        title = f"The branch {self._taxonomy.path_text(top)}" if top else "The taxonomy"
        return f"{title}:\n{self._view(top).text}{self._briefing.wishes}"

    def _outline_below(self, top: str | None) -> Outline:
        tops = [top] if top else self._taxonomy.roots()
        tokens = min(_TREE_TOKENS, self._model.window // 3), min(_TREE_TOKENS, self._model.window) // 5
        return whole_or_top(self._taxonomy, tops, *tokens)
