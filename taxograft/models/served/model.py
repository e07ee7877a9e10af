"""Any LangChain chat model, Ollama's among them, as a language model."""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import partial

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langgraph.constants import TAG_NOSTREAM

from taxograft.errors import TaxograftError, cause_of
from taxograft.models.protocol import ChatPrompt, Reply, Usage
from taxograft.models.served.retries import ATTEMPTS, BrokenReplyError, is_passing, patiently, status_of
from taxograft.models.served.servers import server_of
from taxograft.models.served.threads import as_finished

_THINKING = re.compile(r"<(think|thinking)>.*?(</\1>|\Z)|\A.*?</think>", re.DOTALL)
_CUT_OFF = ("length", "max_tokens")
_PROBE = ChatPrompt("Say yes.")
# Half a minute in all, which lets a server restart.
_PROBE_ATTEMPTS = ATTEMPTS + 2


class ServedModel:
    def __init__(self, chat_model: BaseChatModel, name: str, concurrency: int) -> None:
        self.name = name
        self.server = server_of(chat_model, name)
        self.window = self.server.window
        self.usage = Usage()
        self._concurrency = concurrency
        self._counting = threading.Lock()

    @property
    def identity(self) -> str:
        return f"{self.name} {self.server.version}".strip()

    def check(self) -> None:
        """Raise now if the server is down, lacks the model or refuses the key."""
        if not self.server.look_up():
            try:
                self._request(self._tuned(max_tokens=1), _PROBE)
            except Exception as error:
                if _is_permanent(error):
                    raise self.server.failure(error) from error
        self.window = self.server.window

    def count_tokens(self, text: str) -> int:
        """A generous guess, since the server cuts a long prompt without a word."""
        return len(text.encode()) // 3 + 1

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        replies = dict(self.replies(prompts, max_tokens=max_tokens, temperature=temperature, seed=seed))
        return [replies[index] for index in range(len(prompts))]

    def replies(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float, seed: int
    ) -> Iterator[tuple[int, Reply]]:
        """Each prompt's index and reply, as they arrive."""
        ask = partial(self._ask, self._tuned(max_tokens, temperature, seed))
        return as_finished(ask, prompts, self._concurrency)

    def _tuned(self, max_tokens: int, temperature: float = 0.0, seed: int = 0) -> BaseChatModel:
        """A copy, since options given with a call would replace all of ChatOllama's own."""
        wanted = self.server.reply_limit(max_tokens) | {"temperature": temperature, "seed": seed}
        model = self.server.chat_model
        return model.model_copy(update={k: v for k, v in wanted.items() if k in type(model).model_fields})

    def _ask(self, model: BaseChatModel, prompt: ChatPrompt, *, again: bool = False) -> Reply:
        try:
            return patiently(lambda: self._reply(self._request(model, prompt)))
        except TaxograftError:
            raise
        except Exception as error:
            if _is_permanent(error):
                raise self.server.failure(error) from error
            if _is_from_server(error) and self._await_server() and not again:
                return self._ask(model, prompt, again=True)
            return Reply(error=cause_of(error))

    def _await_server(self) -> bool:
        """Tell one bad item from a bad server, which raises. True if the server had to be waited for."""
        tries = 0

        def probe() -> None:
            nonlocal tries
            tries += 1
            self._request(self._tuned(max_tokens=1), _PROBE)

        try:
            patiently(probe, attempts=_PROBE_ATTEMPTS)
        except Exception as error:
            if _is_from_server(error):
                raise self.server.failure(error) from error
        return tries > 1

    def _request(self, model: BaseChatModel, prompt: ChatPrompt) -> AIMessage:
        try:
            message = model.invoke(prompt.messages(), {"tags": [TAG_NOSTREAM]})
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            # A client fails in these ways on a body that is not the JSON it expects.
            if self.server.address and status_of(error) is None:
                raise BrokenReplyError(f"the server's answer cannot be read: {cause_of(error)}") from error
            raise
        if self.server.marks_ending and not _ending(message):
            raise BrokenReplyError("the reply broke off")
        return message

    def _reply(self, message: AIMessage) -> Reply:
        with self._counting:
            self.usage.calls += 1
            if message.usage_metadata:
                self.usage.input_tokens += message.usage_metadata["input_tokens"]
                self.usage.output_tokens += message.usage_metadata["output_tokens"]
        # JSON can carry half a surrogate pair, which no file can hold.
        text = _THINKING.sub("", re.sub("[\ud800-\udfff]", "\ufffd", message.text)).strip()
        ending = _ending(message)
        if not text and ending in _CUT_OFF:
            return Reply(complete=False, error="the model thought until its tokens ran out")
        if not text and ending:
            raise BrokenReplyError("the reply is empty")
        return Reply(text, complete=ending not in _CUT_OFF)


def _ending(message: AIMessage) -> str:
    reasons = map(message.response_metadata.get, ("done_reason", "finish_reason", "stop_reason"))
    return str(next(filter(None, reasons), "")).lower()


def _is_permanent(error: BaseException) -> bool:
    return status_of(error) in (401, 403, 404)


def _is_from_server(error: BaseException) -> bool:
    return is_passing(error) or status_of(error) is not None
