"""What a chat model's message comes to: its answer without its thinking, or why there is none."""

import json
import re

from langchain_core.messages import AIMessage

from taxograft.models.protocol import Reply, guess_tokens
from taxograft.models.served.retries import BrokenReplyError

REFUSED = "the provider refused to answer"
THOUGHT_TOO_LONG = "the model thought until its tokens ran out"
# The opening tag may have been part of the prompt.
_THINKING = re.compile(
    r"<(think|thinking)>.*?(</\1>|\Z)|\[THINK\].*?(\[/THINK\]|\Z)|\A.*?(</think>|\[/THINK\])", re.DOTALL
)
_ENDINGS = ("normalized_finish_reason", "done_reason", "finish_reason", "stop_reason")
_CUT_OFF = ("length", "max_tokens", "context_exceeded")
_REFUSALS = ("refusal", "content_filter")
_REFUSING_ERROR = re.compile(r"content.?(filter|management policy)|usage policy", re.IGNORECASE)


def ending_of(message: AIMessage) -> str:
    """Why the reply ended, if the server says."""
    blocked = (message.response_metadata.get("prompt_feedback") or {}).get("block_reason")
    if blocked or message.additional_kwargs.get("refusal"):
        return "refusal"
    return str(next(filter(None, map(message.response_metadata.get, _ENDINGS)), "")).lower()


def reply_in(message: AIMessage) -> Reply:
    text, ending = _answer(message), ending_of(message)
    if ending in _REFUSALS:
        return Reply(error=REFUSED)
    if not text and ending in _CUT_OFF:
        return Reply(complete=False, error=THOUGHT_TOO_LONG)
    if ending == "error" or (ending and not text):
        raise BrokenReplyError("the reply is empty" if not text else "the reply broke off")
    return Reply(text, complete=ending not in _CUT_OFF)


def is_cut_off_by_thinking(message: AIMessage) -> bool:
    """Servers keep thinking apart or hide it, but it shows in the tokens that the answer did not take."""
    answer = _answer(message)
    spent = message.usage_metadata["output_tokens"] if message.usage_metadata else 0
    thought = not answer or _THINKING.search(message.text) or spent > 2 * guess_tokens(answer)
    return ending_of(message) in _CUT_OFF and bool(thought)


def message_in(error: Exception) -> AIMessage | None:
    """Some clients raise on a refusal, and OpenAI's on JSON that was cut off."""
    if completion := getattr(error, "completion", None):
        choice, usage = completion.choices[0], completion.usage
        message = AIMessage(choice.message.content or "")
        message.response_metadata["finish_reason"] = choice.finish_reason
        if usage:
            message.usage_metadata = {
                "input_tokens": usage.prompt_tokens,
                "output_tokens": usage.completion_tokens,
                "total_tokens": usage.total_tokens,
            }
        return message
    if _REFUSING_ERROR.search(str(error)):
        return AIMessage("", response_metadata={"finish_reason": "refusal"})
    return None


def _answer(message: AIMessage) -> str:
    # Some providers' structured output is a call of a tool.
    text = json.dumps(message.tool_calls[0]["args"]) if message.tool_calls else message.text
    # JSON can carry half a surrogate pair, which no file can hold.
    return _THINKING.sub("", re.sub("[\ud800-\udfff]", "\ufffd", text)).strip()
