"""Definitions that cite the concepts they mention: "A leaf (PO:0025034) that ...".

A model never sees or supplies an id. They are taken out of its examples, and looked up for its drafts.
"""

import re
from collections import Counter
from functools import cached_property

from taxograft.taxonomy.hierarchy import Taxonomy

_CITED = re.compile(r" \((\w+:\d+)\)(?:(?= (\w+))|)")
_WORD = re.compile(r"[\w-]+")
_LONGEST_LABEL = 8


def without_ids(definition: str) -> str:
    return _CITED.sub("", definition)


class Citing:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy

    @cached_property
    def _followers(self) -> set[str] | None:
        """The words before which a mention may end, since "leaf scar" does not mention "leaf".

        None where most definitions cite nothing.
        """
        taxonomy = self._taxonomy
        cited = [_CITED.findall(concept.definition) for concept in taxonomy if concept.definition]
        if 2 * sum(any(id in taxonomy for id, _ in found) for found in cited) <= len(cited):
            return None
        counts = Counter(word for found in cited for _, word in found)
        heads = {concept.label.rpartition(" ")[2] for concept in taxonomy}
        return {word for word, count in counts.items() if count > 1 and word.removesuffix("s") not in heads}

    def cite(self, definition: str, parent: str) -> str:
        """With an id after each concept's first mention, if most of the file's definitions have such ids."""
        if self._followers is None:
            return definition
        words, text, done, seen = list(_WORD.finditer(definition)), "", 0, set[str]()
        for first, word in enumerate(words):
            for last in reversed(words[first : first + _LONGEST_LABEL]) if word.start() >= done else ():
                id = self._concept(definition[word.start() : last.end()])
                following = (
                    _WORD.match(definition, last.end() + 1) if definition[last.end() :][:1] == " " else None
                )
                if id and (not following or following[0] in self._followers or (id == parent and not seen)):
                    text += definition[done : last.end()] + f" ({id})" * (id not in seen)
                    done = last.end()
                    seen.add(id)
                    break
        return text + definition[done:]

    def _concept(self, phrase: str) -> str | None:
        labelled = [
            id
            for id in self._taxonomy.named(phrase)
            if phrase.removesuffix("s") in _forms(self._taxonomy.label(id))
        ]
        return labelled[0] if len(labelled) == 1 else None


def _forms(label: str) -> tuple[str, str]:
    return label.removesuffix("s"), label.capitalize().removesuffix("s")
