"""Signals of whether two names mean one concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz

from taxograft.models.concept_index import ConceptIndex, Neighbour
from taxograft.taxonomy.labels import stems
from taxograft.validators.pairing import Pairing
from taxograft.validators.weights import Signals, Weights, probabilities

_SUSPECTS = 3
_ROOT_LETTERS = 5
_NEGATIONS = frozenset({"anti", "no", "non", "not", "without"})
_NUMERALS = frozenset({"ii", "iii", "iv", "vi", "vii", "viii", "ix"})
_LINKING_WORDS = frozenset(
    {"a", "at", "by", "de", "del", "des", "du", "for", "in", "la", "of", "on", "the", "to"}
)


@dataclass(frozen=True)
class Pair:
    name: str
    other: str
    cosine: float
    lead: float = 0.0
    """How much closer `other` is than any third concept."""
    relation: str = "sibling"
    """What `other` would be to the name: parent, leaf (a childless parent), sibling or stranger."""
    path: Sequence[str] = ()


def likeliest_twins(
    index: ConceptIndex, weights: Weights, pairings: Sequence[Pairing]
) -> list[tuple[Neighbour, float]]:
    """For each candidate, the concept that it is likeliest to repeat, and how likely that is."""
    groups = [suspects(pairing) for pairing in pairings]
    chances = iter(sameness(index, weights, [pair for group in groups for _, pair in group]))
    return [max(((near, next(chances)) for near, _ in group), key=lambda twin: twin[1]) for group in groups]


def sameness(index: ConceptIndex, weights: Weights, pairs: Sequence[Pair]) -> list[float]:
    chances = probabilities(weights, pair_signals(index, pairs))
    return [0.0 if _surely_differ(pair) else chance for pair, chance in zip(pairs, chances, strict=True)]


def _surely_differ(pair: Pair) -> bool:
    """Embeddings all but ignore numbers, letters and negation, yet Type A is never Type B."""
    own, others = (
        set(stems(pair.name)) - set(stems(pair.other)),
        set(stems(pair.other)) - set(stems(pair.name)),
    )
    return (_has_mark(own) and _has_mark(others)) or not _NEGATIONS.isdisjoint(own | others)


def one_holds_the_other(pair: Pair) -> bool:
    """Path aside, one name has all the words of the other, and so is the same concept or a level below.

    Under Tea: Matcha and Matcha Tea, or Mint Tea and Moroccan Mint Tea.
    """
    implied = {word for label in pair.path for word in stems(label)}
    shorter, longer = sorted((set(_content(name)) - implied for name in (pair.name, pair.other)), key=len)
    return bool(shorter) and shorter <= longer and _NEGATIONS.isdisjoint(longer - shorter)


def suspects(pairing: Pairing) -> list[tuple[Neighbour, Pair]]:
    """The concepts that the candidate is likeliest to repeat."""
    relations = dict.fromkeys(pairing.family.children, "sibling")
    relations[pairing.candidate.parent] = "parent" if pairing.family.children else "leaf"
    kin = [near for near in pairing.neighbours[_SUSPECTS:] if near.id in relations]
    pairs = []
    for near in (*pairing.neighbours[:_SUSPECTS], *kin[:1]):
        third = next((other.cosine for other in pairing.neighbours if other.id != near.id), near.cosine)
        relation = relations.get(near.id, "stranger")
        pairs.append(
            (near, Pair(pairing.label, near.name, near.cosine, near.cosine - third, relation, pairing.path))
        )
    return pairs


def pair_signals(index: ConceptIndex, pairs: Sequence[Pair]) -> list[Signals]:
    rests = [(_rest(pair.name, pair.other), _rest(pair.other, pair.name)) for pair in pairs]
    differing = sorted({text for both in rests if all(both) for text in both})
    vectors = dict(zip(differing, index.vectors(differing), strict=True))
    return [
        _signals(pair, own, others, float(vectors[own] @ vectors[others]) if own and others else 0.0)
        for pair, (own, others) in zip(pairs, rests, strict=True)
    ]


def _signals(pair: Pair, own: str, others: str, rest_cosine: float) -> Signals:
    """`own` and `others` are the words that only one of the names has."""
    name, other = _content(pair.name), _content(pair.other)
    roots, other_roots = _roots(pair.name), _roots(pair.other)
    shared = len(roots & other_roots)
    swapped = bool(own and others and shared)
    implied = {root for label in pair.path for root in _roots(label)}
    signals: Signals = {
        "cosine": pair.cosine,
        "very_close": max(0.0, pair.cosine - 0.75),
        # With no siblings about, any good child is nearest to its parent by far.
        "lead": 0.0 if pair.relation == "leaf" else max(0.0, pair.lead),
        "lag": max(0.0, -pair.lead),
        "parent": pair.relation == "parent",
        "leaf": pair.relation == "leaf",
        "compound": any(a != b and a.endswith(b) for a in name[-1:] for b in other[-1:]),
        "stranger": pair.relation == "stranger",
        "same_roots": not own and not others,
        "same_words": set(name) == set(other),
        "adds_words": bool(own) and not others,
        "adds_words_to_parent": bool(own) and not others and pair.relation in ("parent", "leaf"),
        "drops_words": bool(others) and not own,
        "differs_by_implied_words": roots != other_roots and (roots ^ other_roots) <= implied,
        "swaps_words": swapped,
        "swapped_cosine": rest_cosine if swapped else 0.0,
        "nothing_shared": not shared,
        "unshared_cosine": 0.0 if shared else pair.cosine,
        "shared_share": shared / max(1, len(roots | other_roots)),
        "shares_more_than_path": bool(roots & other_roots - implied),
        "same_head": name[-1:] == other[-1:],
        "same_start": name[:1] == other[:1],
        "spelling": fuzz.token_sort_ratio(" ".join(name), " ".join(other)) / 100,
        "rest_spelling": fuzz.ratio(own, others) / 100 if own and others else 0.0,
        "initials": _abbreviates(name, other) or _abbreviates(other, name),
    }
    return signals


@lru_cache(maxsize=1 << 14)
def _content(label: str) -> tuple[str, ...]:
    return tuple(word for word in stems(label) if word not in _LINKING_WORDS) or stems(label)


@lru_cache(maxsize=1 << 14)
def _roots(label: str) -> frozenset[str]:
    return frozenset(word[:_ROOT_LETTERS] for word in _content(label))


def _rest(label: str, other: str) -> str:
    taken = _roots(other)
    return " ".join(word for word in _content(label) if word[:_ROOT_LETTERS] not in taken)


def _abbreviates(short: Sequence[str], long: Sequence[str]) -> bool:
    initials = "".join(word[0] for word in long)
    return 0 < len(short) < len(long) and len(short[0]) > 1 and initials.startswith(short[0])


def _has_mark(words: set[str]) -> bool:
    return any(len(word) == 1 or word in _NUMERALS or any(map(str.isdigit, word)) for word in words)
