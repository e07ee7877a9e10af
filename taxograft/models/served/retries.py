"""What a model server's faults mean, and how long to wait for one to pass."""

import json
import os
import random
import re
import socket
from collections.abc import Callable, Iterator
from typing import TypeVar

import httpx
import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, stop_after_delay

from taxograft.errors import InputError

Answer = TypeVar("Answer")

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 60
_DEFAULT_TIMEOUT_SECONDS = 300
_PASSING_STATUSES = (408, 409, 425, 429)
_ABOUT_KEY = re.compile("api.key|credentials|authentication", re.IGNORECASE)


class BrokenReplyError(Exception):
    """The server answered, but not with a whole reply."""


_BROKEN = (
    *(httpx.TransportError, httpx2.TransportError, ConnectionError, TimeoutError),
    *(json.JSONDecodeError, BrokenReplyError),
)


def timeout_seconds() -> float:
    """How long a server may be silent."""
    given = os.environ.get("TAXOGRAFT_TIMEOUT") or str(_DEFAULT_TIMEOUT_SECONDS)
    if not given.replace(".", "", 1).isdecimal() or not float(given):
        raise InputError(f"Cannot use TAXOGRAFT_TIMEOUT={given!r}. Give a number of seconds above 0.")
    return float(given)


def status_of(error: BaseException) -> int | None:
    """Each client has its own place for it. Ollama gives -1 for an error in the middle of a stream."""
    for cause in _chain(error):
        response = getattr(cause, "response", None)
        places = [getattr(cause, "status_code", None), getattr(response, "status_code", None)]
        if isinstance(response, dict):
            places.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
        for status in (*places, getattr(cause, "code", None)):
            if isinstance(status, int):
                return status
    return None


def is_passing(error: BaseException) -> bool:
    if (status := status_of(error)) is not None:
        return status in _PASSING_STATUSES or not 300 <= status < 500
    return any(isinstance(cause, _BROKEN) or getattr(cause, "is_retryable", 0) for cause in _chain(error))


def is_unreachable(error: BaseException) -> bool:
    """Nothing listens at the address."""
    return any(
        isinstance(cause, ConnectionRefusedError | socket.gaierror)
        or type(cause).__name__.startswith(("ConnectError", "ConnectTimeout"))
        for cause in _chain(error)
    )


def is_about_key(error: BaseException) -> bool:
    """Google answers a wrong key with 400, and other clients raise before they send anything."""
    status = status_of(error)
    return status in (401, 403) or (status in (400, None) and bool(_ABOUT_KEY.search(str(error))))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Each client wraps the cause in errors of its own."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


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
    error = state.outcome.exception() if state.outcome else None
    responses = (getattr(cause, "response", None) for cause in _chain(error))
    asked = str(getattr(next(filter(None, responses), None), "headers", {}).get("retry-after", ""))
    doubled = FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1) * random.uniform(0.8, 1.2)
    return float(min(max(doubled, int(asked) if asked.isdecimal() else 0), _LONGEST_WAIT_SECONDS))
