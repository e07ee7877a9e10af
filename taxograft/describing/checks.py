"""The exact rules that every draft meets, whichever model wrote it."""

import re
from collections.abc import Iterable
from functools import cached_property
from statistics import mode

from taxograft.prompts.describing import Term
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.citing import without_ids
from taxograft.taxonomy.details import Detail, details_of
from taxograft.taxonomy.labels import name_key, stems, words
from taxograft.taxonomy.language import is_written_in, script_of

_LONGEST_DEFINITION = 700
_LONGEST_NAME = 120
_EMPTY = set(stems("any the that which kind type sort form are"))
_CITATION = re.compile(
    r"://|\bwww\.|\b(?i:doi|isbn|pmid)\b|\b10\.\d{4,}/|\b[A-Za-z]{2,}[:_]\d{3,}|\bet al\b|\[\d+\]"
    r"|\([A-Z][^()]*,? (?:1[6-9]|20)\d\d[a-z]?\)"
)


class Checks:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._claimed: dict[str, str] = {}

    def claim(self, label: str, details: Iterable[Detail] = ()) -> None:
        """Keep its names for the new concept with this label."""
        for name in (label, *(detail.text for detail in details if detail.kind in ("label", "exact"))):
            self._claimed.setdefault(name_key(name), label)

    def flaw(self, term: Term, draft: Detail, label: str) -> str:
        """Empty if there is none. `label` is the term's name in the draft's language."""
        longest = _LONGEST_DEFINITION if draft.kind == "definition" else _LONGEST_NAME
        if not words(draft.text) or len(draft.text) > longest:
            return "was malformed"
        if _CITATION.search(draft.text):
            return "held a citation or an id"
        if not self._is_in_its_language(draft):
            return "was in the wrong language"
        if draft.kind == "definition":
            if draft.text.casefold() in self._definitions:
                return "was another concept's definition"
            return "was circular" if _is_circular(draft.text, label, term.path[-1]) else ""
        taken = (
            self._taxonomy.named(draft.text)
            or self._claimed.get(name_key(draft.text), term.label) != term.label
        )
        return "was another concept's name" if taken or name_key(draft.text) in self._retired else ""

    def _is_in_its_language(self, draft: Detail) -> bool:
        """A name is too short to identify, and may be a loan word, so only its script counts."""
        if draft.kind == "definition":
            return is_written_in(draft.text, draft.language or self._taxonomy.language or "en")
        scripts = {script_of(word) for word in words(draft.text) if word[0].isalpha()}
        usual = self._scripts.get(draft.language)
        return not (scripts and usual) or usual in scripts

    @cached_property
    def _scripts(self) -> dict[str, str]:
        """That of most names in each language."""
        seen: dict[str, list[str]] = {}
        for concept in self._taxonomy:
            for text, language in [(concept.label, ""), *((n.text, n.language) for n in concept.names)]:
                seen.setdefault(language, []).append(script_of(text))
        return {language: mode(scripts) for language, scripts in seen.items()}

    @cached_property
    def _definitions(self) -> set[str]:
        details = (detail for concept in self._taxonomy for detail in details_of(concept))
        return {without_ids(d.text).casefold() for d in details if d.kind == "definition"}

    @cached_property
    def _retired(self) -> set[str]:
        return {name_key(concept.label) for concept in self._taxonomy.deprecated}


def _is_circular(definition: str, label: str, parent: str) -> bool:
    """It names the term before it has said anything else of it, or says next to nothing."""
    term, above = (f" {' '.join(stems(text))} " for text in (label, parent))
    opening = f" {' '.join(stems(re.split(r'[.;:,] ', definition)[0]))} "
    # "Leaf" may be "a leaf organ that ...", if that is its parent.
    opening = opening.replace(above, " ") if term in above else opening
    adds = set(stems(definition)) - {*stems(label), *stems(parent)}
    is_spaced = " " in definition
    return bool(label and term in opening) or (
        is_spaced and sum(len(word) > 2 for word in adds - _EMPTY) == 0
    )
