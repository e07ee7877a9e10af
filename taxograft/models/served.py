"""Any LangChain chat model, Ollama's among them, as a language model."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import httpx
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langgraph.constants import TAG_NOSTREAM

from taxograft.errors import ModelError
from taxograft.models.protocol import ChatPrompt, Reply, Usage

DEFAULT_WINDOW = 4096
_THINKING = re.compile(r"<think>.*?(</think>|\Z)|\A.*?</think>", re.DOTALL)


class ServedModel:
    def __init__(self, chat_model: BaseChatModel, name: str, concurrency: int) -> None:
        self.name = name
        self.window = getattr(chat_model, "num_ctx", None) or DEFAULT_WINDOW
        self.usage = Usage()
        self._chat_model = chat_model
        self._concurrency = concurrency

    def count_tokens(self, text: str) -> int:
        """A generous guess, since the server cuts a long prompt without a word."""
        return len(text.encode()) // 3 + 1

    def chat(
        self, prompts: Sequence[ChatPrompt], *, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> list[Reply]:
        wanted = {
            "num_predict": max_tokens,
            "max_tokens": max_tokens,
            "temperature": temperature,
            "seed": seed,
        }
        fields = type(self._chat_model).model_fields
        model = self._chat_model.model_copy(update={k: v for k, v in wanted.items() if k in fields})
        with ThreadPoolExecutor(self._concurrency) as pool:
            messages = list(pool.map(lambda prompt: self._ask(model, prompt), prompts))
        return [self._reply(message) for message in messages]

    def _ask(self, model: BaseChatModel, prompt: ChatPrompt) -> AIMessage:
        try:
            return model.invoke(prompt.messages(), {"tags": [TAG_NOSTREAM]})
        except (httpx.ConnectError, ConnectionError) as error:
            raise ModelError(f"Cannot reach the server of {self.name}. Start it (`ollama serve`).") from error
        except Exception as error:
            if getattr(error, "status_code", None) == 404:
                remedy = f"ollama pull {self.name.removeprefix('ollama:')}"
                raise ModelError(f"The server has no model {self.name}. Run `{remedy}`.") from error
            raise

    def _reply(self, message: AIMessage) -> Reply:
        self.usage.calls += 1
        if message.usage_metadata:
            self.usage.input_tokens += message.usage_metadata["input_tokens"]
            self.usage.output_tokens += message.usage_metadata["output_tokens"]
        ending = message.response_metadata.get("done_reason") or message.response_metadata.get(
            "finish_reason"
        )
        return Reply(_THINKING.sub("", message.text).strip(), complete=ending != "length")
