"""What an eval measures: the expansion graph, with the caller's models and settings."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from taxograft.api.results import Result
from taxograft.api.running import Job
from taxograft.engine.resources import Resources
from taxograft.evals.benchmarks import benchmark_file
from taxograft.graph.expand import expand
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.validators.choosing import Validation

TaxonomyLike = Taxonomy | Path | str
"""A taxonomy, its file, or the name of a public benchmark."""


@dataclass(frozen=True)
class System:
    resources: Resources
    given: dict[str, Any]
    """Only what the caller set, so that a preset can fill in the rest."""

    @classmethod
    def of(cls, **options: Any) -> "System":
        """From the keywords of `taxograft.expand`."""
        return cls(*Resources.among(options)).but()

    @property
    def settings(self) -> ExpandSettings:
        return ExpandSettings.parse(self.resources.permitted(self.given))

    def but(self, **settings: Any) -> "System":
        ExpandSettings.parse(self.given | settings)
        return replace(self, given=self.given | settings)

    def read(self, taxonomy: TaxonomyLike) -> Taxonomy:
        if isinstance(taxonomy, str):
            taxonomy = benchmark_file(taxonomy)
        return self.resources.read(taxonomy, self.settings).taxonomy

    def expand(self, taxonomy: Taxonomy, workspace: str = "") -> Result:
        """Each run has a workspace of its own, so that no verdict of an older version is measured again.

        What an interrupted eval has generated comes back from the cache of replies.
        """
        with TemporaryDirectory(prefix="taxograft-", ignore_cleanup_errors=True) as own:
            inputs = {
                "taxonomy": taxonomy,
                "settings": {"describe": False} | self.given | {"workspace": workspace or own},
            }
            return Result(**Job(expand, self.resources, inputs).run())

    def validation(self, taxonomy: Taxonomy, scope: Sequence[str] | None = None) -> Validation:
        return self.resources.validation(taxonomy, self.settings, scope=scope)

    def described(self, omit: Set[str] = frozenset()) -> dict[str, Any]:
        """The settings that a report names."""
        names = {"preset", "model", "generator", "context", "validator", "threshold", "k", "judge_model"}
        return self.settings.model_dump(include=names - omit)
