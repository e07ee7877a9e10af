"""A model server on the loopback address that speaks Ollama's and OpenAI's protocols, with faults."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.faults.scenes import names_under

VERDICT = {
    "accept": True,
    "is_type_of_parent": True,
    "is_redundant": False,
    "confidence": 0.9,
    "reason": "ok",
}


class FaultyServer(ThreadingHTTPServer):
    """`faults[topic]` lists what the next requests about a concept, or a judged name, meet.

    A fault is a status, the name of a `_Handler` method, or `{"text": ..., "ending": ...}`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = {}
        self.always = None
        self.digest = "one"
        self.context_length = 8192
        self.key = None
        self.asked = []
        self.bodies = []
        self.on_request = lambda topic: None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that has given up is no news."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.server.always == "silence":
            return self.silence()
        if self.server.key and self.headers["Authorization"] != f"Bearer {self.server.key}":
            return self.refuse(401)
        tags = [{"name": "tiny:latest", "digest": self.server.digest}]
        return self.send(json.dumps({"models": tags, "data": [{"id": "tiny"}]}))

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if server.key and self.headers["Authorization"] != f"Bearer {server.key}":
            return self.refuse(401)
        if body["model"] != "tiny":
            return self.refuse(404)
        if self.path == "/api/show":
            facts = {"general.architecture": "llama", "llama.context_length": server.context_length}
            return self.send(json.dumps({"model_info": facts}))
        named = re.findall(r"^(Concept|Candidate): (.*)$", body["messages"][-1]["content"], re.MULTILINE)
        kind, topic = named[-1] if named else ("", "")
        if topic:
            server.asked.append(topic)
            server.bodies.append(body)
            server.on_request(topic)
        self.text = json.dumps(VERDICT) if kind == "Candidate" else "\n".join(names_under(topic))
        fault = server.faults[topic].pop(0) if server.faults.get(topic) else server.always or {}
        if isinstance(fault, int):
            return self.refuse(fault)
        return self.answer(**fault) if isinstance(fault, dict) else getattr(self, fault)()

    def answer(self, text=None, ending="stop"):
        message = {"role": "assistant", "content": self.text if text is None else text}
        if self.path.startswith("/v1"):
            return self.send(
                json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": ending}]})
            )
        last = {"message": message | {"content": ""}, "done": True, "done_reason": ending}
        return self.send(f"{json.dumps({'message': message, 'done': False})}\n{json.dumps(last)}\n")

    def refuse(self, status):
        self.send(json.dumps({"error": f"fault {status}"}), status)

    def slow_down(self):
        self.send("{}", 429, retry_after=7)

    def silence(self):
        self.server.closing.wait(60)

    def hang_up(self):
        """Close the connection without a word."""

    def broken_body(self):
        self.send('{"message": {"content": "Half', missing=100)

    def unfinished_stream(self):
        self.send(
            json.dumps({"message": {"role": "assistant", "content": "Half a Na"}, "done": False}) + "\n"
        )

    def error_in_stream(self):
        self.send(json.dumps({"error": "the runner has stopped"}) + "\n")

    def web_page(self):
        self.send("<html>Bad gateway</html>")

    def send(self, text, status=200, missing=0, retry_after=0):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text.encode()) + missing))
            self.send_header("Retry-After", str(retry_after))
            self.end_headers()
            self.wfile.write(text.encode())
