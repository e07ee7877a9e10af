"""From a model's text, or a pasted one, to labels."""

import re
import unicodedata
from collections.abc import Sequence

from taxograft.taxonomy.labels import words

_MARKER = re.compile(
    r"^(?:[-*+•‣–—>#]+\s+|•|-(?!\.?\d)|\(?(?:\d{1,2}|[a-z])[.)]\s+|\d{1,2}\s*[-:]\s+(?!\d))+"
)
_MARKUP = re.compile(r"\*\*|__|`|</?[a-z][^<>]*>")
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")
_ASIDE = re.compile(r"\s*\([^()]*\)?\s*$")
_IDENTIFIER = re.compile(r"[\[(]?\b[A-Za-z]{2,12}[:_][A-Z]?\d{4,}\b[\])]?")
_CHATTER = re.compile(
    r"\s*(sure|certainly|here (is|are)|note:|i hope|i(['’]m| am| can| cannot| apologi[sz]e| won| do)|let me"
    r"|these are|sorry|unfortunately|as an ai|es tut mir|leider|lo siento|(je suis )?désolée?)\b",
    re.I,
)
_NOTHING = re.compile(r"\W*(none|n/?a|nothing|no (new |more )?(children|suggestions))\W*", re.I)
# The dash of a grade or a blood type, such as AB-, ends a whole name.
_OPEN_END = re.compile(r"(?:[&/…]|\.\.\.|(?:\W|[a-z]{2})-)$")
_FILLERS = frozenset({"etc", "other", "others", "more", "misc", "miscellaneous", "none", "all", "general"})
_DANGLING = frozenset({"and", "or", "of", "for", "the", "with", "to", "de", "y", "et"})
_ASIDE_MARKS = ("(", ":", " -", "–", "—", ";", "=", ">", "*", "[", '"')
_MOST_WORDS = 7
# Invisible, but part of the spelling of Persian and of Indic scripts.
_JOINERS = "\u200c\u200d"


def well_formed(text: str) -> str:
    """JSON, PDF and file names can hold half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def as_typed(text: str) -> str:
    """Single-spaced, and without the soft hyphens and direction marks that pasted text has."""
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf" or c in _JOINERS).split())


def is_printable(name: str) -> bool:
    return all(c.isprintable() or c in _JOINERS for c in name)


def says_nothing_fits(text: str) -> bool:
    return _NOTHING.fullmatch(text) is not None


def unused_marks(examples: Sequence[str]) -> list[str]:
    """Punctuation that these labels do without."""
    return [mark for mark in _ASIDE_MARKS if not any(mark in label for label in examples)]


def list_lines(text: str, examples: Sequence[str], *, complete: bool) -> list[str]:
    """The items of a reply, without preamble or afterword, nor the last where it was cut off."""
    lines = [line.strip() for line in text.splitlines()]
    if not complete:
        lines = lines[:-1] if len(lines) > 1 else [text.rpartition(",")[0]]
    lines = [line for line in lines if re.search(r"\w", line) and not line.startswith("```")]
    if marked := [line for line in lines if _MARKER.match(line) and not line.startswith("#")]:
        return marked
    lines = [line for line in lines if not line.rstrip("*").endswith(":") and not line.startswith("#")]
    # A refusal has commas too.
    lines = [line for line in lines if not any(map(_CHATTER.match, line.rpartition(": ")[2].split(",")))]
    if len(lines) == 1 and (lines[0].count(",") > 1 or not any("," in label for label in examples)):
        inline = lines[0].rpartition(": ")[2].split(",")
        lines = [re.sub(r"^\s*(and|or) ", "", item) for item in inline if item.strip()]
    return [line for line in lines if not _CHATTER.match(line) and not says_nothing_fits(line)]


def clean_label(text: str, examples: Sequence[str]) -> str:
    """Strip numbering, markup and explanation, but no punctuation that the example labels use too."""

    def unused(mark: str) -> bool:
        return not any(mark in label for label in examples)

    text = "".join(c if unicodedata.category(c)[0] != "C" or c in _JOINERS else " " for c in text)
    if not any(map(_IDENTIFIER.search, examples)):
        text = _IDENTIFIER.sub(" ", text)
    label = _MARKER.sub("", _MARKUP.sub("", _LINK.sub(r"\1", text)).strip())
    if unused(" > "):
        label = label.rpartition(" > ")[2]
    for mark in filter(unused, (": ", " - ", " – ", " — ")):
        label = label.partition(mark)[0]
    if unused("("):
        label = _ASIDE.sub("", label.rstrip(". "))
    label = " ".join(label.split()).rstrip(",;: ").strip('"“”*_[] ')
    if label[:1] == label[-1:] == "'":
        label = label[1:-1]
    return label.removesuffix(".") if label.count(".") == 1 else label


def flaw(label: str, examples: Sequence[str]) -> str:
    """Why this cannot be a concept's label; empty if it can."""
    parts = words(label)
    if not any(c.isalpha() for c in label) and not (parts and any(e[:1].isdigit() for e in examples)):
        return "no words"
    if len(parts) > max([_MOST_WORDS, *(len(words(e)) + 2 for e in examples)]) or len(label) > 400:
        return "a sentence, not a name"
    if (len(parts) > 1 and parts[-1] in _DANGLING) or _OPEN_END.search(label):
        return "cut off"
    if label.count("(") != label.count(")") or label.count('"') > 2 or "\ufffd" in label:
        return "cut off"
    if label[0] in "=@<" or any(mark in label for mark in ("{", "}", "|", "\\", "://", "?")):
        return "not a name"
    if parts and (parts[-1] == "etc" or _FILLERS.issuperset(parts)):
        return "a filler"
    return ""
