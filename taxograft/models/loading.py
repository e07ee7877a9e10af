"""From a model's spec, or a LangChain model, to a language model."""

from functools import lru_cache

from langchain_core.language_models import BaseChatModel

from taxograft.errors import InputError
from taxograft.models.cached import cached
from taxograft.models.protocol import LanguageModel
from taxograft.models.served import DEFAULT_WINDOW, ServedModel

ModelLike = str | BaseChatModel | LanguageModel

_TIMEOUT_SECONDS = 300


def language_model(model: ModelLike, *, concurrency: int = 4) -> LanguageModel:
    """Replies are cached only for a spec, since nothing else is known to be the same model next time."""
    if isinstance(model, str):
        return cached(from_spec(model, concurrency=concurrency))
    if isinstance(model, BaseChatModel):
        return ServedModel(model, model_name(model), concurrency)
    return model


def model_name(model: ModelLike) -> str:
    if isinstance(model, str):
        return model
    if isinstance(model, BaseChatModel):
        name = getattr(model, "model", None) or getattr(model, "model_name", None)
        return f"{type(model).__name__}:{name}" if name else type(model).__name__
    return model.name


def from_spec(spec: str, *, concurrency: int = 4) -> LanguageModel:
    provider, _, name = spec.partition(":")
    if not name or "/" in provider:
        raise InputError(
            f'Cannot use the model "{spec}". Write hf:NAME_OR_FOLDER, ollama:NAME or provider:name.'
        )
    if provider == "hf":
        return _local_model(name)
    return ServedModel(_chat_model(provider, name), spec, concurrency)


@lru_cache(maxsize=2)
def _local_model(source: str) -> LanguageModel:
    from taxograft.models.local import LocalModel

    return LocalModel(source)


def _chat_model(provider: str, name: str) -> BaseChatModel:
    if provider == "ollama":
        from langchain_ollama import ChatOllama

        return ChatOllama(
            model=name, num_ctx=DEFAULT_WINDOW, reasoning=False, client_kwargs={"timeout": _TIMEOUT_SECONDS}
        )
    from langchain.chat_models import init_chat_model

    try:
        return init_chat_model(name, model_provider=provider)
    except (ImportError, ValueError) as error:
        raise InputError(f'Cannot use the model "{provider}:{name}": {str(error).splitlines()[0]}') from error
