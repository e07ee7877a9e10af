"""Write a new label as the taxonomy writes its own."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from taxograft.taxonomy.labels import readable
from taxograft.taxonomy.language import primary_language

Case = Literal["lower", "sentence", "title", "upper", "camel", "lower-camel", "snake", "kebab"]

_CASES: tuple[Case, ...] = ("lower", "title", "sentence", "upper", "camel", "lower-camel", "snake", "kebab")
_MINOR_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
    | {"de", "del", "des", "du", "e", "el", "en", "et", "la", "le", "para", "pour", "und", "y"}
)
_MINOR_OUTSIDE_ENGLISH = frozenset(
    {"à", "al", "au", "aux", "avec", "com", "con", "da", "dans", "das", "dei", "della", "di", "do", "dos"}
    | {"em", "het", "las", "les", "los", "met", "o", "ou", "par", "per", "por", "sans", "sin", "sur", "van"}
    | {"voor"}
)
_GERMAN_PARTICLES = frozenset(
    {"am", "an", "auf", "aus", "bei", "der", "des", "für", "im", "in", "mit", "oder", "ohne", "und", "von"}
    | {"zu", "zum", "zur"}
)
_ELIDED = re.compile(r"([dl]['’])(\w.*)", re.I)
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
# A few siblings do not outvote the whole taxonomy; a long list of them does.
_WEIGHT_OF_WHOLE = 3


class Style:
    def __init__(self, labels: Iterable[str], language: str | None = None) -> None:
        code = primary_language(language)
        # There a capital marks a noun, and is no matter of style.
        self._nouns_have_capitals = code in ("de", "gsw", "lb")
        self._minor = _MINOR_WORDS if code == "en" else _MINOR_WORDS | _MINOR_OUTSIDE_ENGLISH
        distinct = list(dict.fromkeys(labels))
        votes = Counter(case for label in distinct for case in _possible_cases(label))
        self._shares = {case: votes[case] / max(1, len(distinct)) for case in _CASES}
        later_words = {word for label in distinct for word in _WORD.findall(label)[1:]}
        self._names = {word for word in later_words if word.istitle() and word.lower() not in later_words}
        self._ampersand = sum((" & " in label) - (" and " in label.lower()) for label in distinct) > 0

    def case(self, siblings: Sequence[str] = ()) -> Case:
        votes = Counter(case for label in siblings for case in _possible_cases(label))
        return max(_CASES, key=lambda case: votes[case] + _WEIGHT_OF_WHOLE * self._shares[case])

    def apply(self, label: str, case: Case, *, keep_capitals: bool = False) -> str:
        """`iPhone`, `mRNA` and `EU` stay as they are. `keep_capitals` takes any capital for a proper name."""
        if case in ("camel", "lower-camel", "snake", "kebab"):
            return _identifier(_WORD.findall(readable(label.replace("&", " and "))), case)
        if self._ampersand:
            label = re.sub(r" [Aa]nd ", " & ", label)
        if case == "upper":
            return label.upper()
        if label.isupper() and len(_WORD.findall(label)) > 1 and max(map(len, label.split())) > 4:
            label = label.lower()

        def recase(match: re.Match[str]) -> str:
            word, first = match.group(), match.start() == 0
            if word[1:] != word[1:].lower() or (len(word) == 1 and word.isupper()):
                return word
            if self._nouns_have_capitals and case != "lower" and not first:
                return word.lower() if word.lower() in _GERMAN_PARTICLES else word
            if case == "title" and not first:
                if word.lower() in self._minor:
                    return word.lower()
                if elided := _ELIDED.fullmatch(word):
                    return elided[1].lower() + elided[2].capitalize()
                return word if label[match.start() - 1] == "-" else word.capitalize()
            if first and case != "lower":
                return word.capitalize()
            return word if keep_capitals or word in self._names else word.lower()

        return _WORD.sub(recase, label)


def _identifier(words: list[str], case: Case) -> str:
    if case in ("snake", "kebab"):
        return ("_" if case == "snake" else "-").join(words).lower()
    joined = "".join(word[0].upper() + word[1:] for word in words)
    return joined if case == "camel" else joined[:1].lower() + joined[1:]


def _possible_cases(label: str) -> tuple[Case, ...]:
    words = [word for word in _WORD.findall(label) if word[0].isalpha()]
    if not words or label.lower() == label.upper():
        return ()
    if label.isupper():
        return ("upper",)
    capital = words[0][0].isupper()
    if " " not in label:
        if "_" in label:
            return ("snake",)
        if readable(label) != label:
            return ("camel",) if capital else ("lower-camel",)
        if capital:
            return ("title", "sentence", "camel")
        return ("lower", "kebab") if "-" in label else ("lower", "lower-camel", "snake", "kebab")
    if not capital:
        return ("lower",)
    later = [word for word in words[1:] if word.lower() not in _MINOR_WORDS]
    if not later:
        return ("title", "sentence")
    return ("title",) if 2 * sum(word[0].isupper() for word in later) > len(later) else ("sentence",)
