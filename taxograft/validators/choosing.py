"""The validator that the settings name, with its threshold."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import Embedder, LanguageModel, ScoringModel
from taxograft.settings import ProposalSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.masking import Mask
from taxograft.taxonomy.scope import surroundings
from taxograft.validators.calibration import (
    calibration_mask,
    raised_threshold,
    separating_threshold,
    trial_of,
)
from taxograft.validators.judge import Judge
from taxograft.validators.protocol import PassAll, Validator
from taxograft.validators.ranker import Ranker
from taxograft.validators.semantic import Semantic

PAPER_CLASSIFIER_THRESHOLD = 0.90
RANKER_THRESHOLD = 0.75
_CALIBRATION_LEAVES = 60
_LEAVES_FOR_MODEL = 10
# A run on a small part of a large taxonomy embeds only this many concepts beyond it.
_INDEX_MARGIN = 6000


class Validation:
    """Nothing is loaded, trained or indexed before it is needed."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        settings: ProposalSettings,
        model: Callable[[], LanguageModel],
        embedder: Embedder,
        scope: Sequence[str] | None,
        report: Callable[[str], None],
    ) -> None:
        self._taxonomy = taxonomy
        self._settings = settings
        self._model = model
        self._embedder = embedder
        self._scope = scope
        self._report = report

    def settled(self) -> dict[str, Any]:
        """What a run keeps, so that it goes on as it began."""
        if self._settings.validator == "judge":
            self._model()  # A missing judge should fail before anything is generated.
        return {"validator": self._settings.validator, "threshold": self.threshold}

    @cached_property
    def validator(self) -> Validator:
        settings = self._settings
        match settings.validator:
            case "none":
                return PassAll()
            case "judge":
                return Judge(self._model(), settings.guidance)
            case "classifier":
                from taxograft.validators.classifier import Classifier

                # It must not have learnt the leaves that its threshold is calibrated on.
                seen = self._taxonomy if settings.preset == "paper" else self._mask.visible
                return Classifier.for_taxonomy(seen, settings.seed, self._report)
            case "ranker":
                return Ranker(self._taxonomy, self._index(), self._scoring_model())
            case _:
                return Semantic(self._index(), with_context=settings.validator == "semantic-v2")

    @cached_property
    def threshold(self) -> float:
        settings = self._settings
        if settings.threshold is not None:
            return settings.threshold
        if settings.validator in ("none", "judge"):
            return 0.0
        if settings.validator == "classifier" and settings.preset == "paper":
            return PAPER_CLASSIFIER_THRESHOLD
        validator = self.validator
        self._report("Calibrating the threshold")
        if settings.validator == "ranker" and (model := self._scoring_model()):
            mask = calibration_mask(self._taxonomy, settings.seed, _LEAVES_FOR_MODEL)
            return raised_threshold(validator, model, trial_of(mask, settings.seed), RANKER_THRESHOLD)
        return separating_threshold(validator, trial_of(self._mask, settings.seed), fallback=0.5)

    @cached_property
    def _mask(self) -> Mask:
        return calibration_mask(self._taxonomy, self._settings.seed, _CALIBRATION_LEAVES)

    def _scoring_model(self) -> ScoringModel | None:
        model = self._model()
        return model if isinstance(model, ScoringModel) else None

    def _index(self) -> ConceptIndex:
        self._report("Indexing the concepts")
        ids = None if self._scope is None else surroundings(self._taxonomy, self._scope, _INDEX_MARGIN)
        return ConceptIndex(self._embedder, self._taxonomy, ids)
