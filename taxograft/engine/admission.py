"""The exact rules that every proposal meets, whatever its source."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from taxograft.engine.state import Wording
from taxograft.settings import ProposalSettings
from taxograft.taxonomy import Proposal, Reason, Taxonomy, proposal_id
from taxograft.taxonomy.cleaning import clean_label, flaw
from taxograft.taxonomy.duplicates import Duplicates
from taxograft.taxonomy.language import HouseLanguage
from taxograft.taxonomy.style import Style
from taxograft.workspace.decisions import Rejections

_STYLE_EXAMPLES = 40


class Admission:
    def __init__(
        self,
        seed: Taxonomy,
        rejections: Rejections,
        settings: ProposalSettings,
        abilities: Mapping[str, Any],
        judged: bool,
        by_agent: bool = False,
    ) -> None:
        """A believed judge, if one follows, decides on a name's language and on its distant namesakes.

        An agent, which has read the taxonomy, may use a name again if the owner does.
        """
        self._seed = seed
        self._rejections = rejections
        self._holds_synonyms = abilities.get("holds_synonyms")
        self._judged = judged
        like_the_owner = by_agent and len({concept.label for concept in seed}) < len(seed)
        homonyms = (judged or like_the_owner) and abilities["holds_homonyms"]
        self.duplicates = Duplicates(seed, variants=settings.dedup == "taxonomy", homonyms=homonyms)

    def admit(self, taxonomy: Taxonomy, proposal: Proposal, wording: Wording) -> None:
        """Give a suggestion its final label and id, and drop it if a rule forbids it.

        `taxonomy` is the seed with the additions so far.
        """
        siblings = taxonomy.labels(taxonomy.children(proposal.parent_id)[:_STYLE_EXAMPLES])
        examples = [*siblings, proposal.parent]
        if wording in ("reply", "continuation"):
            proposal.label = clean_label(proposal.label, examples)
        if wording not in ("owner", "reference") and (problem := flaw(proposal.label, examples)):
            proposal.drop(Reason.MALFORMED, problem)
        elif wording not in ("owner", "agent"):
            proposal.label = self._styled(proposal, siblings, wording)
        proposal.id = proposal_id(proposal.parent_id, proposal.label)
        if proposal.cause is Reason.MALFORMED:
            return
        if wording == "reply" and not self._judged and self._language.is_foreign(proposal.label):
            proposal.drop(Reason.OTHER_LANGUAGE)
        self.drop_if_taken(taxonomy, proposal)

    def as_synonym(self, proposal: Proposal, concept: str, score: float | None) -> None:
        """Make a repeat a new name of that concept, if the file can hold one and the name is free."""
        if self._holds_synonyms and concept in self._seed and not self._seed.named(proposal.label):
            proposal.verdict, proposal.reason, proposal.duplicate_of = "passed", "", None
            proposal.synonym_of, proposal.score = concept, score

    def drop_if_taken(self, taxonomy: Taxonomy, proposal: Proposal) -> None:
        if proposal.parent_id not in taxonomy:
            proposal.drop(Reason.PARENT_DROPPED)
        elif (
            twin := self.duplicates.twin(taxonomy, proposal.parent_id, proposal.label) or proposal.id
        ) in taxonomy:
            proposal.drop(Reason.DUPLICATE, f"of {taxonomy.label(twin)}", twin)
        elif self.duplicates.is_deprecated(proposal.label):
            proposal.drop(Reason.DEPRECATED, "the taxonomy has retired this name")
        elif self._rejections.covers(proposal):
            proposal.drop(Reason.DECIDED_BEFORE, "a reviewer has turned it down or changed it")

    def _styled(self, proposal: Proposal, siblings: list[str], wording: Wording) -> str:
        label = proposal.label
        if wording == "quote":
            # Imported here, since the word lists take seconds to load.
            from taxograft.text.tagging import in_number_of

            models = siblings or [concept.label for concept in islice(self._seed, _STYLE_EXAMPLES)]
            label = in_number_of(models, label, proposal.evidence[0].text)
        # In a chat's reply or another's house style a capital says nothing; elsewhere it marks a proper name.
        return self.style.apply(
            label, self.style.case(siblings), keep_capitals=wording not in ("reply", "reference")
        )

    @cached_property
    def _language(self) -> HouseLanguage:
        return HouseLanguage(self._seed)

    @cached_property
    def style(self) -> Style:
        return Style((concept.label for concept in self._seed), self._seed.language)
