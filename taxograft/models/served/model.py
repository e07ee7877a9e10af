"""Any LangChain chat model, Ollama's among them, as a language model."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langgraph.constants import TAG_NOSTREAM

from taxograft.errors import ModelError, TaxograftError, cause_of
from taxograft.models.protocol import ChatPrompt, Reply, Usage, guess_tokens
from taxograft.models.served import replies
from taxograft.models.served.providers import server_of
from taxograft.models.served.retries import (
    ATTEMPTS,
    BrokenReplyError,
    is_about_key,
    is_passing,
    is_unreachable,
    patiently,
    status_of,
)
from taxograft.models.served.servers import WINDOW_VARIABLE
from taxograft.models.served.threads import as_finished

_THINKING_TOKENS = 16_384
# Models that think refuse a very small limit.
_PROBE_TOKENS = 256
# Half a minute in all, which lets a server restart.
_PROBE_ATTEMPTS = ATTEMPTS + 2
_MOST_FAILURES_IN_A_ROW = 8
_REJECTIONS = (400, 422, 500, 501)

Extras = dict[Any, Any]
"""What a request can do without: "temperature", "seed", "thinking" (tokens for it), and a schema's class."""


@dataclass(frozen=True)
class _Question:
    prompt: ChatPrompt
    max_tokens: int
    temperature: float = 0.0
    seed: int = 0


_PROBE = _Question(ChatPrompt("Say yes."), _PROBE_TOKENS)


