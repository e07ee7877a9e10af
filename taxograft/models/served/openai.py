"""Models behind OpenAI's protocol: its own, Azure's, and those in vLLM, llama.cpp and the like."""

import os
import re
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from taxograft.errors import InputError
from taxograft.models.served import servers
from taxograft.models.served.retries import timeout_seconds
from taxograft.models.served.servers import Remedies, Server, chosen_window, host_of, is_local

# LangChain has no profile for the older ones of these, nor for those newer than itself.
_REASONING_NAMES = re.compile(r"o\d|gpt-[5-9](?!.*chat)")
_TEMPLATING_SERVERS = ("vllm", "llamacpp", "sglang")
_AZURE_API_VERSION = "2024-10-21"


def connect(name: str) -> BaseChatModel:
    from langchain_openai import ChatOpenAI

    address = os.environ.get("OPENAI_API_BASE") or os.environ.get("OPENAI_BASE_URL")
    key = os.environ.get("OPENAI_API_KEY")
    if not address and not key:
        raise InputError(
            f'For "openai:{name}", set OPENAI_BASE_URL to your server\'s address, or OPENAI_API_KEY.'
        )
    if address and not address.startswith(("http://", "https://")):
        raise InputError("OPENAI_BASE_URL must be an address such as http://localhost:8000/v1.")
    return ChatOpenAI(model=name, base_url=address, api_key=SecretStr(key or "none"), **_options(address))


def connect_azure(deployment: str) -> BaseChatModel:
    from langchain_openai import AzureChatOpenAI

    if not (address := os.environ.get("AZURE_OPENAI_ENDPOINT")):
        raise InputError(
            f'For "azure_openai:{deployment}", set AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY.'
        )
    version = os.environ.get("OPENAI_API_VERSION") or _AZURE_API_VERSION
    return AzureChatOpenAI(model=deployment, api_version=version, **_options(address))


def _options(address: str | None) -> dict[str, Any]:
    from openai import DefaultHttpxClient

    client = DefaultHttpxClient(trust_env=False) if is_local(address) else None
    return {"max_retries": 0, "timeout": timeout_seconds(), "http_client": client}


class OpenAICompatible(Server):
    remedies = Remedies(
        "Start it, or check OPENAI_BASE_URL.",
        "Check the model's name, and that OPENAI_BASE_URL ends in /v1.",
        "Set OPENAI_API_KEY to its key.",
    )

    def __init__(self, chat_model: Any, name: str) -> None:
        self._api = chat_model.root_client
        self._id = chat_model.model_name or ""
        self._extra_body = dict(chat_model.extra_body or {})
        self.address = str(self._api.base_url).rstrip("/")
        reasons = bool(_REASONING_NAMES.match(self._id))
        # A gateway passes OpenAI's own models on, with their rules.
        self.hosted |= reasons or host_of(self.address).endswith((".openai.com", ".azure.com"))
        super().__init__(chat_model, name)
        self.takes_sampling &= not reasons

    def limit_fields(self, tokens: int) -> dict[str, Any]:
        if self.hosted:
            return super().limit_fields(tokens)
        # LangChain would rename it to max_completion_tokens, which some servers ignore.
        return {"max_tokens": None, "extra_body": self._extra_body | {"max_tokens": tokens}}

    def schema_form(self, schema: Any) -> Any:
        """Given the class, the client would raise on a reply that strays from it, and lose the text."""
        from openai import pydantic_function_tool

        strict = pydantic_function_tool(schema)["function"]["parameters"]
        return {"name": schema.__name__, "schema": strict, "strict": True}

    def _read_listing(self) -> bool:
        listed = [model.model_dump() for model in self._api.models.list(timeout=servers.LISTING_SECONDS).data]
        entry = next((model for model in listed if model["id"] == self._id), None)
        if not entry and len(listed) == 1 and listed[0]["owned_by"] == "llamacpp":
            # It answers to any name.
            entry = listed[0]
        if not entry:
            return False
        facts = entry | (entry.get("meta") or {})
        if told := next(filter(None, map(facts.get, ("max_model_len", "n_ctx", "context_length"))), None):
            self.window = min(chosen_window() or told, told)
        if entry["owned_by"] in _TEMPLATING_SERVERS:
            self.version = " ".join(str(facts[key]) for key in ("id", "root", "size") if facts.get(key))
            self._extra_body.setdefault("chat_template_kwargs", {"enable_thinking": False})
        return True


class Azure(OpenAICompatible):
    hosted = True
    remedies = Remedies(
        "Check AZURE_OPENAI_ENDPOINT.",
        "Give the deployment's name, and check OPENAI_API_VERSION.",
        "Set AZURE_OPENAI_API_KEY to its key.",
    )

    def _read_listing(self) -> bool:
        """Azure lists the models that could be deployed, not those that are."""
        return False
