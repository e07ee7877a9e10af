"""Beam search for the next item of several lists at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from taxograft.models.local.token_tree import TokenTree
from taxograft.models.protocol import ListItem, ListPrompt
from taxograft.taxonomy.cleaning import unused_marks
from taxograft.taxonomy.labels import name_key


@dataclass
class _Beam:
    node: int
    tokens: tuple[int, ...]
    logprob: float


@dataclass
class _Search:
    beams: list[_Beam]
    known: set[str]
    unused_marks: list[str]
    """Marks that no known item has. After one comes an explanation, not more of the name."""
    lowest: float
    end: str
    found: dict[str, ListItem] = field(default_factory=dict)

    def finish(self, text: str, logprob: float) -> None:
        """Of several spellings of one name, the likeliest stands."""
        key = name_key(text)
        if key and key not in self.known and (key not in self.found or self.found[key].logprob < logprob):
            self.found[key] = ListItem(text, logprob)

    def best(self, width: int) -> list[ListItem]:
        return sorted(self.found.values(), key=lambda item: -item.logprob)[:width]

    def floor(self, width: int) -> float:
        """A beam only loses probability, so one below the last wanted item can be dropped."""
        best = self.best(width)
        return max(self.lowest, best[-1].logprob) if len(best) == width else self.lowest


def search_lists(
    tree: TokenTree,
    prompts: Sequence[Sequence[int]],
    lists: Sequence[ListPrompt],
    decode: Callable[[Sequence[int]], str],
    *,
    width: int,
    max_tokens: int,
) -> list[list[ListItem]]:
    """Only items that reach their end are returned, so none is cut off."""
    searches = [
        _Search(
            [_Beam(tree.add(prompt), (), 0.0)],
            {name_key(name) for name in one.known},
            unused_marks(one.known),
            one.lowest,
            one.end,
        )
        for prompt, one in zip(prompts, lists, strict=True)
    ]
    for _ in range(max_tokens + 1):
        live = [beam.node for search in searches for beam in search.beams]
        if not live:
            break
        top = tree.next_logprobs(live).topk(2 * width)
        rows = iter(zip(top.values.tolist(), top.indices.tolist(), strict=True))
        for search in searches:
            floor = search.floor(width)
            longer = []
            for beam in search.beams:
                for logprob, token in zip(*next(rows), strict=True):
                    if (total := beam.logprob + logprob) < floor:
                        break
                    item, ended, _rest = decode((*beam.tokens, token)).partition(search.end)
                    if "\n" in item or any(mark in item for mark in search.unused_marks):
                        continue
                    if ended:
                        search.finish(item.strip(), total)
                    else:
                        longer.append(_Beam(beam.node, (*beam.tokens, token), total))
            floor = search.floor(width)
            longer.sort(key=lambda beam: -beam.logprob)
            search.beams = [beam for beam in longer[:width] if beam.logprob >= floor]
            for beam in search.beams:
                beam.node = tree.add(beam.tokens[-1:], beam.node)
    return [search.best(width) for search in searches]