class ServedModel:
    def __init__(self, chat_model: BaseChatModel, name: str, concurrency: int) -> None:
        self.name = name
        self.server = server_of(chat_model, name)
        self.usage = Usage()
        self._concurrency = concurrency
        self._taken: dict[Any, bool] = {}
        self._failures_in_a_row = 0
        self._counting, self._probing = threading.Lock(), threading.Lock()
        self._adopt_limits()

    def check(self) -> None:
        """Raise now if the server is down, lacks the model or refuses the key."""
        if not self.server.look_up():
            try:
                self._probe({}, passing=lambda error: is_passing(error) and not is_unreachable(error))
            except Exception as error:
                if _is_from_server(error) or is_about_key(error):
                    raise self.server.failure(error) from error
        self._adopt_limits()

    def count_tokens(self, text: str) -> int:
        return guess_tokens(text)

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        found = dict(self.replies(prompts, max_tokens=max_tokens, temperature=temperature, seed=seed))
        return [found[index] for index in range(len(prompts))]

    def replies(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float, seed: int
    ) -> Iterator[tuple[int, Reply]]:
        """Each prompt's index and reply, as they arrive."""
        questions = [_Question(prompt, max_tokens, temperature, seed) for prompt in prompts]
        for index, reply in as_finished(self._ask, questions, self._concurrency):
            self._stop_if_all_fail(reply)
            yield index, reply

    def _adopt_limits(self) -> None:
        server = self.server
        self.identity = f"{self.name} {server.version}".strip()
        self.notice = server.notice
        self.window = server.window - (min(_THINKING_TOKENS, server.window // 4) if server.thinks else 0)
        self.reply_limit = min(server.reply_limit or self.window, self.window // 2)

    def _stop_if_all_fail(self, reply: Reply) -> None:
        """A server that passes its probes may yet fail every real prompt. A refusal is about its item."""
        failed = reply.error not in ("", replies.REFUSED)
        self._failures_in_a_row = self._failures_in_a_row + 1 if failed else 0
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            self._failures_in_a_row = 0
            raise ModelError(
                f"{self.name} failed {_MOST_FAILURES_IN_A_ROW} requests in a row ({reply.error}). "
                f"Use another model or, if its window is not {self.server.window}, set {WINDOW_VARIABLE}."
            )

    def _ask(self, question: _Question, *, waited: bool = False) -> Reply:
        extras = self._extras(question)

        def attempt() -> Reply | None:
            message = self._request(question, extras)
            if replies.is_cut_off_by_thinking(message):
                self.server.thinks = True
                if "thinking" in self._extras(question).keys() - extras:
                    return None
            return replies.reply_in(message)

        try:
            return self._patiently(attempt) or self._ask(question, waited=waited)
        except TaxograftError:
            raise
        except Exception as error:
            fault = error
        if status_of(fault) in (401, 403, 404):
            raise self.server.failure(fault) from fault
        if _is_from_server(fault):
            was_down = self._examine(extras)
            if extras.keys() - self._extras(question) or (was_down and not waited):
                return self._ask(question, waited=waited or was_down)
        return Reply(error=cause_of(fault))

    def _extras(self, question: _Question) -> Extras:
        extras: Extras = {}
        if self.server.takes_sampling:
            extras["temperature"] = question.temperature
            if question.temperature:
                extras["seed"] = question.seed
        if self.server.thinks:
            extras["thinking"] = _THINKING_TOKENS
        if self.server.takes_schema and question.prompt.schema:
            extras[question.prompt.schema] = self.server.schema_form(question.prompt.schema)
        return {extra: value for extra, value in extras.items() if self._taken.get(extra, True)}

    def _examine(self, extras: Extras) -> bool:
        """Tell a bad item from a rejected extra, and from a bad server, which raises. True if it was down."""
        try:
            was_down = self._probe({}, attempts=_PROBE_ATTEMPTS) > 1
        except Exception as error:
            if not _is_from_server(error):
                return False
            raise self.server.failure(error) from error
        with self._probing:
            for extra in extras.keys() - self._taken:
                try:
                    self._probe({extra: extras[extra]})
                    self._taken[extra] = True
                except Exception as error:
                    if status_of(error) in _REJECTIONS or isinstance(error.__cause__, ValueError):
                        self._taken[extra] = False
        return was_down

    def _probe(self, extras: Extras, **patience: Any) -> int:
        """How many tries it took."""
        tries = 0

        def attempt() -> None:
            nonlocal tries
            tries += 1
            self._request(_PROBE, extras)

        self._patiently(attempt, **patience)
        return tries

    def _patiently(self, request: Callable[[], Any], **patience: Any) -> Any:
        """A client that retries by itself is not retried on top of that."""
        return request() if self.server.retries_itself else patiently(request, **patience)

    def _request(self, question: _Question, extras: Extras) -> AIMessage:
        try:
            message = self._tuned(question, extras).invoke(
                question.prompt.messages(), {"tags": [TAG_NOSTREAM]}
            )
        except Exception as error:
            if (message := replies.message_in(error)) is None:
                # A client fails in these ways on a body that is not the JSON it expects.
                confused = isinstance(error, ValueError | TypeError | LookupError | AttributeError)
                if confused and self.server.address and status_of(error) is None and not is_about_key(error):
                    raise BrokenReplyError(f"the answer cannot be read: {cause_of(error)}") from error
                raise
        with self._counting:
            self.usage.calls += 1
            if message.usage_metadata:
                self.usage.input_tokens += message.usage_metadata["input_tokens"]
                self.usage.output_tokens += message.usage_metadata["output_tokens"]
        if self.server.marks_ending and not replies.ending_of(message):
            raise BrokenReplyError("the reply broke off")
        return message

    def _tuned(self, question: _Question, extras: Extras) -> Any:
        """A copy, since options given with a call would replace all of ChatOllama's own."""
        server = self.server
        spare = server.window - question.prompt.tokens(self) - question.max_tokens
        limit = question.max_tokens + max(0, min(extras.get("thinking", 0), spare))
        wanted = server.limit_fields(min(limit, server.reply_limit or limit))
        wanted |= {"temperature": extras.get("temperature"), "seed": extras.get("seed")}
        known = type(server.chat_model).model_fields
        model: Any = server.chat_model.model_copy(update={k: v for k, v in wanted.items() if k in known})
        for extra, form in extras.items():
            if isinstance(extra, type):
                # Without the parser that follows the model, which would repair JSON that was cut off.
                with suppress(NotImplementedError, ValueError, TypeError, AttributeError):
                    return model.with_structured_output(form, method="json_schema").first
        return model


def _is_from_server(error: BaseException) -> bool:
    return is_passing(error) or status_of(error) is not None
