"""The language of a taxonomy whose file does not say."""

from functools import cache
from typing import Any

from taxograft.taxonomy.hierarchy import Taxonomy
from taxograft.taxonomy.labels import readable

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


def language_name(tag: str | None) -> str:
    """The name that a prompt uses; empty for English, which needs no mention."""
    code = (tag or "en").lower().partition("-")[0]
    return "" if code == "en" else LANGUAGE_NAMES.get(code, f'the language with the tag "{tag}"')


def guess_language(taxonomy: Taxonomy) -> str:
    labels = [concept.label for concept in taxonomy]
    sample = labels[:: max(1, len(labels) // _SAMPLE)]
    text = ", ".join(map(readable, sample)).lower()
    scores = dict(_identifier().rank(text))
    best = max(scores, key=scores.__getitem__)
    return str(best) if scores[best] - scores["en"] > _LEAD_PER_CHARACTER * len(text) else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(LANGUAGE_NAMES))
    return identifier
