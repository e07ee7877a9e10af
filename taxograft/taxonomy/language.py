"""The language of a taxonomy whose file does not say."""

import unicodedata
from functools import cache
from typing import Any

from taxograft.taxonomy.hierarchy import Taxonomy
from taxograft.taxonomy.labels import readable, words

LANGUAGE_NAMES = {
    "ar": "Arabic",
    "ca": "Catalan",
    "cs": "Czech",
    "da": "Danish",
    "de": "German",
    "el": "Greek",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "he": "Hebrew",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "nl": "Dutch",
    "no": "Norwegian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sv": "Swedish",
    "th": "Thai",
    "tr": "Turkish",
    "uk": "Ukrainian",
    "vi": "Vietnamese",
    "zh": "Chinese",
}
_SAMPLE = 300
# Short labels, loan words and Latin names sway the guess, so another language needs a clear lead on English.
_LEAD_PER_CHARACTER = 0.3
_ENGLISH_LEAD = 0.3


def primary_language(tag: str | None) -> str:
    """As "pt" for "pt-BR". Where nothing says, it is English."""
    return (tag or "en").lower().partition("-")[0]


def language_name(tag: str | None) -> str:
    """The name that a prompt uses; empty for English, which needs no mention."""
    code = primary_language(tag)
    return "" if code == "en" else LANGUAGE_NAMES.get(code, f'the language with the tag "{tag}"')


def guess_language(taxonomy: Taxonomy) -> str:
    labels = [concept.label for concept in taxonomy]
    sample = labels[:: max(1, len(labels) // _SAMPLE)]
    text = ", ".join(map(readable, sample)).lower()
    scores = dict(_identifier().rank(text))
    best = max(scores, key=scores.__getitem__)
    return str(best) if scores[best] - scores["en"] > _LEAD_PER_CHARACTER * len(text) else "en"


def is_written_in(sentence: str, tag: str) -> bool:
    """False only where another language has a clear lead."""
    code = tag and primary_language(tag)
    if code not in LANGUAGE_NAMES:
        return True
    scores = dict(_identifier().rank(sentence.lower()))
    return bool(max(scores.values()) - scores[code] <= _LEAD_PER_CHARACTER * len(sentence))


class HouseLanguage:
    """A name is too short to identify, so only another script or plain English counts as foreign."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._code = primary_language(taxonomy.language)
        self._words = {word for concept in taxonomy for word in words(concept.label)}
        self._scripts = {"LATIN", *map(script_of, self._words)}

    def is_foreign(self, label: str) -> bool:
        new = [word for word in words(label) if word not in self._words and word[0].isalpha()]
        if new and len(new) == len(words(label)) and self._scripts.isdisjoint(map(script_of, new)):
            return True
        # One English word is as likely a loan word.
        if self._code == "en" or self._code not in LANGUAGE_NAMES or len(new) < 2:
            return False
        text = " ".join(new)
        scores = dict(_identifier().rank(f" {text} "))
        return bool(scores["en"] - scores[self._code] > _ENGLISH_LEAD * len(text))


def script_of(word: str) -> str:
    name = unicodedata.name(word[0], "").partition(" ")[0]
    return "CJK" if name in ("HIRAGANA", "KATAKANA") else name


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(LANGUAGE_NAMES))
    return identifier
