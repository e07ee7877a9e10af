"""Turn a name and its place into a proposal. Both `place` and `extract --into` file names this way."""

from functools import cached_property
from typing import Any

from taxograft.nodes.placement.placer import Placer, Ranking
from taxograft.nodes.progress import report_status
from taxograft.nodes.waves import Waves
from taxograft.settings import PLACEMENT_EMBEDDER
from taxograft.taxonomy import Evidence, Proposal
from taxograft.taxonomy.duplicates import Duplicates
from taxograft.taxonomy.language import language_name
from taxograft.workspace.decisions import Rejections

FITS_NOWHERE = "fits nowhere"
_NEAREST_SHOWN = 3


class Filing(Waves):
    @cached_property
    def placer(self) -> Placer:
        report_status("Learning how the taxonomy files its concepts")
        settings, language = self.settings, self.taxonomy.language
        if not settings.embedder and not language_name(language):
            settings = settings.model_copy(update={"embedder": PLACEMENT_EMBEDDER})
        embedder = self.toolkit.embedder_for(settings, language)
        return Placer(self.taxonomy, embedder, lambda: self.model, settings.seed)

    def placed(self, label: str, ranking: Ranking, **details: Any) -> Proposal:
        """Under the best parent; dropped, where the name fits nowhere, so that a reviewer may rescue it."""
        parent, chance = ranking.parents[0]
        nearest = self.taxonomy.labels(ranking.neighbours[:_NEAREST_SHOWN])
        proposal = self.proposal(
            parent, self.taxonomy.path_labels(parent), label, chance, nearest=nearest, **details
        )
        if proposal.passed and not ranking.fits:
            proposal.drop(FITS_NOWHERE)
        return proposal

    def proposal(self, parent: str, path: list[str], label: str, score: float, **details: Any) -> Proposal:
        quote = details.pop("quote", ""), details.pop("document", "")
        evidence = Evidence("quote" if quote[0] else "suggestion", self.settings.model, *quote)
        proposal = Proposal(parent, path, label, score, evidence=(evidence,), run_id=self.run_id, **details)
        if self._duplicates.is_deprecated(label):
            proposal.drop("deprecated: the taxonomy has retired this name")
        elif self._rejections.covers(proposal):
            proposal.drop("decided before: a reviewer has turned it down or changed it")
        return proposal

    @cached_property
    def _duplicates(self) -> Duplicates:
        return Duplicates(self.taxonomy, variants=True)

    @cached_property
    def _rejections(self) -> Rejections:
        return Rejections(self.store, self.taxonomy)
