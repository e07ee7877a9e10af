"""Place terms that may belong nowhere, as most of a document's do.

The placer takes for granted that a term has a parent, and so finds the concept that is most related. This
asks of each concept on its shortlist, apart from the others, whether the owner would add the term there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import log_softmax, softmax

from taxograft.models.adapters import adapter_for
from taxograft.models.protocol import LanguageModel, ScoringModel
from taxograft.prompts.context import context_of
from taxograft.prompts.extraction import as_kind_of
from taxograft.prompts.families import as_member, family_text
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable
from taxograft.taxonomy.language import primary_language
from taxograft.taxonomy.style import Style
from taxograft.validators.pairing import Pairing
from taxograft.validators.placer import Placer, Shortlist, familiarity
from taxograft.validators.protocol import Choice, Ranking, kept
from taxograft.validators.signals import measure
from taxograft.validators.weights import Signals, probabilities

_ASKED = 5
_UNASKED = 0.5
_WORTH_A_FAMILY = 0.08
_LOWEST_KIND, _LIKELY_KIND = -15.0, -5.0
_LOWEST_MEMBER, _LIKELY_MEMBER = -22.0, -8.0
_LOWEST_SHARE = -8.0
_WORDING = (
    *("leaf", "parent_cosine", "mean_child", "closest_child", "childrens_head_if_many"),
    *("adds_to_child", "within_child", "within_parent", "ends_with_parent"),
)


@dataclass
class Option:
    pairing: Pairing
    signals: Signals
    chance: float = 0.0


class KindPlacer:
    """Each step is dearer than the one before it, and takes only what that has left in the running."""

    def __init__(self, placer: Placer, model: LanguageModel, grown: Taxonomy, style: Style) -> None:
        """`grown` is the placer's taxonomy with the additions so far."""
        self._placer = placer
        self._model = model
        self._grown = grown
        self._style = style

    def rank(self, terms: Sequence[str], heads: Sequence[Sequence[str]]) -> list[Ranking]:
        """`heads` has, for each term, the additions that may be its parent too."""
        options = self.options(terms, heads)
        if isinstance(self._model, ScoringModel):
            self.weigh("kind", self.ask_kinds(self._model, options))
            if adapter_for(self._model.name):
                self.weigh("member", self.ask_families(self._model, options))
        else:
            for own in options:
                for option, share in zip(own, softmax([o.signals["shortlist"] for o in own]), strict=True):
                    option.chance = _UNASKED * float(share)
        return [_ranking(own) for own in options]

    def options(self, terms: Sequence[str], heads: Sequence[Sequence[str]]) -> list[list[Option]]:
        def shortlist(pairings: list[Pairing], additions: Sequence[str]) -> Shortlist:
            more = [self._placer.parents.under(self._grown, id, pairings[0]) for id in additions]
            return self._placer.shortlist([*pairings, *more])[:_ASKED]

        return [
            [Option(p, measure(p, _WORDING) | {"shortlist": row["shortlist"]}) for p, row in shortlist(*both)]
            for both in zip(self._placer.parents.of_terms(terms), heads, strict=True)
        ]

    def ask_kinds(self, model: ScoringModel, options: Sequence[list[Option]]) -> list[Option]:
        """How likely each parent is after "TERM is a kind of". Returns the options that were asked about."""
        least = self._placer.fitted["least_familiarity"]
        asked = [own for own in options if familiarity(own[0].pairing) >= least]
        pairs = [
            as_kind_of(o.pairing.label, self._in_prose(o.pairing.family.label)) for own in asked for o in own
        ]
        scores = iter(model.score(pairs))
        for own in asked:
            kinds = [max(_LOWEST_KIND, next(scores)) for _ in own]
            shares = log_softmax([kind + o.signals["shortlist"] for kind, o in zip(kinds, own, strict=True)])
            for option, kind, share in zip(own, kinds, shares.clip(_LOWEST_SHARE).tolist(), strict=True):
                option.signals |= {
                    "kind": kind,
                    "kind_if_likely": max(_LIKELY_KIND, kind),
                    "kind_share": share,
                }
        return [option for own in asked for option in own]

    def ask_families(self, model: ScoringModel, options: Sequence[list[Option]]) -> list[Option]:
        """How likely the term is as the family's next member: a passing phrase or a grandchild is not."""
        asked = [option for own in options for option in own if option.chance > _WORTH_A_FAMILY]
        pairs = [self._as_next_member(option.pairing) for option in asked]
        for option, score in zip(asked, model.score(pairs, adapter_for(model.name)), strict=True):
            member = max(_LOWEST_MEMBER, score)
            option.signals |= {
                "member": member,
                "member_if_likely": max(_LIKELY_MEMBER, member),
                "member_for_length": member / model.count_tokens(f" {option.pairing.label}") ** 0.5,
            }
        return asked

    def weigh(self, head: str, options: Sequence[Option]) -> None:
        chances = probabilities(self._placer.fitted[head], [option.signals for option in options])
        for option, chance in zip(options, chances, strict=True):
            option.chance = chance

    def _in_prose(self, label: str) -> str:
        """After "a kind of" a model writes "power tool", and never "Power Tools"."""
        # Imported here, since the word lists take seconds to load.
        from taxograft.text.variants import in_singular

        if primary_language(self._grown.language) != "en":
            return label
        words = readable(label).replace("&", "and").split()
        return in_singular(" ".join(word.lower() if word.istitle() else word for word in words), "en")

    def _as_next_member(self, pairing: Pairing) -> tuple[str, str]:
        from taxograft.text.tagging import are_plural, plural

        parent, seed = pairing.candidate.parent, self._placer.taxonomy
        context = context_of(seed if parent in seed else self._grown, parent)
        name = plural(pairing.label) if are_plural(context.children or context.siblings) else pairing.label
        return family_text(context), as_member(
            self._style.apply(name, self._style.case(), keep_capitals=True)
        )


def _ranking(options: Sequence[Option]) -> Ranking:
    ranked = sorted(options, key=lambda option: -option.chance)
    choices = [Choice(o.pairing.candidate.parent, o.chance, kept(o.signals)) for o in ranked]
    return Ranking(choices, [near.id for near in options[0].pairing.neighbours])
