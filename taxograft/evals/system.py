"""What an eval measures: the expansion graph, with the caller's models and settings."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from taxograft.api.expanding import expand
from taxograft.api.running import Listener, Result
from taxograft.evals.benchmarks import benchmark_file
from taxograft.models.loading import ModelLike
from taxograft.models.protocol import Embedder
from taxograft.nodes.toolkit import Toolkit
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.validators.choosing import Checker

TaxonomyLike = Taxonomy | Path | str
"""A taxonomy, its file, or the name of a public benchmark."""


@dataclass(frozen=True)
class System:
    toolkit: Toolkit
    given: dict[str, Any]
    """Only what the caller set, so that a preset can fill in the rest."""
    listener: Listener | None = None

    @classmethod
    def of(
        cls,
        *,
        model: ModelLike | None = None,
        judge_model: ModelLike | None = None,
        embedder: Embedder | str | None = None,
        listener: Listener | None = None,
        **settings: Any,
    ) -> "System":
        """From the keywords of `taxograft.expand`."""
        if isinstance(embedder, str):
            settings["embedder"], embedder = embedder, None
        ExpandSettings.parse(settings)
        return cls(Toolkit(model, judge_model, embedder), settings, listener)

    @property
    def settings(self) -> ExpandSettings:
        return ExpandSettings.parse(self.toolkit.admit(self.given))

    def but(self, **settings: Any) -> "System":
        ExpandSettings.parse(self.given | settings)
        return replace(self, given=self.given | settings)

    def read(self, taxonomy: TaxonomyLike) -> Taxonomy:
        if isinstance(taxonomy, str):
            taxonomy = benchmark_file(taxonomy)
        return self.toolkit.taxonomy(taxonomy, self.settings)[0]

    def expand(self, taxonomy: Taxonomy) -> Result:
        """Each run has a workspace of its own, so that no verdict of an older version is measured again.

        What an interrupted eval has generated comes back from the cache of replies.
        """
        toolkit = self.toolkit
        models: dict[str, Any] = {
            "model": toolkit.model,
            "judge_model": toolkit.judge,
            "embedder": toolkit.embedder or self.given.get("embedder"),
        }
        with TemporaryDirectory(prefix="taxograft-", ignore_cleanup_errors=True) as workspace:
            return expand(taxonomy, listener=self.listener, **self.given | models | {"workspace": workspace})

    def checker(self, taxonomy: Taxonomy, scope: Sequence[str] | None = None) -> Checker:
        return self.toolkit.checker(taxonomy, self.settings, scope, self.say)

    def say(self, message: str) -> None:
        if self.listener:
            self.listener({"event": "status", "message": message})

    def described(self, omit: Set[str] = frozenset()) -> dict[str, Any]:
        """The settings that a report names."""
        names = {"preset", "model", "generator", "context", "validator", "threshold", "k", "judge_model"}
        return self.settings.model_dump(include=names - omit)
