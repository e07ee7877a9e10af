"""What each invocation of a graph keeps in memory between its steps."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from taxograft.nodes.toolkit import Toolkit

Kept = TypeVar("Kept")

# Only an invocation that broke off, or waits for a reviewer, leaves its memory here.
_MOST_SESSIONS = 16
_sessions: dict[tuple[str, Toolkit], Any] = {}
_lock = threading.Lock()


def in_session(session: str, toolkit: Toolkit, rebuild: Callable[[], Kept]) -> Kept:
    kept: Kept = _sessions.get((session, toolkit)) or rebuild()
    with _lock:
        _sessions.pop((session, toolkit), None)
        _sessions[session, toolkit] = kept
        if len(_sessions) > _MOST_SESSIONS:
            del _sessions[next(iter(_sessions))]
    return kept


def end_session(session: str) -> None:
    with _lock:
        for key in [key for key in _sessions if key[0] == session]:
            del _sessions[key]
