"""The language models of one run, each built once, and what they have used."""

from collections.abc import Callable
from dataclasses import astuple
from functools import cached_property

from taxograft.errors import InputError
from taxograft.models.loading import ModelLike, language_model, runs_in_process
from taxograft.models.protocol import LanguageModel, Usage
from taxograft.models.spread import Cluster
from taxograft.settings import RunSettings


class Models:
    def __init__(
        self,
        generator: ModelLike,
        judge: ModelLike | None,
        settings: RunSettings,
        tell: Callable[[str], None],
    ) -> None:
        self.generator_is_served = not runs_in_process(generator)
        self.has_own_judge = judge is not None and judge != generator
        self._given = generator, judge
        self._settings = settings
        self._tell = tell
        self._used_before: list[tuple[Usage, tuple[int, ...]]] = []

    @cached_property
    def generator(self) -> LanguageModel:
        settings = self._settings
        if settings.ray and self.generator_is_served:
            raise InputError("--ray spreads an hf: model. For a server, raise --concurrency instead.")
        return self._built(
            self._given[0], Cluster(settings.ray, settings.ray_workers) if settings.ray else None
        )

    @cached_property
    def judge(self) -> LanguageModel:
        return (
            self._built(self._given[1])
            if self._given[1] is not None and self.has_own_judge
            else self.generator
        )

    @property
    def can_judge(self) -> bool:
        """Whether the user named a judge, or a served model, which may be one."""
        return self._given[1] is not None or self.generator_is_served

    @property
    def usage(self) -> Usage:
        """Since this run built them; a model in this process outlives its runs."""
        spent = (
            [now - then for now, then in zip(astuple(usage), before, strict=True)]
            for usage, before in self._used_before
        )
        return Usage(*map(sum, zip(*spent, strict=True)))

    def _built(self, given: ModelLike, cluster: Cluster | None = None) -> LanguageModel:
        model = language_model(given, concurrency=self._settings.concurrency, cluster=cluster)
        self._used_before.append((model.usage, astuple(model.usage)))
        if model.notice:
            self._tell(model.notice)
        return model
