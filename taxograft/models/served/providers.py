"""From a provider's name to its LangChain model, and from such a model to its kind of server."""

import os
from collections.abc import Callable
from math import ceil
from typing import Any

from langchain_core.language_models import BaseChatModel

from taxograft.errors import InputError, cause_of
from taxograft.models.served import ollama, openai
from taxograft.models.served.retries import timeout_seconds
from taxograft.models.served.servers import Remedies, Server, is_local


class Anthropic(Server):
    hosted = True
    remedies = Remedies(
        "Check the network, and ANTHROPIC_BASE_URL.", refused="Set ANTHROPIC_API_KEY to a key."
    )

    def __init__(self, chat_model: Any, name: str) -> None:
        super().__init__(chat_model, name)
        self.address = chat_model.anthropic_api_url or "https://api.anthropic.com"


class Gemini(Server):
    hosted = True
    remedies = Remedies("Check the network.", refused="Set GOOGLE_API_KEY to a key.")

    def __init__(self, chat_model: Any, name: str) -> None:
        super().__init__(chat_model, name)
        self.address = str(chat_model.base_url or "https://generativelanguage.googleapis.com")
        # It counts tries, not retries.
        self.retries_itself = chat_model.max_retries != 1
        # Its thinking models ignore a low temperature, or go round in circles under it.
        self.takes_sampling &= not self.thinks


class Bedrock(Server):
    hosted = True
    remedies = Remedies(
        "Check the network, and AWS_REGION.",
        "Check the model's id, and AWS_REGION.",
        "Check your AWS credentials, and that they may invoke this model.",
    )

    def __init__(self, chat_model: Any, name: str) -> None:
        super().__init__(chat_model, name)
        self.address = chat_model.client.meta.endpoint_url


def _anthropic(name: str) -> BaseChatModel:
    from anthropic import DefaultHttpxClient

    address = os.environ.get("ANTHROPIC_API_URL") or os.environ.get("ANTHROPIC_BASE_URL")
    client = DefaultHttpxClient(trust_env=False) if is_local(address) else None
    return _by_langchain("anthropic", name, max_retries=0, timeout=timeout_seconds(), http_client=client)


def _gemini(name: str) -> BaseChatModel:
    address = os.environ.get("GOOGLE_GEMINI_BASE_URL")
    options = {"base_url": address, "client_args": {"trust_env": False} if is_local(address) else None}
    return _by_langchain("google_genai", name, max_retries=1, timeout=timeout_seconds(), **options)


def _bedrock(name: str) -> BaseChatModel:
    from botocore.config import Config

    address = os.environ.get("AWS_ENDPOINT_URL_BEDROCK_RUNTIME") or os.environ.get("AWS_ENDPOINT_URL")
    config = Config(proxies={}) if is_local(address) else None
    return _by_langchain(
        "bedrock_converse", name, max_retries=0, timeout=ceil(timeout_seconds()), config=config
    )


def _by_langchain(provider: str, name: str, **options: Any) -> BaseChatModel:
    from langchain.chat_models import init_chat_model

    return init_chat_model(name, model_provider=provider, **options)


_PROVIDERS: dict[str, tuple[Callable[[str], BaseChatModel], str]] = {
    "ollama": (ollama.connect, "langchain-ollama"),
    "openai": (openai.connect, "langchain-openai"),
    "azure_openai": (openai.connect_azure, "langchain-openai"),
    "anthropic": (_anthropic, "langchain-anthropic"),
    "google_genai": (_gemini, "langchain-google-genai"),
    "bedrock": (_bedrock, "langchain-aws"),
    "bedrock_converse": (_bedrock, "langchain-aws"),
}
_SERVERS: dict[str, type[Server]] = {
    "ChatOllama": ollama.Ollama,
    "ChatOpenAI": openai.OpenAICompatible,
    "AzureChatOpenAI": openai.Azure,
    "ChatAnthropic": Anthropic,
    "ChatGoogleGenerativeAI": Gemini,
    "ChatBedrockConverse": Bedrock,
}


def connect(provider: str, name: str) -> BaseChatModel:
    """Nothing is sent yet."""
    build, package = _PROVIDERS.get(provider, (None, ""))
    try:
        return build(name) if build else _by_langchain(provider, name)
    except InputError:
        raise
    except Exception as error:
        if package and isinstance(error, ImportError):
            raise InputError(f'"{provider}:{name}" needs an extra. Run `pip install {package}`.') from error
        # Each provider has its own exception for a missing key.
        cause = error.errors()[0]["msg"] if hasattr(error, "errors") else cause_of(error)
        raise InputError(f'Cannot use the model "{provider}:{name}": {" ".join(cause.split())}') from error


def server_of(chat_model: BaseChatModel, name: str) -> Server:
    return _SERVERS.get(type(chat_model).__name__, Server)(chat_model, name)
