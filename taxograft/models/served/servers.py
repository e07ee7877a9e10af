"""Where a chat model is served, whether it is there, and what to do when it is not."""

import os
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote, urlsplit

from langchain_core.language_models import BaseChatModel

from taxograft.errors import InputError, ModelError, cause_of
from taxograft.models.served.retries import (
    is_passing,
    is_unreachable,
    patiently,
    status_of,
    timeout_seconds,
)

DEFAULT_WINDOW = 4096
_LISTING_SECONDS = 10


class Server:
    """Behind any LangChain chat model."""

    address = ""
    marks_ending = False
    """Whether a reply without a reason for its end has broken off."""
    _if_unreachable = "Check its address, and that it runs."
    _if_missing = "Check the model's name."
    _if_refused = "Check the provider's API key."

    def __init__(self, chat_model: BaseChatModel, name: str) -> None:
        self.chat_model = chat_model
        self.name = name
        self.window = DEFAULT_WINDOW
        self.version = ""
        """Changes when the name comes to mean other weights, where the server tells."""

    def look_up(self) -> bool:
        """Whether the server lists the model. Raises at once if nothing listens."""
        try:
            return patiently(self._is_listed, passing=lambda e: is_passing(e) and not is_unreachable(e))
        except Exception as error:
            silent = "Timeout" in type(error).__name__
            if silent or is_unreachable(error) or status_of(error) in (401, 403):
                raise self.failure(error) from error
            # A gateway may pass requests on and yet have no list.
            return False

    def reply_limit(self, tokens: int) -> dict[str, Any]:
        """The chat model's fields that set it; each provider has one of them."""
        return {"num_predict": tokens, "max_tokens": tokens, "max_output_tokens": tokens}

    def failure(self, error: BaseException) -> ModelError:
        server = f"the server at {_without_password(self.address)}" if self.address else "the server"
        if is_unreachable(error):
            return ModelError(f"Cannot reach {server} for {self.name}. {self._if_unreachable}")
        match status_of(error):
            case 404:
                return ModelError(f"There is no model {self.name} on {server}. {self._if_missing}")
            case 401 | 403:
                return ModelError(f"Access to {self.name} was refused by {server}. {self._if_refused}")
        return ModelError(
            f"No request for {self.name} succeeds on {server} ({cause_of(error)}). "
            "Mend that, and the same command goes on."
        )

    def _is_listed(self) -> bool:
        return False


class Ollama(Server):
    marks_ending = True
    _if_unreachable = "Start Ollama with `ollama serve`, or set OLLAMA_HOST."
    _if_refused = "Check OLLAMA_API_KEY."

    def __init__(self, chat_model: Any, name: str) -> None:
        # Thinking would use up the reply's tokens, and Ollama's own window is not known here.
        unset = {"reasoning": False, "num_ctx": DEFAULT_WINDOW}
        update = {field: value for field, value in unset.items() if getattr(chat_model, field) is None}
        super().__init__(chat_model.model_copy(update=update), name)
        host = chat_model.base_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1:11434"
        self.address = (host if "//" in host else f"http://{host}").rstrip("/")
        self._options = {**(chat_model.client_kwargs or {}), **(chat_model.sync_client_kwargs or {})}
        if (parts := urlsplit(self.address)).username:
            self._options["auth"] = unquote(parts.username), unquote(parts.password or "")
        self._host = host
        self._tag = chat_model.model
        self.window = chat_model.num_ctx or DEFAULT_WINDOW
        self._if_missing = f"Run `ollama pull {self._tag}`."

    def _is_listed(self) -> bool:
        from ollama import Client

        client = Client(self._host, **self._options | {"timeout": _LISTING_SECONDS})
        names = (self._tag.lower(), f"{self._tag.lower()}:latest")
        entry = next((model for model in client.list().models if str(model.model).lower() in names), None)
        if entry is None:
            return False
        self.version = entry.digest or ""
        # Ollama lowers num_ctx to what the model was trained on, and then cuts prompts silently.
        facts = client.show(self._tag).modelinfo or {}
        trained = facts.get(f"{facts.get('general.architecture')}.context_length")
        self.window = min(self.window, trained or self.window)
        return True


class OpenAICompatible(Server):
    _if_unreachable = "Start it, or check OPENAI_BASE_URL."
    _if_missing = "Check the model's name, and that OPENAI_BASE_URL ends in /v1."
    _if_refused = "Set OPENAI_API_KEY to its key."

    def __init__(self, chat_model: Any, name: str) -> None:
        super().__init__(chat_model, name)
        self._api = chat_model.root_client
        self._id = chat_model.model_name
        self._extra_body = chat_model.extra_body
        self.address = str(self._api.base_url).rstrip("/")

    def reply_limit(self, tokens: int) -> dict[str, Any]:
        if (urlsplit(self.address).hostname or "").endswith((".openai.com", ".azure.com")):
            return super().reply_limit(tokens)
        # LangChain would rename it to max_completion_tokens, which some servers ignore.
        return {"max_tokens": None, "extra_body": {**(self._extra_body or {}), "max_tokens": tokens}}

    def _is_listed(self) -> bool:
        for model in self._api.models.list(timeout=_LISTING_SECONDS).data:
            if model.id == self._id:
                # vLLM adds these two.
                self.window = min(self.window, getattr(model, "max_model_len", None) or self.window)
                self.version = getattr(model, "root", None) or ""
                return True
        return False


def server_of(chat_model: BaseChatModel, name: str) -> Server:
    kinds = {"ChatOllama": Ollama, "ChatOpenAI": OpenAICompatible}
    return kinds.get(type(chat_model).__name__, Server)(chat_model, name)


def connect(provider: str, name: str) -> BaseChatModel:
    """Nothing is sent yet."""
    try:
        if provider == "ollama":
            return _ollama(name)
        if provider == "openai":
            return _openai(name)
        from langchain.chat_models import init_chat_model

        return init_chat_model(name, model_provider=provider)
    except InputError:
        raise
    except Exception as error:
        # Each provider has its own exception for a missing key.
        raise InputError(f'Cannot use the model "{provider}:{name}": {cause_of(error)}') from error


def _ollama(name: str) -> BaseChatModel:
    from langchain_ollama import ChatOllama

    local = _is_local(os.environ.get("OLLAMA_HOST") or "localhost")
    return ChatOllama(model=name, client_kwargs={"timeout": timeout_seconds(), "trust_env": not local})


def _openai(name: str) -> BaseChatModel:
    try:
        from langchain_openai import ChatOpenAI
        from openai import DefaultHttpxClient
    except ImportError:
        raise InputError(f'"openai:{name}" needs an extra. Run `pip install langchain-openai`.') from None
    address = os.environ.get("OPENAI_API_BASE") or os.environ.get("OPENAI_BASE_URL")
    key = os.environ.get("OPENAI_API_KEY")
    if not address and not key:
        raise InputError(
            f'For "openai:{name}", set OPENAI_BASE_URL to your server\'s address, or OPENAI_API_KEY.'
        )
    if address and not address.startswith(("http://", "https://")):
        raise InputError("OPENAI_BASE_URL must be an address such as http://localhost:8000/v1.")
    options: dict[str, Any] = {"base_url": address, "api_key": key or "none", "timeout": timeout_seconds()}
    if address and _is_local(address):
        options["http_client"] = DefaultHttpxClient(trust_env=False)
    return ChatOpenAI(model=name, max_retries=0, **options)


def _is_local(address: str) -> bool:
    """Requests to this machine must not go through the proxy that the environment names."""
    host = urlsplit(address if "//" in address else f"//{address}").hostname or "localhost"
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost"


def _without_password(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
