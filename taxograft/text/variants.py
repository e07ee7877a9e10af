"""When two wordings in documents are one term: inflections, "of" turned round, and abbreviations."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import simplemma

from taxograft.taxonomy.labels import name_key, readable
from taxograft.text.tagging import is_common, singular

_HEAD_FIRST = frozenset({"ar", "ca", "es", "fa", "fr", "gl", "he", "id", "it", "ms", "pt", "ro", "th", "vi"})
_COMPOUNDING = frozenset({"da", "de", "fi", "hu", "ja", "ko", "nl", "no", "sv", "zh"})
_SHORTEST_PART = {"ja": 2, "ko": 2, "zh": 2}
_PREPOSITION = re.compile(r" (?:of|in|for|with|on|to|from|by|at|without) ")
_TURNED = re.compile(r"(.+) of (?:the )?(.+)")
_BRACKETED = re.compile(r"(?<=[\s\w])[(（\[]([^\W_][\w-]{1,9})(?:[)）\]]|[;,] )")
_LOOK_BACK = 120
_GREEK = {code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}


@lru_cache(maxsize=1 << 16)
def term_key(name: str, language: str) -> str:
    words = readable(name if language == "el" else name.translate(_GREEK)).split()
    if language == "en":
        return name_key(_TURNED.sub(r"\2 \1", " ".join(map(singular, words))))
    try:
        return name_key(" ".join(simplemma.lemmatize(word, language.replace("no", "nb")) for word in words))
    except ValueError:  # It has no dictionary for this language.
        return name_key(name)


def in_singular(name: str, language: str) -> str:
    """Only English is known well enough."""
    cut = found.start() if (found := _PREPOSITION.search(name)) else len(name)
    before, space, head = name[:cut].rpartition(" ")
    is_somebodys = head.istitle() and not is_common(head)  # Kubernetes
    return before + space + singular(head) + name[cut:] if language == "en" and not is_somebodys else name


def heads_of(name: str, language: str) -> Iterator[str]:
    """What is left as its modifiers are taken away, the longest first: "acute gout" is a "gout"."""
    words = name.split()
    if language in _HEAD_FIRST:
        yield from (" ".join(words[:count]) for count in range(len(words) - 1, 0, -1))
        return
    if language == "en" and len(core := _PREPOSITION.split(name)[0].split()) < len(words):
        yield " ".join(words := core)
    yield from (" ".join(words[skipped:]) for skipped in range(1, len(words)))
    if language in _COMPOUNDING and words:
        shortest = _SHORTEST_PART.get(language, 4)
        yield from (
            words[-1][at:] for at in range(shortest // 2 + (shortest > 2), len(words[-1]) - shortest + 1)
        )


def abbreviations(text: str) -> Iterator[tuple[str, int, int]]:
    """Each that the text defines, with where its long form starts and ends, after Schwartz and Hearst."""
    for found in _BRACKETED.finditer(text):
        short, end = found[1], len(text[: found.start()].rstrip(' \n"”»*'))
        letters = re.sub(r"(?<=[A-Z])s$|[\W_]", "", short).lower()
        if sum(map(str.isupper, short)) < 2:
            continue
        at, least = end, max(0, end - _LOOK_BACK)
        for number, letter in reversed(list(enumerate(letters))):
            places = (i for i in range(at - 1, least - 1, -1) if _plain(text[i]) == letter)
            at = next((i for i in places if number or i == 0 or not text[i - 1].isalnum()), -1)
        at -= len(re.findall(r"[\w-]*$", text[least : max(at, 0)])[0])
        long = text[at:end]
        is_brief = len(long.split()) <= min(len(letters) + 5, 2 * len(letters))
        if at >= 0 and is_brief and len(long) > len(short) + 2 and not re.search(r"[,;:()]|\.\s", long):
            yield short, at, end


def _plain(letter: str) -> str:
    """An abbreviation leaves out accents."""
    return unicodedata.normalize("NFD", letter.lower())[0]
