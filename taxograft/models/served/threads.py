"""A bounded number of calls at once, which Ctrl-C does not wait for."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

Input = TypeVar("Input")
Output = TypeVar("Output")


def as_finished(
    call: Callable[[Input], Output], inputs: Sequence[Input], most_at_once: int
) -> Iterator[tuple[int, Output]]:
    """Each input's index and output. After an exception no further call starts.

    The threads are daemons: those of `concurrent.futures` would hold the process until a silent
    server's time-out.
    """
    waiting = deque(enumerate(inputs))
    finished: SimpleQueue[Any] = SimpleQueue()

    def work() -> None:
        while True:
            try:
                index, one = waiting.popleft()
            except IndexError:
                return
            try:
                finished.put((index, call(one)))
            except BaseException as error:
                waiting.clear()
                finished.put(error)

    try:
        for _ in range(min(most_at_once, len(inputs))):
            threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
        for _ in inputs:
            if isinstance(outcome := _next(finished), BaseException):
                raise outcome
            yield outcome
    finally:
        waiting.clear()


def _next(finished: SimpleQueue[Any]) -> Any:
    """In short waits, since on Windows Ctrl-C cannot interrupt one without a time-out."""
    while True:
        with suppress(Empty):
            return finished.get(timeout=0.2)
