"""What can be measured of a name under a parent. The ranker and the placer weigh these, each by its name."""

from collections.abc import Callable, Iterable, Sequence
from math import log, log1p
from statistics import fmean

from rapidfuzz import fuzz

from taxograft.models.protocol import ScoringModel
from taxograft.prompts import probes
from taxograft.taxonomy.labels import stems
from taxograft.validators.pairing import Pairing
from taxograft.validators.weights import Signals

# Above this cosine, more similarity speaks for a repeat and no longer for a good fit.
_CLOSE = 0.8
_ALIKE = 0.7
_LOWEST_LOGPROB = -25.0
_MOST_LIFT = 15.0
# Words that make a likely name out of any parent's, and seldom a real subcategory.
_VAGUE_WORDS = frozenset(
    {"standard", "classic", "regular", "basic", "traditional", "general", "normal", "simple", "common", "new"}
    | {"small", "medium", "large", "big", "mini", "compact", "soft", "round", "square", "flat", "modern"}
    | {"premium", "special", "specialty", "advanced", "budget", "custom", "other", "type", "miscellaneous"}
)
_QUALITIES = frozenset(
    {"black", "blue", "brown", "dark", "golden", "green", "light", "pink", "red", "white", "yellow", "plain"}
    | {
        "sweet",
        "sour",
        "fresh",
        "raw",
        "ripe",
        "whole",
        "natural",
        "organic",
        "local",
        "homemade",
        "domestic",
    }
    | {"long", "short", "high", "low", "early", "late", "young", "old", "luxury", "portable", "international"}
)

SIGNALS: dict[str, Callable[[Pairing], float]] = {
    # The parent's place
    "leaf": lambda p: not p.family.children,
    "root": lambda p: p.above is None,
    "children": lambda p: min(4.0, len(p.family.children) ** 0.5),
    "log_children": lambda p: log1p(len(p.family.children)),
    # Embeddings
    "parent_cosine": lambda p: p.cosine,
    "parent_too_close": lambda p: max(0.0, p.cosine - _CLOSE),
    "grandparent_cosine": lambda p: float(p.above.vector @ p.vector) if p.above else p.cosine,
    "closest_child": lambda p: p.child_cosines[0],
    "closest_children": lambda p: fmean(p.child_cosines[:3]),
    "mean_child": lambda p: fmean(p.child_cosines),
    "child_too_close": lambda p: max(0.0, p.child_cosines[0] - _CLOSE) if p.family.children else 0,
    "parent_cosine_over_childrens": lambda p: (
        p.cosine - (p.family.child_vectors @ p.family.vector).mean() if p.family.children else 0
    ),
    "elsewhere_cosine": lambda p: p.elsewhere,
    "elsewhere_too_close": lambda p: max(0.0, p.elsewhere - _CLOSE),
    "elsewhere_closer": lambda p: max(0.0, p.elsewhere - max(p.cosine, p.child_cosines[0])),
    "rival_fits_better": lambda p: max(0.0, p.lead_of(p.rival)),
    "rival_fits_worse": lambda p: max(0.0, -p.lead_of(p.rival)),
    "rival_is_child": lambda p: bool(p.rival and p.rival.children and p.rival.label in p.family.child_labels),
    "grandparent_fit": lambda p: p.lead_of(p.above),
    "parents_votes": lambda p: p.votes([p.candidate.parent]),
    "childrens_votes": lambda p: p.votes(p.family.children),
    # Words
    "words": lambda p: min(5, len(p.name)),
    "one_word": lambda p: len(p.name) == 1,
    "parents_words": lambda p: min(5, len(p.parent)),
    "log_parents_words": lambda p: log(len(p.parent)),
    "parents_head": lambda p: p.name[-1] == p.parent[-1],
    "head_in_parent": lambda p: p.name[-1] in p.parent,
    "holds_parent": lambda p: set(p.parent) <= set(p.name),
    "holds_long_parent": lambda p: (set(p.parent) <= set(p.name)) * (len(p.parent) - 1),
    "adds_to_parent": lambda p: set(p.parent) < set(p.name),
    "within_parent": lambda p: not p.new_words,
    "ends_with_parent": lambda p: p.name[-len(p.parent) :] == p.parent,
    "compound_of_parent": lambda p: "".join(p.name).endswith("".join(p.parent)),
    "starts_with_parent": lambda p: p.name[: len(p.parent)] == p.parent,
    "share_of_parent": lambda p: len(set(p.name) & set(p.parent)) / len(set(p.parent)),
    "new_words": lambda p: min(4, len(p.new_words)),
    "vague": lambda p: not _VAGUE_WORDS.isdisjoint(p.new_words),
    "only_a_quality": lambda p: p.new_words <= _QUALITIES,
    "uncles_head": lambda p: any(
        w[-1] == p.name[-1] != p.parent[-1] for w in (p.above.words if p.above else ())
    ),
    "repeats_path": lambda p: any(p.new_words.intersection(stems(label)) for label in p.path[:-1]),
    "spelt_like_kin": lambda p: (
        max(fuzz.ratio(p.label.lower(), kin.lower()) for kin in p.family.labels) / 100
    ),
    "odd_plural": lambda p: abs(p.label.endswith("s") - fmean(kin.endswith("s") for kin in p.family.labels)),
    "plural_parent": lambda p: p.family.label.endswith("s"),
    "odd_length": lambda p: min(3, abs(len(p.name) - fmean(map(len, p.family.words or [p.parent])))),
    "adds_to_child": lambda p: any(set(child) < set(p.name) for child in p.family.words),
    "within_child": lambda p: any(set(p.name) < set(child) for child in p.family.words),
    "childrens_head": lambda p: p.same_heads / max(1, len(p.family.words)),
    "childrens_head_if_many": lambda p: p.same_heads / (len(p.family.words) + 1),
    "childs_start": lambda p: any(child[0] == p.name[0] for child in p.family.words),
    "childs_modifier": lambda p: any(
        p.new_words.intersection(child) - {p.name[-1]} for child in p.family.words
    ),
}


