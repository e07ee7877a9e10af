"""A model whose answers stand in a file, and which adds to that file the prompts that have none yet."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.models.memory import key_of
from taxograft.models.protocol import ChatPrompt, Reply, Usage, guess_tokens

_writing = threading.Lock()


class ReplayModel:
    window = 200_000
    reply_limit = 32_000
    notice = ""

    def __init__(self, file: str) -> None:
        self.name = f"replay:{file}"
        self.usage = Usage()
        self._path = Path(file).expanduser().resolve()
        self.identity = f"replay:{self._path}"
        self._answers: dict[str, str | None] = {}
        self._state: tuple[int, int] | None = None
        self._ends_line = True

    def count_tokens(self, text: str) -> int:
        return guess_tokens(text)

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        keys = [key_of(prompt.content(), seed if temperature else 0).hex() for prompt in prompts]
        with _writing:
            try:
                self._read()
                self._record({k: p for k, p in zip(keys, prompts, strict=True) if k not in self._answers})
            except (OSError, UnicodeError) as error:
                raise InputError(f"Cannot use {self._path} for replay: {error}") from error
            return [
                self._reply(prompt, self._answers[key]) for key, prompt in zip(keys, prompts, strict=True)
            ]

    def _reply(self, prompt: ChatPrompt, answer: str | None) -> Reply:
        if answer is None:
            return Reply(error=f"its prompt awaits an answer in {self._path.name}")
        self.usage.calls += 1
        self.usage.input_tokens += sum(guess_tokens(message["content"]) for message in prompt.messages())
        self.usage.output_tokens += guess_tokens(answer)
        return Reply(answer)

    def _read(self) -> None:
        """Of several answers under one key, the last counts."""
        if (state := self._current_state()) == self._state:
            return
        text = self._path.read_text(encoding="utf-8-sig") if state else ""
        answers: dict[str, str | None] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                key, answer = self._entry(line, number)
                answers[key] = answers.get(key) if answer is None else answer
        self._answers, self._state, self._ends_line = answers, state, text[-1:] in ("", "\n")

    def _entry(self, line: str, number: int) -> tuple[str, str | None]:
        try:
            entry = json.loads(line)
            key, answer = entry["key"].strip(), entry.get("answer")
        except (ValueError, TypeError, KeyError, AttributeError):
            raise InputError(
                f'Line {number} of {self._path} is not of the form {{"key": "...", "answer": ...}}.'
            ) from None
        return key, answer if isinstance(answer, str | None) else json.dumps(answer, ensure_ascii=False)

    def _record(self, prompts: dict[str, ChatPrompt]) -> None:
        if not prompts:
            return
        entries: list[dict[str, Any]] = [{"key": key, **prompt.content()} for key, prompt in prompts.items()]
        lines = "".join(f"{json.dumps(entry, ensure_ascii=False)}\n" for entry in entries)
        with self._path.open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(lines if self._ends_line else f"\n{lines}")
        self._answers |= dict.fromkeys(prompts)
        self._state, self._ends_line = self._current_state(), True

    def _current_state(self) -> tuple[int, int] | None:
        stat = self._path.stat() if self._path.exists() else None
        return stat and (stat.st_size, stat.st_mtime_ns)
