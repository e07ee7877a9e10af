"""From a model's spec, or a LangChain model, to a language model."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from langchain_core.language_models import BaseChatModel

from taxograft.errors import InputError
from taxograft.models.cached import cached
from taxograft.models.pretrained import weights_identity
from taxograft.models.protocol import LanguageModel, own_identity
from taxograft.models.replay import ReplayModel
from taxograft.models.served.model import ServedModel
from taxograft.models.served.providers import connect
from taxograft.models.spread import Cluster, spread

if TYPE_CHECKING:
    from taxograft.models.local.chat_model import LocalChatModel

ModelLike = str | BaseChatModel | LanguageModel


def language_model(
    model: ModelLike, *, concurrency: int = 4, cluster: Cluster | None = None
) -> LanguageModel:
    """Replies are cached only for a spec, since nothing else is known to be the same model next time.

    A `cluster` takes over the work of a model that would run in this process.
    """
    if isinstance(model, str):
        loaded = from_spec(model, concurrency=concurrency, cluster=cluster)
        if isinstance(loaded, ReplayModel):
            return loaded
        return cached(loaded, loaded.server.address if isinstance(loaded, ServedModel) else "")
    if isinstance(model, BaseChatModel):
        served = ServedModel(model, model_name(model), concurrency)
        if served.server.address:
            served.check()
        return served
    return spread(model, cluster) if cluster else model


def identity_of(model: ModelLike) -> str:
    """What changes whenever the weights do. They are neither loaded nor downloaded."""
    if isinstance(model, str) and runs_in_process(model):
        return f"hf:{weights_identity(parse_spec(model)[1])}"
    if isinstance(model, str | BaseChatModel):
        model = _behind_server(model, 1)
        # A provider tells no more than the name, and would charge for being asked.
        if isinstance(model, ServedModel) and model.server.address and not model.server.hosted:
            model.check()
    return own_identity(model)


def model_name(model: ModelLike) -> str:
    if isinstance(model, str):
        return model
    if isinstance(model, BaseChatModel):
        name = getattr(model, "model", None) or getattr(model, "model_name", None)
        return f"{type(model).__name__}:{name}" if name else type(model).__name__
    return model.name


def runs_in_process(model: ModelLike) -> bool:
    return model.startswith("hf:") if isinstance(model, str) else not isinstance(model, BaseChatModel)


def parse_spec(spec: str) -> tuple[str, str]:
    """The provider and the name."""
    provider, _, name = spec.partition(":")
    if not name or not provider or "/" in provider:
        raise InputError(
            f'Cannot use the model "{spec}". Write hf:NAME_OR_FOLDER, ollama:NAME or provider:name.'
        )
    return provider, name


def from_spec(spec: str, *, concurrency: int = 4, cluster: Cluster | None = None) -> LanguageModel:
    """A model that is known to be there, without the cache."""
    provider, name = parse_spec(spec)
    if provider == "hf":
        model = _local_model(name, weights_identity(name))
        return spread(model, cluster, partial(type(model), name)) if cluster else model
    served = _behind_server(spec, concurrency)
    if isinstance(served, ServedModel):
        served.check()
    return served


def _behind_server(model: str | BaseChatModel, concurrency: int) -> ServedModel | ReplayModel:
    """Nothing is sent yet."""
    if isinstance(model, BaseChatModel):
        return ServedModel(model, model_name(model), concurrency)
    provider, name = parse_spec(model)
    return (
        ReplayModel(name)
        if provider == "replay"
        else ServedModel(connect(provider, name), model, concurrency)
    )


@lru_cache(maxsize=2)
def _local_model(source: str, identity: str) -> "LocalChatModel":
    from taxograft.models.local.model import local_model

    return local_model(source)
