"""ReLTEx's m/δ rule (section 4.3): whether a concept's new children are expanded in turn."""

from statistics import fmean

from taxograft.nodes.expansion import Expansion

DEFAULT_DEPTH = 2
_ROUNDING = 1e-9


def reason_to_stop(expansion: Expansion, concept: str, level: int, scores: list[float]) -> str:
    settings, taxonomy = expansion.settings, expansion.taxonomy
    if not scores:
        return "nothing passed"
    if settings.depth is None and settings.preset == "paper":
        if len(taxonomy.path(concept)) >= expansion.seed_depth:
            return "depth reached"
    elif level >= (settings.depth or DEFAULT_DEPTH):
        return "depth reached"
    if len(scores) < settings.min_accepted:
        return f"too few passed: {len(scores)}, where m is {settings.min_accepted}"
    above = expansion.mean_scores.get(taxonomy.main_parent(concept) or "")
    if above is not None and fmean(scores) < above - settings.max_drop - _ROUNDING:
        return f"confidence fell: from {above:.2f} to {fmean(scores):.2f}, where δ is {settings.max_drop}"
    return ""
