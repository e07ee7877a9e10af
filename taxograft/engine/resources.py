"""What the builder of a graph gives its nodes: models, and the limits of what a caller may ask for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from langgraph.config import get_stream_writer

from taxograft import formats
from taxograft.engine.access import Access
from taxograft.errors import InputError
from taxograft.models.cast import Models
from taxograft.models.embeddings import embedder_for
from taxograft.models.index import embedded_once
from taxograft.models.loading import ModelLike, model_name
from taxograft.models.protocol import Embedder
from taxograft.models.spread import Cluster, SpreadEmbedder
from taxograft.settings import DEFAULT_MODEL, PLACEMENT_EMBEDDER, ProposalSettings, RunSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import guess_language, language_name
from taxograft.validators.choosing import Validation
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.store import Store

Listener = Callable[[dict[str, Any]], None]
"""Hears a run's progress events."""
_EMBEDDED_TOGETHER = 4096


@dataclass(frozen=True)
class Given:
    """The taxonomy of a graph's input."""

    taxonomy: Taxonomy
    source: formats.Source | None

    @property
    def owner(self) -> Path | str:
        """What its workspace belongs to."""
        return self.source.path if self.source else self.taxonomy.fingerprint()

    @property
    def abilities(self) -> dict[str, bool]:
        """Whether its file could take a new synonym, and one label in two places."""
        if self.source:
            return {
                "holds_synonyms": self.source.holds_synonyms,
                "holds_homonyms": not self.source.label_is_identity,
            }
        return {
            "holds_synonyms": any(concept.synonyms for concept in self.taxonomy),
            "holds_homonyms": any(concept.id != concept.label for concept in self.taxonomy),
        }


@dataclass(frozen=True, eq=False)
class Resources:
    model: ModelLike | None = None
    """Replaces the model that the settings name."""
    judge: ModelLike | None = None
    embedder: Embedder | None = None
    access: Access | None = None
    """None for a caller who is trusted with all that the process can reach."""
    listener: Listener | None = None
    find_workspace: Callable[[Path | str, str | None], Path | str] = lambda owner, named: (
        named or cached_workspace(owner)
    )
    sessions: dict[str, Any] = field(default_factory=dict, init=False)
    """The working memory of each invocation that is under way."""

    @classmethod
    def among(cls, options: dict[str, Any]) -> tuple["Resources", dict[str, Any]]:
        """Part the keywords of a Python function into objects and settings."""
        settings = dict(options)
        embedder = None if isinstance(settings.get("embedder"), str) else settings.pop("embedder", None)
        model, judge, listener = (settings.pop(name, None) for name in ("model", "judge_model", "listener"))
        return cls(model, judge, embedder, listener=listener), settings

    def report(self, event: str, **details: Any) -> None:
        """To the listener, or else on the graph's "custom" stream."""
        if self.listener:
            self.listener({"event": event, **details})
        else:
            # Outside a graph there is no stream.
            with suppress(RuntimeError, KeyError):
                get_stream_writer()({"event": event, **details})

    def say(self, message: str) -> None:
        self.report("status", message=message)

    def tell(self, message: str) -> None:
        """What the user should not miss."""
        self.report("notice", message=message)

    def permitted(self, given: Any) -> dict[str, Any]:
        """A caller's settings within the host's limits, naming the models that will really be used."""
        if isinstance(given, RunSettings):
            given = given.model_dump(exclude_unset=True)
        if not isinstance(given or {}, dict):
            raise InputError('"settings" must be an object, such as {"k": 3}.')
        settings = {name: value for name, value in (given or {}).items() if value is not None}
        if self.model is not None:
            settings["model"] = model_name(self.model)
        if self.judge is not None:
            settings["judge_model"] = model_name(self.judge)
        if self.embedder is not None:
            settings["embedder"] = self.embedder.name
        if self.access:
            own = self.access.own_settings
            asked = {name: value for name, value in settings.items() if value != own.get(name)}
            for name, built_in in (
                ("model", self.model),
                ("judge_model", self.judge),
                ("embedder", self.embedder),
            ):
                if built_in is None:
                    self.access.check_model(asked.get(name))
            if "ray" in asked:
                raise InputError('The host does not allow "ray". Leave it out.')
            if "model" not in settings:
                settings["model"] = next(iter(self.access.models), DEFAULT_MODEL)
        if "workspace" in settings:
            settings["workspace"] = str(
                (self.access.workspace if self.access else Path)(settings["workspace"]).resolve()
            )
        return settings

    def path(self, given: Path | str) -> Path:
        return self.access.path(given) if self.access else Path(given)

    def read(self, given: Any, settings: RunSettings) -> Given:
        """The taxonomy of a path or of inline data."""
        if isinstance(given, Path) or (isinstance(given, str) and "\n" not in given and " > " not in given):
            given = formats.read(
                self.path(given),
                language=settings.language,
                columns=settings.columns,
                encoding=settings.encoding,
            )
        source = given if isinstance(given, formats.Source) else None
        if source or isinstance(given, Taxonomy):
            taxonomy = (source.taxonomy if source else given).copy()
        elif isinstance(given, dict) and given.keys() == {"language", "concepts", "edges", "deprecated"}:
            taxonomy = Taxonomy.from_json(given)
        elif given is None:
            raise InputError('Give "taxonomy": the path of a file, or the taxonomy itself.')
        else:
            taxonomy = formats.from_inline(given)
        taxonomy.language = settings.language or taxonomy.language or guess_language(taxonomy)
        return Given(taxonomy, source)

    def store(self, owner: Path | str, settings: RunSettings) -> Store:
        return Store(self.find_workspace(owner, settings.workspace))

    def models(self, settings: ProposalSettings) -> Models:
        return Models(self.model or settings.model, self.judge or settings.judge_model, settings, self.tell)

    def embedder_for(self, settings: RunSettings, language: str | None) -> Embedder:
        return self.embedder or embedder_for(settings.embedder, language)

    def embed_ahead(self, settings: RunSettings, language: str | None, texts: Sequence[str]) -> None:
        """Fill the cache with the embeddings of many texts, on the cluster if there is one."""
        embedder, step = self.embedder_for(settings, language), _EMBEDDED_TOGETHER
        if settings.ray:
            embedder, step = SpreadEmbedder(embedder, Cluster(settings.ray, settings.ray_workers)), 8 * step
        for start in range(0, len(texts), step):
            self.say(f"Embedding the items, {start:,} of {len(texts):,}")
            embedded_once(embedder, texts[start : start + step], batch=step)

    def placement_embedder(self, settings: RunSettings, language: str | None) -> Embedder:
        english = None if language_name(language) else PLACEMENT_EMBEDDER
        return self.embedder or embedder_for(settings.embedder or english, language)

    def validation(self, taxonomy: Taxonomy, settings: ProposalSettings, **more: Any) -> Validation:
        """`more` are further fields of `Validation`."""
        more.setdefault("models", self.models(settings))
        embedder = self.embedder_for(settings, taxonomy.language)
        return Validation(taxonomy, settings, embedder=embedder, say=self.say, tell=self.tell, **more)
