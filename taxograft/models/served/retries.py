"""What a model server's faults mean, and how long to wait for one to pass."""

import json
import os
import random
from collections.abc import Callable
from typing import TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, stop_after_delay

from taxograft.errors import InputError

Answer = TypeVar("Answer")

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 60
_DEFAULT_TIMEOUT_SECONDS = 300
_PASSING_STATUSES = (408, 409, 425, 429)


class BrokenReplyError(Exception):
    """The server answered, but not with a whole reply."""


def timeout_seconds() -> float:
    """How long a server may be silent."""
    given = os.environ.get("TAXOGRAFT_TIMEOUT") or str(_DEFAULT_TIMEOUT_SECONDS)
    if not given.replace(".", "", 1).isdecimal() or not float(given):
        raise InputError(f"Cannot use TAXOGRAFT_TIMEOUT={given!r}. Give a number of seconds above 0.")
    return float(given)


def status_of(error: BaseException) -> int | None:
    """Ollama gives -1 for an error in the middle of a stream."""
    status = getattr(error, "status_code", None) or getattr(
        getattr(error, "response", None), "status_code", None
    )
    return status if isinstance(status, int) else None


def is_passing(error: BaseException) -> bool:
    if (status := status_of(error)) is not None:
        return status in _PASSING_STATUSES or not 300 <= status < 500
    broken = (httpx.TransportError, ConnectionError, TimeoutError, json.JSONDecodeError, BrokenReplyError)
    return isinstance(error, broken) or getattr(error, "is_retryable", False) is True


def is_unreachable(error: BaseException | None) -> bool:
    """Nothing listens at the address. Each client wraps the cause in an error of its own."""
    while error is not None:
        if isinstance(error, ConnectionRefusedError) or type(error).__name__.startswith(
            ("ConnectError", "ConnectTimeout")
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def patiently(
    request: Callable[[], Answer],
    *,
    attempts: int = ATTEMPTS,
    passing: Callable[[BaseException], bool] = is_passing,
) -> Answer:
    """Retry passing faults with back-off. A server that is silent is not waited for as often."""
    stop = stop_after_attempt(attempts) | stop_after_delay(2 * timeout_seconds() + _LONGEST_WAIT_SECONDS)
    return Retrying(stop=stop, wait=_back_off, retry=retry_if_exception(passing), reraise=True)(request)


def _back_off(state: RetryCallState) -> float:
    """Twice as long each time, with jitter, or as long as the server asks."""
    error = state.outcome and state.outcome.exception()
    asked = str(getattr(getattr(error, "response", None), "headers", {}).get("retry-after", ""))
    doubled = FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1) * random.uniform(0.8, 1.2)
    return float(min(max(doubled, int(asked) if asked.isdecimal() else 0), _LONGEST_WAIT_SECONDS))
