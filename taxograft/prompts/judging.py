"""Prompts that ask for a verdict: ReLTEx's judge (appendix A.2), and LITE's measures (section 6.3).

Each has worked examples, without which a small model does not keep to the form of the answer.
"""

import json
from collections.abc import Sequence

from taxograft.models.protocol import ChatPrompt
from taxograft.prompts.context import Context
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_JUDGE = """You review additions to a taxonomy. Should the candidate become a new child of the parent?
It should if it is above all a real type or category of the parent. It should not if it repeats one of the \
present children, or is merely associated with the parent.
Answer with one JSON object and nothing else, with these five fields:
"reason" (a few words), "is_type_of_parent" (true or false), "is_redundant" (true or false), \
"accept" (true or false), "confidence" (a number from 0 to 1)."""
_STRINGS = Context(["instrument", "string instrument"], ["violin", "harp"])
_DOGS = Context(["animal", "dog"], ["poodle", "beagle"])
_JUDGED = (
    (_STRINGS, "cello", "a further string instrument", True, False),
    (_STRINGS, "fiddle", "another name for violin", True, True),
    (_DOGS, "leash", "used with dogs, but no dog", False, False),
    (_DOGS, "terrier", "a further kind of dog", True, False),
)

_SCALE = "Answer with one whole number from 0 (worst) to 10 (best), and nothing else."


def judge_prompt(context: Context, candidate: str, guidance: str = "") -> ChatPrompt:
    system = f"{_JUDGE}\nHouse rules: {guidance}" if guidance else _JUDGE
    examples = tuple(
        (_case(shown, label), _verdict(reason, is_type, is_redundant))
        for shown, label, reason, is_type, is_redundant in _JUDGED
    )
    return ChatPrompt(_case(context, candidate), system, examples)


def clarity_prompt(label: str) -> ChatPrompt:
    """Single Concept Accuracy."""
    task = "Rate how clear, valid and coherent a name is as one concept of a taxonomy."
    rated = {"string instrument": 10, "stuff of the and": 0, "various sounding things": 3, "cello": 9}
    examples = tuple((f"Name: {name}", str(score)) for name, score in rated.items())
    return ChatPrompt(f"Name: {label}", f"{task} {_SCALE}", examples)


def relation_prompt(parent: str, child: str) -> ChatPrompt:
    """Hierarchy Relationship Rationality."""
    task = "Rate how logical it is that the child stands directly under the parent in a taxonomy."
    rated = {("dog", "poodle"): 10, ("cello", "harbour"): 0, ("dog", "leash"): 3, ("instrument", "drum"): 9}
    form = "Parent: {}\nChild: {}".format
    examples = tuple((form(*edge), str(score)) for edge, score in rated.items())
    return ChatPrompt(form(parent, child), f"{task} {_SCALE}", examples)


def distinctness_prompt(parent: str, children: Sequence[str]) -> ChatPrompt:
    """Hierarchy Relationship Exclusivity and Independence, as one score."""
    task = "Rate how distinct the children of a concept are: none should repeat or overlap another."
    rated = {
        ("dog", "poodle, beagle, terrier"): 10,
        ("sofa", "couch, settee, couches"): 0,
        ("string instrument", "violin, fiddle, harp, cello"): 5,
    }
    form = "Concept: {}\nChildren: {}".format
    examples = tuple((form(*family), str(score)) for family, score in rated.items())
    return ChatPrompt(form(parent, ", ".join(children)), f"{task} {_SCALE}", examples)


def _case(context: Context, candidate: str) -> str:
    return (
        f"Path: {PATH_SEPARATOR.join(context.path)}\nParent: {context.label}\n"
        f"Present children: {', '.join(context.children) or 'none'}\nCandidate: {candidate}"
    )


def _verdict(reason: str, is_type: bool, is_redundant: bool) -> str:
    fields = {"reason": reason, "is_type_of_parent": is_type, "is_redundant": is_redundant}
    return json.dumps(fields | {"accept": is_type and not is_redundant, "confidence": 0.9})
