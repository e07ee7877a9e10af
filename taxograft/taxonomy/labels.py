"""When two labels are the same name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

_CAMEL_BOUNDARY = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# A mark is part of a name where it changes the meaning: C, C++ and C#; A- and A; -20 and 20; 1/2, 1.2 and 12.
_LETTER = r"[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]"
_SIGN = r"(?<![^\s(\[<>=])(?:[-+]|\.)(?=\.?\d)"
_WORD = re.compile(rf"(?:{_SIGN})*(?:{_LETTER}|(?<=\d)[-.,/:](?=\d))+(?:[+#]+|[-*](?![^\s),;]))?|[<>]")
_SYMBOL = re.compile(r"[%‰°±$¢£¥\u20a0-\u20cf\u2260-\u2265★☆♀♂♭♯]|(?<=\d)['\"′]+(?!s\b)")
_ONE_SPELLING = str.maketrans(dict.fromkeys("‐‑‒–−", "-") | {"⁄": "/", "’": "'", "”": '"'})
# Without a space, normalising would make 11/2 of 1½, and 102 of 10².
_BEFORE_SMALL_DIGITS = re.compile(r"(?<=\d)(?=[²³¹¼-¾⁰-⁹⅐-⅞])")
_SPACED_RANGE = re.compile(r"(?<=\d) ([-/]) (?=\d)")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s\b")
_IRREGULAR_PLURALS = {
    "children": "child",
    "feet": "foot",
    "geese": "goose",
    "halves": "half",
    "knives": "knife",
    "leaves": "leaf",
    "loaves": "loaf",
    "men": "man",
    "mice": "mouse",
    "people": "person",
    "scarves": "scarf",
    "shelves": "shelf",
    "teeth": "tooth",
    "wolves": "wolf",
    "women": "woman",
}


def readable(label: str) -> str:
    """`MedicalClinic` and `medical_clinic` as separate words; other labels as they are."""
    if " " in label:
        return label
    return _CAMEL_BOUNDARY.sub(" ", label).replace("_", " ")


def words(label: str) -> list[str]:
    return _WORD.findall(_SPACED_RANGE.sub(r"\1", _in_one_spelling(readable(label))).casefold())


def exact_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing and punctuation."""
    return _key(words(label), label)


def stem(word: str) -> str:
    """Equal for a word's singular and plural; not itself a word."""
    word = _IRREGULAR_PLURALS.get(word, word)
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    if len(word) > 3 and word.endswith(("se", "xe", "ze", "che", "she", "oe")):
        word = word[:-1]
        # "viruses" must meet "virus", which has lost its last letter above.
        return word[:-1] if len(word) > 3 and word.endswith(("us", "is")) else word
    return word


@lru_cache(maxsize=1 << 16)
def stems(label: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(_PLURAL_ACRONYM.sub("", label)) if word != "and")


@lru_cache(maxsize=1 << 16)
def name_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing, punctuation, plural, or "&" for "and"."""
    return _key(stems(label), label)


def _key(parts: Sequence[str], label: str) -> str:
    """Two numbers stay two, since 1 1/2 is not 11/2."""
    pairs = pairwise(("", *parts))
    joined = "".join(f" {b}" if a[-1:].isdigit() and not b[0].isalpha() else b for a, b in pairs)
    return joined + "".join(_SYMBOL.findall(_in_one_spelling(label))) if joined else label.strip()


def _in_one_spelling(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _BEFORE_SMALL_DIGITS.sub(" ", text)).translate(_ONE_SPELLING)
