"""Models in Ollama."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx
from langchain_core.language_models import BaseChatModel

from taxograft.models.served import servers
from taxograft.models.served.retries import timeout_seconds
from taxograft.models.served.servers import Remedies, Server, chosen_window, host_of, is_local

# Ollama sets aside memory for the whole window as it loads a model.
_WINDOW_BYTES = 2 * 2**30
_WINDOWS = (8192, 16_384, 32_768)
_CLOUD = "ollama.com"


def connect(name: str) -> BaseChatModel:
    from langchain_ollama import ChatOllama

    host = os.environ.get("OLLAMA_HOST") or "localhost"
    # The address on which a server listens to all cannot be connected to on Windows.
    address = host.replace("0.0.0.0", "127.0.0.1") if host_of(host) == "0.0.0.0" else None
    options = {"timeout": timeout_seconds(), "trust_env": not is_local(host)}
    return ChatOllama(model=name, base_url=address, client_kwargs=options)


class Ollama(Server):
    marks_ending = True

    def __init__(self, chat_model: Any, name: str) -> None:
        super().__init__(chat_model, name)
        self._given = chat_model
        self._host = chat_model.base_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1:11434"
        self.address = (self._host if "//" in self._host else f"http://{self._host}").rstrip("/")
        self._adopt({}, {})

    def _read_listing(self) -> bool:
        from ollama import Client

        # The client's own types leave out where a model runs.
        answers: list[httpx.Response] = []
        options = {**(self._given.client_kwargs or {}), **(self._given.sync_client_kwargs or {})}
        options |= {"timeout": servers.LISTING_SECONDS, "event_hooks": {"response": [answers.append]}}
        if (parts := urlsplit(self.address)).username:
            options["auth"] = unquote(parts.username or ""), unquote(parts.password or "")
        client, tag = Client(self._host, **options), self._given.model
        client.list()
        names = (tag.lower(), f"{tag.lower()}:latest")
        listed: list[dict[str, Any]] = answers[-1].json()["models"]
        entry = next((one for one in listed if one["name"].lower() in names), {})
        self._adopt(entry, {})
        self._adopt(entry, client.show(tag).model_dump())
        return bool(entry)

    def _adopt(self, entry: Mapping[str, Any], shown: Mapping[str, Any]) -> None:
        """What the list of models and `ollama show` say, as far as it is known."""
        tag, facts = self._given.model, shown.get("modelinfo") or {}
        family = facts.get("general.architecture", "")
        sizes = {key.removeprefix(f"{family}."): value for key, value in facts.items()}
        in_cloud = re.search(r"[:-]cloud$", tag, re.IGNORECASE) or host_of(self.address) == _CLOUD
        remote = entry.get("remote_host") or (_CLOUD if in_cloud else "")
        if remote:
            self.notice = f"{self.name} is a cloud model: your labels and texts go to {host_of(remote)}."
        self.remedies = Remedies(
            "Start Ollama with `ollama serve`, or set OLLAMA_HOST.",
            f"Run `ollama pull {tag}`.",
            "Run `ollama signin`, or check OLLAMA_API_KEY." if remote else "Check OLLAMA_API_KEY.",
        )
        self.version = entry.get("digest", "")

        # Ollama lowers num_ctx to what the model was trained on, and then cuts prompts silently.
        if trained := sizes.get("context_length"):
            own = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.MULTILINE)
            self.window = int(own[1]) if own else trained if remote else _affordable_window(sizes)
        self.window = self._given.num_ctx or chosen_window() or self.window
        self.window = min(self.window, trained or self.window)

        # Thinking is slow on one's own machine. Some models think all the same, and gpt-oss must.
        self.thinks = "thinking" in (shown.get("capabilities") or ()) or bool(self._given.reasoning)
        least = "low" if family == "gptoss" else False
        reasoning = least if self._given.reasoning is None else self._given.reasoning
        self.chat_model = self._given.model_copy(update={"reasoning": reasoning, "num_ctx": self.window})


def _affordable_window(sizes: Mapping[str, Any]) -> int:
    """The longest whose 16-bit keys and values fit in `_WINDOW_BYTES`, or else the shortest."""
    try:
        width = sizes.get("attention.key_length") or sizes["embedding_length"] / sizes["attention.head_count"]
        token_bytes = 4.0 * sizes["block_count"] * sizes["attention.head_count_kv"] * width
    except (KeyError, TypeError):
        return _WINDOWS[0]
    return max((window for window in _WINDOWS if window * token_bytes <= _WINDOW_BYTES), default=_WINDOWS[0])
