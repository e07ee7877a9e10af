"""A small made-up taxonomy whose every leaf has a word of its own, and models that know it."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

from taxograft.taxonomy import Concept, Taxonomy
from tests.scripted import ScriptedChat, WordEmbedder, proposing

GROUPS = {"animal": ("bird", "frog", "moth"), "plant": ("fern", "palm", "reed")}


def nature(synonyms=False):
    """39 concepts, of which a mask hides 7."""
    taxonomy = Taxonomy([Concept("nature", "nature")], language="en")
    words = ("".join(letters) for letters in product("bdgkp", "aeiou", ["lvin", "rdok"]))
    for group, families in GROUPS.items():
        taxonomy.add(Concept(group, group), "nature")
        for family in families:
            taxonomy.add(Concept(family, family), group)
            for _ in range(5):
                label = f"{next(words)} {family}"
                taxonomy.add(Concept(label, label).with_synonyms(*[f"true {label}"] * synonyms), family)
    return taxonomy


def oracle(taxonomy, first=()):
    """Offers each concept's real children, after some that it makes of `first`."""
    return proposing(
        lambda label: [f"{word} {label}" for word in first] + taxonomy.labels(taxonomy.children(label))
    )


def judge(accepts):
    def answer(prompt):
        parent, label = re.search(r"Parent: (.*)\n.*\nCandidate: (.*)", prompt).groups()
        is_type = accepts(parent, label)
        verdict = {"accept": is_type, "is_type_of_parent": is_type, "is_redundant": False}
        return json.dumps(verdict | {"confidence": 0.9, "reason": "scripted"})

    return ScriptedChat(answer=answer)


def embedders():
    return {"embedder": WordEmbedder(), "soft_embedder": WordEmbedder()}


@contextmanager
def serving(files):
    """A local server of `files[path]`. Yields its address, and the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path in files else 404)
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
