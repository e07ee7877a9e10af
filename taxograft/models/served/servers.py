"""What a chat model takes, where it is served, and what to do when it fails."""

import os
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from taxograft.errors import InputError, ModelError, cause_of
from taxograft.models.served.retries import is_about_key, is_passing, is_unreachable, patiently, status_of

LISTING_SECONDS = 10
WINDOW_VARIABLE = "TAXOGRAFT_WINDOW"
_LEAST_WINDOW = 1024
# For models that do not tell. A server of the user's own may cut a long prompt without a word.
_ASSUMED_WINDOW = 4096
_ASSUMED_HOSTED_WINDOW = 32_768


@dataclass(frozen=True)
class Remedies:
    unreachable: str = "Check its address, and that it runs."
    missing: str = "Check the model's name."
    refused: str = "Check the provider's API key."


class Server:
    """Behind any LangChain chat model, known by its profile alone."""

    address = ""
    hosted = False
    """Whether it is a provider's, whose models are large and whose requests are paid for."""
    marks_ending = False
    """Whether a reply without a reason for its end has broken off."""
    notice = ""
    remedies = Remedies()
    version = ""
    """Changes when the name comes to mean other weights, where the server tells."""

    def __init__(self, chat_model: BaseChatModel, name: str) -> None:
        self.chat_model = chat_model
        self.name = name
        profile = chat_model.profile or {}
        assumed = _ASSUMED_HOSTED_WINDOW if self.hosted else _ASSUMED_WINDOW
        self.window = chosen_window() or profile.get("max_input_tokens") or assumed
        self.reply_limit = profile.get("max_output_tokens")
        self.thinks = profile.get("reasoning_output", self.hosted)
        self.takes_sampling = profile.get("temperature") is not False
        self.takes_schema = profile.get("structured_output") is not False
        self.retries_itself = getattr(chat_model, "max_retries", 0) != 0

    def look_up(self) -> bool:
        """Whether the server lists the model. Raises at once if nothing listens."""
        try:
            return patiently(self._read_listing, passing=lambda e: is_passing(e) and not is_unreachable(e))
        except InputError:
            raise
        except Exception as error:
            if "Timeout" in type(error).__name__ or is_unreachable(error):
                raise self.failure(error) from error
            # A gateway may have no list, and a key may be allowed to chat but not to list.
            return False

    def limit_fields(self, tokens: int) -> dict[str, Any]:
        """The chat model's fields that limit its reply; each provider has one of them."""
        return {"num_predict": tokens, "max_tokens": tokens, "max_output_tokens": tokens}

    def schema_form(self, schema: Any) -> Any:
        """What `with_structured_output` is given for a pydantic class."""
        return schema

    def failure(self, error: BaseException) -> ModelError:
        server = f"the server at {_without_password(self.address)}" if self.address else "the server"
        if is_unreachable(error):
            return ModelError(f"Cannot reach {server} for {self.name}. {self.remedies.unreachable}")
        if status_of(error) == 404:
            return ModelError(f"There is no model {self.name} on {server}. {self.remedies.missing}")
        if is_about_key(error):
            return ModelError(f"Access to {self.name} was refused by {server}. {self.remedies.refused}")
        return ModelError(
            f"No request for {self.name} succeeds on {server} ({cause_of(error)}). "
            "Mend that, and the same command goes on."
        )

    def _read_listing(self) -> bool:
        return False


def chosen_window() -> int | None:
    if not (given := os.environ.get(WINDOW_VARIABLE)):
        return None
    if not given.isdecimal() or int(given) < _LEAST_WINDOW:
        raise InputError(f"Cannot use {WINDOW_VARIABLE}={given!r}. Give {_LEAST_WINDOW} tokens or more.")
    return int(given)


def host_of(address: str) -> str:
    return urlsplit(address if "//" in address else f"//{address}").hostname or "localhost"


def is_local(address: str | None) -> bool:
    """Requests to this machine must not go through the proxy that the environment names."""
    host = host_of(address) if address else ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost"


def _without_password(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
