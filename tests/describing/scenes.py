"""A small ontology in the Plant Ontology's manner, and a scripted model that drafts for it."""

import json
import re
from pathlib import Path

import taxograft
from tests.scripted import ScriptedChat, WordEmbedder, concept_in

_TERMS = [
    ("plant organ", 0, "A part of a plant with one function.", "órgano vegetal"),
    ("root", 1, "A plant organ (X:01) that grows into the soil.", "raíz"),
    ("leaf", 1, "A plant organ (X:01) that is flat and is borne on a stem (X:04).", "hoja"),
    ("stem", 1, "A plant organ (X:01) that bears a leaf (X:03).", "tallo"),
    ("taproot", 2, "A root (X:02) that is the main one.", "raíz principal"),
]
ONTOLOGY = 'format-version: 1.2\nsynonymtypedef: Spanish "Spanish synonym" EXACT\nontology: x\n' + "".join(
    f'\n[Term]\nid: X:0{number}\nname: {name}\ndef: "{definition}" [X:curators]\n'
    f'synonym: "{spanish} (Spanish, exact)" EXACT Spanish []\nsynonym: "{name} proper (exact)" EXACT []\n'
    + f"is_a: X:0{parent}\n"
    * bool(parent)
    for number, (name, parent, definition, spanish) in enumerate(_TERMS, 1)
)
DRAFTS = {
    "prop root": {
        "definition": "A root that arises from a stem and leaves a leaf scar.",
        "label_es": "raíz fúlcrea",
        "synonyms": "stilt root",
    },
    "aerial root": {"definition": "A root that grows above the ground.", "label_es": "raíz aérea"},
}


def editor(drafts=DRAFTS, children=("prop root",)):
    """Suggests `children` under root, keeps every name, and drafts from `drafts`."""

    def answer(prompt):
        names = re.findall(r"^\d+\. (.*)$", prompt, re.MULTILINE)
        if prompt.startswith("Existing entries:"):
            texts = {n: [{"field": f, "text": t} for f, t in drafts.get(n, {}).items()] for n in names}
            return json.dumps({"entries": [{"term": name, "texts": texts[name]} for name in names]})
        if "Suggested children:" in prompt:
            kept = {"verdict": "keep", "concept": None, "reason": "sound", "confidence": 0.9}
            return json.dumps({"verdicts": [kept | {"name": name} for name in names]})
        return json.dumps({"children": list(children) * (concept_in(prompt) == "root")})

    return ScriptedChat(answer=answer)


def expanded(model=None, content=ONTOLOGY, file="x.obo", **options):
    Path(file).write_text(content, encoding="utf-8")
    options = {"only": ["root"], "depth": 1, "validator": "family", "embedder": WordEmbedder()} | options
    return taxograft.expand(file, model=model or editor(), as_command=True, **options)


def texts(details):
    return {str(detail.field): detail.text for detail in details if detail.text}


def applied(sheet=None, **options):
    """The texts of each addition."""
    result = taxograft.apply("x.obo", sheet, out="out.obo", **options)
    assert result.left_out == []
    return {addition.label: texts(addition.details) for addition in result.additions}
