"""How long a concept takes on this machine, measured by runs for the estimates of later ones."""

import time
from collections import deque
from statistics import median

from taxograft.models.memory import Memory, key_of
from taxograft.models.protocol import Usage
from taxograft.settings import ProposalSettings

_PACES = Memory("paces")
_WAVES_REMEMBERED = 25
_WHAT_SETS_THE_PACE = {"model", "judge_model", "validator", "generator", "context", "concurrency", "ray"}


class Pace:
    def __init__(self, settings: ProposalSettings) -> None:
        self._key = key_of(settings.model_dump(include=_WHAT_SETS_THE_PACE))
        self._recent: deque[float] = deque(maxlen=_WAVES_REMEMBERED)
        self._started: tuple[float, Usage, int] | None = None

    def seconds(self) -> float | None:
        return _PACES.recall([self._key]).get(self._key)

    def start_wave(self, usage: Usage) -> None:
        self._started = time.monotonic(), usage, usage.calls

    def end_wave(self, concepts: int) -> None:
        if self._started is None:
            return
        started, usage, calls = self._started
        # A wave that the cache answered says nothing of the model's speed.
        if 0 < concepts <= usage.calls - calls:
            self._recent.append((time.monotonic() - started) / concepts)
            if len(self._recent) < _WAVES_REMEMBERED:
                _PACES.remember({self._key: median(self._recent)})
