"""When two labels are the same name."""

import re
import unicodedata
from functools import lru_cache

_CAMEL_BOUNDARY = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# C, C++ and C# are three names, and so are 1.5 and 15.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]|(?<=\d)[.,](?=\d))+[+#]*|[<>]")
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
    return _WORD.findall(unicodedata.normalize("NFKC", readable(label)).casefold())


def exact_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing and punctuation."""
    return "".join(words(label)) or label.strip()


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


def name_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing, punctuation, plural, or "&" for "and"."""
    return "".join(stems(label)) or label.strip()
