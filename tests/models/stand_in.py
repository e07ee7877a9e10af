"""A loopback server that answers in the form of each provider, and is as strict as they are."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "right-key"
INPUT_TOKENS, ANSWER_TOKENS = 11, 5
_KEY_HEADERS = ("Authorization", "x-api-key", "api-key", "x-goog-api-key")
_LIMITS = ("max_tokens", "max_completion_tokens", "maxOutputTokens", "maxTokens", "num_predict")
_LIMITS += ("max_output_tokens",)
_SCHEMAS = ("response_format", "output_config", "responseJsonSchema", "outputConfig", "format", "text")


@dataclass
class Received:
    options: dict
    """The body's fields, with those of its nested settings."""

    @property
    def limit(self):
        return next(self.options[name] for name in _LIMITS if name in self.options)

    @property
    def schema(self):
        return next((json.dumps(self.options[name]) for name in _SCHEMAS if self.options.get(name)), "")

    @property
    def is_probe(self):
        return "Say yes." in json.dumps(self.options)


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received = []
        self.text, self.ending = "Pugs", "stop"
        """`ending` is "stop", "length", "refusal" or "filter" (the prompt was blocked)."""
        self.thinking = 0
        """Tokens that each reply takes before its answer begins."""
        self.status_for = lambda received: 200
        self.listing = None
        self.shown = {}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def asked(self):
        return [received for received in self.received if not received.is_probe]

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send(self.server.listing) if self.server.listing else self.refuse(403)

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            return self.send({"model_info": {}} | server.shown)
        for nested in ("generationConfig", "inferenceConfig", "options"):
            body |= body.get(nested, {})
        server.received.append(received := Received(body))
        form = next(form for part, form in _FORMS.items() if part in self.path)
        if form is not _ollama and not any(KEY in self.headers.get(name, "") for name in _KEY_HEADERS):
            return self.refuse(400, "API key not valid.") if form is _gemini else self.refuse(401)
        if (status := server.status_for(received)) != 200:
            return self.refuse(status)
        text, ending = ("Yes", "stop") if received.is_probe else (server.text, server.ending)
        if ending == "filter" and "/deployments/" in self.path:
            return self.refuse(400, "The prompt triggered Azure OpenAI's content management policy.")
        if server.thinking + ANSWER_TOKENS > received.limit:
            return self.send(form("", "length", received.limit, 0))
        return self.send(form(text, ending, server.thinking, ANSWER_TOKENS))

    def refuse(self, status, message="Not taken."):
        error = message if self.path.startswith("/api/") else {"code": status, "message": message}
        self.send({"error": error, "message": message}, status)

    def send(self, body, status=200):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _openai(text, ending, thought, said):
    message = {"role": "assistant", "content": text}
    if ending == "refusal":
        message |= {"content": None, "refusal": "I cannot help with that."}
    reason = {"refusal": "stop", "filter": "content_filter"}.get(ending, ending)
    spent = thought + said
    return {
        "model": "any",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": spent, "total_tokens": 0},
    }


def _openai_responses(text, ending, thought, said):
    part = {"type": "output_text", "text": text, "annotations": []}
    if ending == "refusal":
        part = {"type": "refusal", "refusal": "I cannot help with that."}
    reason = {"length": "max_output_tokens", "filter": "content_filter"}.get(ending)
    return {
        **{"id": "1", "model": "any", "status": "incomplete" if reason else "completed"},
        "incomplete_details": reason and {"reason": reason},
        "output": [{"id": "2", "type": "message", "role": "assistant", "content": [part]}],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": thought + said, "total_tokens": 0},
    }


def _anthropic(text, ending, thought, said):
    blocks = [{"type": "thinking", "thinking": "Cats?", "signature": "x"}] * bool(thought)
    return {
        **{"id": "1", "type": "message", "role": "assistant", "model": "any"},
        "content": blocks + [{"type": "text", "text": text}] * bool(text),
        "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(ending, "refusal"),
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": thought + said},
    }


def _gemini(text, ending, thought, said):
    if ending == "filter":
        return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    parts = [{"text": "Cats?", "thought": True}] * bool(thought) + [{"text": text}] * bool(text)
    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[ending]
    counts = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": said, "thoughtsTokenCount": thought}
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
        "usageMetadata": counts | {"totalTokenCount": sum(counts.values())},
    }


def _bedrock(text, ending, thought, said):
    blocks = [{"reasoningContent": {"reasoningText": {"text": "Cats?", "signature": "x"}}}] * bool(thought)
    reasons = {"stop": "end_turn", "length": "max_tokens", "refusal": "guardrail_intervened"}
    return {
        "output": {"message": {"role": "assistant", "content": blocks + [{"text": text}] * bool(text)}},
        "stopReason": reasons.get(ending, "content_filtered"),
        "usage": {"inputTokens": INPUT_TOKENS, "outputTokens": thought + said, "totalTokens": 0},
        "metrics": {"latencyMs": 1},
    }


def _ollama(text, ending, thought, said):
    return {
        "message": {"role": "assistant", "content": text, "thinking": "Cats?" * bool(thought)},
        **{"done": True, "done_reason": ending},
        **{"prompt_eval_count": INPUT_TOKENS, "eval_count": thought + said},
    }


_FORMS = {
    "/chat/completions": _openai,
    "/v1/responses": _openai_responses,
    "/v1/messages": _anthropic,
    ":generateContent": _gemini,
    "/converse": _bedrock,
    "/api/chat": _ollama,
}
