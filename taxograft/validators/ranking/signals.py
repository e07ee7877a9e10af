"""What can be measured of a candidate's place. Each signal has a name, by which the weights know it."""

from collections.abc import Sequence
from statistics import fmean

from rapidfuzz import fuzz

from taxograft.models.protocol import ScoringModel
from taxograft.prompts import probes
from taxograft.taxonomy.labels import stems
from taxograft.validators.ranking.setting import Setting

Signals = dict[str, float]

# Above this cosine, more similarity speaks for a repeat and no longer for a good fit.
_CLOSE = 0.8
_LOWEST_LOGPROB = -25.0
_MOST_LIFT = 15.0
# Words that make a likely name out of any parent's, and seldom a real subcategory.
_VAGUE_WORDS = frozenset(
    {"standard", "classic", "regular", "basic", "traditional", "general", "normal", "simple", "common", "new"}
    | {"small", "medium", "large", "big", "mini", "compact", "soft", "round", "square", "flat", "modern"}
    | {"premium", "special", "specialty", "advanced", "budget", "custom", "other", "type", "miscellaneous"}
)


def plain_signals(setting: Setting) -> Signals:
    """Those that need no language model."""
    signals = _embedding_signals(setting) | _word_signals(setting)
    signals["children"] = min(4.0, len(setting.family.children) ** 0.5)
    if setting.candidate.logprob is not None:
        signals["listed"] = setting.candidate.logprob
    return signals


def with_leaf_terms(signals: Signals, setting: Setting) -> Signals:
    """Under a leaf each signal has a second weight, since it means something else there."""
    if setting.family.children:
        return signals
    return signals | {"leaf": 1.0} | {f"leaf:{name}": value for name, value in signals.items()}


def model_signals(model: ScoringModel, settings: Sequence[Setting]) -> list[Signals]:
    """How readily the model names each candidate as a kind of its parent.

    A name from outside the model may be rare, so it is also asked how much the parent raises it.
    """
    kinds = model.score([probes.as_kind(setting.path, setting.label) for setting in settings])
    given = list(dict.fromkeys(s.label for s in settings if s.candidate.logprob is None))
    alone = dict(zip(given, model.score([probes.alone(label) for label in given]), strict=True))
    found = []
    for setting, kind in zip(settings, kinds, strict=True):
        found.append({"kind": max(_LOWEST_LOGPROB, kind)})
        if setting.candidate.logprob is None:
            found[-1]["kind_lift"] = max(-_MOST_LIFT, min(_MOST_LIFT, kind - alone[setting.label]))
    return found


def _embedding_signals(setting: Setting) -> Signals:
    vector, family, above, rival = setting.vector, setting.family, setting.above, setting.rival
    parent = float(family.vector @ vector)
    children = (family.child_vectors @ vector).tolist()
    own = {setting.candidate.parent, *family.children}
    elsewhere = next((n.cosine for n in setting.neighbours if n.id not in own), setting.neighbours[-1].cosine)
    fit = family.fit(vector)
    signals = {
        "parent_cosine": parent,
        "parent_too_close": max(0.0, parent - _CLOSE),
        "grandparent_cosine": float(above.vector @ vector) if above else parent,
        "elsewhere_cosine": elsewhere,
        "elsewhere_too_close": max(0.0, elsewhere - _CLOSE),
        "elsewhere_closer": max(0.0, elsewhere - max([parent, *children])),
        "rival_fits_better": max(0.0, rival.fit(vector) - fit) if rival else 0.0,
        "rival_fits_worse": max(0.0, fit - rival.fit(vector)) if rival else 0.0,
        "rival_is_child": float(
            rival is not None and rival.label in family.child_labels and bool(rival.children)
        ),
        "grandparent_fit": above.fit(vector) - fit if above else 0.0,
    }
    if children:
        signals |= {
            "closest_child": max(children),
            "child_too_close": max(0.0, max(children) - _CLOSE),
            "mean_child": fmean(children),
            "parent_cosine_over_childrens": parent - float((family.child_vectors @ family.vector).mean()),
        }
    return signals


def _word_signals(setting: Setting) -> Signals:
    family = setting.family
    name, parent = stems(setting.label) or ("",), stems(family.label) or ("",)
    own, parents = set(name), set(parent)
    children = [words for label in family.child_labels if (words := stems(label))]
    uncles = [w for label in (setting.above.child_labels if setting.above else ()) if (w := stems(label))]
    kin = [*family.child_labels, family.label]
    signals = {
        "parents_head": name[-1] == parent[-1],
        "head_in_parent": name[-1] in parents,
        "adds_to_parent": parents < own,
        "within_parent": own <= parents,
        "ends_with_parent": name[-len(parent) :] == parent,
        "starts_with_parent": name[: len(parent)] == parent,
        "share_of_parent": len(own & parents) / len(parents),
        "new_words": min(4, len(own - parents)),
        "words": min(5, len(name)),
        "vague": not _VAGUE_WORDS.isdisjoint(own - parents),
        "one_word": len(name) == 1,
        "parents_words": min(5, len(parent)),
        "uncles_head": any(uncle[-1] == name[-1] != parent[-1] for uncle in uncles),
        "repeats_path": any(own & set(stems(label)) - parents for label in setting.path[:-1]),
        "spelt_like_kin": max(fuzz.ratio(setting.label.lower(), label.lower()) for label in kin) / 100,
        "odd_plural": abs(setting.label.endswith("s") - fmean(label.endswith("s") for label in kin)),
        "plural_parent": family.label.endswith("s"),
        "odd_length": min(3, abs(len(name) - fmean(map(len, children or [parent])))),
        "adds_to_child": any(set(child) < own for child in children),
        "within_child": any(own < set(child) for child in children),
        "childrens_head": fmean(child[-1] == name[-1] for child in children) if children else 0,
        "childs_modifier": any(own.intersection(child) - parents - {name[-1]} for child in children),
    }
    return {name: float(value) for name, value in signals.items()}
