"""The validator that the settings name, with its threshold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from taxograft.models.cast import Models
from taxograft.models.concept_index import ConceptIndex
from taxograft.models.protocol import Embedder, LanguageModel, ScoringModel
from taxograft.models.rescaling import rescaled
from taxograft.prompts.briefing import Briefing
from taxograft.settings import ExpandSettings, ExtractSettings, PlaceSettings, ProposalSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.masking import Mask
from taxograft.taxonomy.scope import surroundings
from taxograft.validators.calibration import (
    calibration_mask,
    separating_threshold,
    trial_of,
)
from taxograft.validators.family_judge import FamilyJudge
from taxograft.validators.judge import Judge
from taxograft.validators.protocol import PassAll, Validator
from taxograft.validators.ranker import Ranker
from taxograft.validators.semantic import Semantic
from taxograft.validators.trust import measure_trust

PAPER_CLASSIFIER_THRESHOLD = 0.90
RANKER_THRESHOLD = 0.75
# Below it, by the judge's own confidence, most of what it keeps is too fine or overlaps.
FAMILY_THRESHOLD = 0.7
_CALIBRATION_LEAVES = 60
# A run on a small part of a large taxonomy embeds only this many concepts beyond it.
_INDEX_MARGIN = 6000


@dataclass(eq=False)
class Validation:
    """Nothing is loaded, trained, indexed or tested before it is needed."""

    taxonomy: Taxonomy
    settings: ProposalSettings
    models: Models
    embedder: Embedder
    say: Callable[[str], None]
    tell: Callable[[str], None]
    scope: Sequence[str] | None = None
    precedents: Callable[[], Sequence[str]] = tuple
    settled: dict[str, Any] = field(default_factory=dict)
    """What an earlier process found, so that a run goes on as it began."""

    def settle(self) -> dict[str, Any]:
        if self.name == "judge":
            self.models.judge  # noqa: B018  A missing judge should fail before anything is generated.
        believed = {"judge_believed": self.believes_judge, "generator_believed": self.believes_generator}
        self.settled = {"validator": self.name, "threshold": self.threshold, **believed}
        return self.settled

    @property
    def name(self) -> str:
        if self.settings.validator != "auto":
            return self.settings.validator if len(self.taxonomy) else "none"
        # In `place` the judge chooses the parent, and is not asked twice.
        judges = not isinstance(self.settings, PlaceSettings) and self.believes_judge
        return "family" if judges else self.settings.unjudged

    @cached_property
    def believes_judge(self) -> bool:
        """Tested under "auto". A user who names the family judge has decided."""
        if self.settled:
            return bool(self.settled["judge_believed"])
        if self.settings.validator == "auto" and self.models.can_judge and len(self.taxonomy):
            return self._proves_good(self.models.judge)
        return self.settings.validator == "family"

    @cached_property
    def believes_generator(self) -> bool:
        if self.settled:
            return bool(self.settled["generator_believed"])
        settings = self.settings
        if isinstance(settings, ExtractSettings):
            return self._believes_reader(settings)
        asks = isinstance(settings, ExpandSettings) and (settings.generator, settings.context) == (
            "list",
            "local",
        )
        if (
            not asks
            or not self.models.generator_is_served
            or self.settings.validator not in ("auto", "family")
        ):
            return False
        return self._proves_good(self.models.generator) if self.models.has_own_judge else self.believes_judge

    def _believes_reader(self, settings: ExtractSettings) -> bool:
        reads = settings.preset == "default" and settings.read in ("auto", "all")
        if not reads or not self.models.generator_is_served:
            return False
        is_judge = settings.validator == "family" or (settings.validator == "auto" and len(self.taxonomy))
        if is_judge and not self.models.has_own_judge:
            return self.believes_judge
        return self._proves_good(self.models.generator)

    def briefing(self, model: LanguageModel) -> Briefing:
        return Briefing(self.taxonomy, model.window, self.settings.guidance, self._precedents)

    @cached_property
    def validator(self) -> Validator:
        settings, models = self.settings, self.models
        match self.name:
            case "none":
                return PassAll()
            case "family":
                return FamilyJudge(models.judge, self.briefing(models.judge), self.index())
            case "judge":
                return Judge(models.judge, settings.guidance)
            case "classifier":
                from taxograft.validators.classifier import Classifier

                # It must not have learnt the leaves that its threshold is calibrated on.
                seen = self.taxonomy if settings.preset == "paper" else self._mask.visible
                return Classifier.for_taxonomy(seen, settings.seed, self.say)
            case "ranker":
                return Ranker(
                    self.taxonomy,
                    self.index(rescaled(self.embedder)),
                    self._scoring_model(),
                    settings.guidance,
                )
            case _:
                return Semantic(self.index(), with_context=self.name == "semantic-v2")

    @cached_property
    def threshold(self) -> float:
        settings = self.settings
        if settings.threshold is not None:
            return settings.threshold
        if self.name in ("none", "judge", "family"):
            return FAMILY_THRESHOLD if self.name == "family" else 0.0
        if self.name == "classifier" and settings.preset == "paper":
            return PAPER_CLASSIFIER_THRESHOLD
        validator = self.validator
        if self.name == "ranker" and self._scoring_model():
            return RANKER_THRESHOLD
        self.say("Calibrating the threshold")
        return separating_threshold(validator, trial_of(self._mask, settings.seed), fallback=0.5)

    def _proves_good(self, model: LanguageModel) -> bool:
        self.say(f"Testing {model.name} as a judge")
        trust = measure_trust(
            model, Briefing(self.taxonomy, model.window, self.settings.guidance), self.settings.seed
        )
        self.tell(trust.summary)
        return trust.believed

    @cached_property
    def _precedents(self) -> Sequence[str]:
        return self.precedents()

    @cached_property
    def _mask(self) -> Mask:
        return calibration_mask(self.taxonomy, self.settings.seed, _CALIBRATION_LEAVES)

    def _scoring_model(self) -> ScoringModel | None:
        model = self.models.generator
        return model if isinstance(model, ScoringModel) else None

    def index(self, embedder: Embedder | None = None) -> ConceptIndex:
        def report(done: int, total: int) -> None:
            self.say(f"Indexing the concepts, {done:,} of {total:,}")

        ids = None if self.scope is None else surroundings(self.taxonomy, self.scope, _INDEX_MARGIN)
        return ConceptIndex(embedder or self.embedder, self.taxonomy, ids, report)