def measure(pairing: Pairing, names: Iterable[str]) -> Signals:
    """Those of these signals that need no language model."""
    return {name: float(SIGNALS[name](pairing)) for name in names if name in SIGNALS}


def among(pool: Sequence[Pairing], pairing: Pairing) -> Signals:
    """A list offers one concept in several wordings, of which the likeliest is wanted."""
    others = [(float(p.vector @ pairing.vector), p) for p in pool if p is not pairing]
    better = [
        (cosine, p) for cosine, p in others if p.candidate.pool["listed"] > pairing.candidate.pool["listed"]
    ]
    closest = max((cosine for cosine, _ in better), default=0.0)
    return {
        "closest_better": closest,
        "better_too_close": max(0.0, closest - _ALIKE),
        "adds_to_better": any(set(p.name) < set(pairing.name) for _, p in better),
        "within_better": any(set(p.name) >= set(pairing.name) for _, p in better),
        "better_ones_modifier": any(
            p.new_words & (pairing.new_words - {pairing.name[-1]}) for _, p in better
        ),
        "pool_cosine": fmean([cosine for cosine, _ in others] or [pairing.cosine]),
    }


def model_signals(model: ScoringModel, pairings: Sequence[Pairing]) -> list[Signals]:
    """How readily the model names each candidate as a kind of its parent.

    A name from outside the model may be rare, so it is also asked how much the parent raises it.
    """
    kinds = model.score([probes.as_kind(pairing.path, pairing.label) for pairing in pairings])
    commonness = model.score([probes.alone(pairing.label) for pairing in pairings])
    return [
        {"kind": max(_LOWEST_LOGPROB, kind), "kind_lift": max(-_MOST_LIFT, min(_MOST_LIFT, kind - alone))}
        for kind, alone in zip(kinds, commonness, strict=True)
    ]
