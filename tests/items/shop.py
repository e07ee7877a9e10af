"""A small shop whose kinds of items differ in their words, and a model that names them."""

import json
import re
from collections import Counter
from pathlib import Path

import taxograft
from tests.scripted import ScriptedChat, WordEmbedder

TREE = "Shop > Tools > Saws\nShop > Tools > Drills\nShop > Garden > Seeds\nShop > Garden > Hoses\n"
_MAKES = ("Acme", "Borg", "Crown", "Delta", "Eagle", "Forge", "Giant", "Husky")


def products(kind, category, count=8):
    return [(f"{make} {kind}", category) for make in _MAKES[:count]]


FILED = [
    *products("sharp saw", "Shop > Tools > Saws"),
    *products("cordless drill", "Shop > Tools > Drills"),
    *products("flower seeds", "Shop > Garden > Seeds"),
    *products("green hose", "Shop > Garden > Hoses"),
]
PILED = [*products("claw hammer", "Shop > Tools"), *products("steel chisel", "Shop > Tools", 5)]


def write_shop(rows=(*FILED, *PILED), tree=TREE):
    Path("shop.txt").write_text(tree)
    Path("items.csv").write_text("title,category\n" + "".join(f"{text},{place}\n" for text, place in rows))


def namer(names=lambda word: [f"{word}s"]):
    """Answers with `names` of the last word that most of a group's items end in."""

    def answer(prompt):
        words = Counter(line.split()[-1] for line in re.findall(r"^- (.*)$", prompt, re.MULTILINE))
        return json.dumps({"names": names(words.most_common(1)[0][0]), "parent": ""})

    return ScriptedChat(answer=answer)


def expand(**options):
    defaults = {"model": namer(), "embedder": WordEmbedder(), "validator": "none"}
    return taxograft.expand(
        "shop.txt", **defaults | ({} if "reference" in options else {"items": "items.csv"}) | options
    )


def additions(result):
    return [(proposal.parent, proposal.label) for proposal in result.passed]
