"""Word classes, from two English word lists and each word's neighbours."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lemminflect import getAllLemmas, getInflection
from textblob.en import lexicon

from taxograft.text.sentences import ARTICLES, Sentence, Token, split_sentences

NOMINAL = frozenset({"noun", "nouns", "name"})
MODIFIERS = frozenset({"adjective", "participle", "gerund", "number"})
FINITE = frozenset({"verb", "auxiliary"})

_PENN_TAGS = {
    "noun": "NN FW",
    "nouns": "NNS",
    "name": "NNP NNPS",
    "adjective": "JJ JJR JJS",
    "participle": "VBN VBD",
    "gerund": "VBG",
    "verb": "VB VBP VBZ",
    "auxiliary": "MD",
    "adverb": "RB RBR RBS RP UH",
    "determiner": "DT PDT PRP$ WP$",
    "preposition": "IN TO",
    "conjunction": "CC",
    "relative": "WDT WP WRB",
    "pronoun": "PRP EX",
    "number": "CD",
}
_CLOSED_CLASSES = {
    "auxiliary": "is are was were be been being am has have had do does did cannot",
    "determiner": "many several most various numerous other such few more certain own much its",
    "preposition": "including like unlike alongside via due",
    "adverb": "e.g i.e",
    "relative": "that which who where when whose",
    "conjunction": "while whereas although though because since if unless but so whether",
    "pronoun": "something anything nothing everything someone anyone everyone nobody none "
    "one ones others itself",
}
_BEFORE_VERBS = ("can", "may", "could", "will", "might", "must", "should", "which", "it", "they", "we")
_BY_PENN = {penn: tag for tag, penns in _PENN_TAGS.items() for penn in penns.split()}
_BY_WORD = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.split()}
_BY_ENDING = (
    (re.compile(r"n['’]t$"), "auxiliary"),
    (re.compile(r"['’](re|ll|ve|d|m)$|^(it|that|there|here|let|what)['’]s$"), "pronoun"),
    (re.compile(r"(al|ic|ous|ive|able|ible|ary|like|less|free|specific)$"), "adjective"),
    (re.compile(r"[^e]ed$"), "participle"),
    (re.compile(r"ing$"), "gerund"),
    (re.compile(r"(al|ous|ive|ed|nt|le|st|nd|rd)ly$"), "adverb"),
    (re.compile(r"[^siu'’]s$"), "nouns"),
)
_SAME_IN_SINGULAR = re.compile(
    r"(ss|us|is|[^ecsi]as|bias|alias|mens|goggles|series|species|diabetes|herpes|rabies|measles|mumps|data|news)$"
)


def tagged_sentences(text: str) -> list[Sentence]:
    sentences = split_sentences(text)
    for sentence in sentences:
        for at, token in enumerate(sentence.tokens):
            opens = at == 0 or sentence.tokens[at - 1].text in ":|" or not token.key
            token.tag = _usual_tag(token.text, opens or token.lower in ("this", "these"))
        _correct(sentence.tokens)
    return sentences


@lru_cache(maxsize=1 << 16)
def classes(word: str) -> dict[str, tuple[str, ...]]:
    """The lemmas of a lower-case word, under NOUN, VERB, ADJ and ADV."""
    return dict(getAllLemmas(word))


def is_common(word: str) -> bool:
    """Whether English has this word without a capital."""
    lower = word.lower()
    return lower in lexicon or lower.removesuffix("s") in lexicon or bool(classes(lower))


def singular(word: str) -> str:
    lower = word.lower()
    if re.fullmatch(r"[A-Z]{2,}s", word):
        return word[:-1]
    if _SAME_IN_SINGULAR.search(lower) or not word.replace("-", "").isalpha() or word[1:] != lower[1:]:
        return word
    if lemmas := classes(lower).get("NOUN"):
        if lower.endswith("ics") and lower in lemmas:
            return word
        lemma = "leaf" if lower == "leaves" else lemmas[0]
    elif lower.endswith("ics") or len(word) < 4:
        return word
    else:
        lemma = re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub(r"ies$", "y", lower))
    return word[0] + lemma[1:]


def plural(name: str) -> str:
    before, space, last = name.rpartition(" ")
    return before + space + next(iter(getInflection(last, "NNS")), last)


def are_plural(labels: Sequence[str]) -> bool:
    """Whether most of them are."""
    last_words = [label.split()[-1].lower() for label in labels if label.strip()]
    return 2 * sum(singular(word) != word for word in last_words) > len(last_words)


def in_number_of(labels: Sequence[str], name: str, quote: str) -> str:
    """The name in the plural, if most of these labels are, and the quote has it so."""
    if not are_plural(labels):
        return name
    before, space, last = name.rpartition(" ")
    plurals = (
        word
        for word in re.findall(r"[\w-]+", quote)
        if singular(word.lower()) == last.lower() != word.lower()
    )
    return next((before + space + last[0] + word[1:] for word in plurals), name)


@lru_cache(maxsize=1 << 16)
def _usual_tag(word: str, first: bool) -> str:
    lower = word.lower()
    if not any(map(str.isalnum, word)):
        return word
    if re.fullmatch(r"[\d.,%+-]+", word):
        return "number"
    if word != lower and not first and word != "I":
        return "name"
    if lower in _BY_WORD:
        return _BY_WORD[lower]
    if classes(lower).keys() == {"VERB"} and re.search(r"(ate|ize|ise|if[iy]e?|air|[ae]ct|ter|ce)s$", lower):
        return "verb"
    if tag := _BY_PENN.get((lexicon.get(lower) or lexicon.get(word) or "").partition("|")[0]):
        return "nouns" if tag == "name" and lower.endswith("s") and lower[:-1] in lexicon else tag
    if word != lower and not classes(lower) and not lower.endswith(("s", "stly", "ndly", "rdly")):
        return "name"
    if classes(lower).keys() == {"VERB"} and not lower.endswith(("ed", "ing")):
        return "verb"
    return next((tag for ending, tag in _BY_ENDING if ending.search(lower)), "noun")


def _correct(tokens: list[Token]) -> None:
    """Tell nouns from verbs, as in "the lead" and "these lead to"."""
    has_verb = False
    edge = Token("", 0, 0, "", "", ".")
    for at, token in enumerate(tokens):
        before = next((t for t in reversed(tokens[max(0, at - 3) : at]) if t.tag != "adverb"), edge)
        after = tokens[at + 1] if at + 1 < len(tokens) else edge
        possible = classes(token.lower)
        if token.lower in ("example", "instance") and before.lower == "for" and after.lower != "of":
            token.tag = "adverb"
        elif before.lower in ("we", "they") and "VERB" in possible and token.tag in ("adjective", "noun"):
            token.tag = "verb"
        elif (
            token.tag == "adjective" and token.text.istitle() and at and after.tag not in NOMINAL | MODIFIERS
        ):
            token.tag = "name"
        elif token.tag == "verb" and _acts_as_noun(tokens, at, before, after, has_verb):
            adjective = "ADJ" in possible and "NOUN" not in possible
            token.tag = "adjective" if adjective else "nouns" if token.lower.endswith("s") else "noun"
        elif token.tag == "adjective" and before.lower in ARTICLES and after.lower in ("is", "are", "has"):
            token.tag = "noun"
        elif token.tag in ("noun", "nouns") and _acts_as_verb(tokens, at, before, after, has_verb):
            token.tag = "verb"
        if token.tag in FINITE:
            has_verb = True
        elif token.tag in ("relative", ";", ":", ",") or (token.tag == "conjunction" and token.lower != "or"):
            has_verb = False


def _acts_as_noun(tokens: list[Token], at: int, before: Token, after: Token, has_verb: bool) -> bool:
    word = tokens[at].lower
    if before.lower in ARTICLES or after.lower in ("is", "are") or (at == 0 and word.endswith("s")):
        return True
    if word.endswith("s") and after.lower in ("such", "including"):
        return True
    if word.startswith("consist") or not classes(word).keys() & {"NOUN", "ADJ"}:
        return False
    if after.lower == "of" or _after_article_and_name(tokens, at):
        return True
    if word.endswith("s") and (after.lower in ("like", ",", ":", ".") or before.text in (".", ":", "(")):
        return True
    if before.tag in ("determiner", "adjective", "preposition"):
        return before.lower not in ("to", "this", "these", "both", "all", "each")
    if before.tag in NOMINAL:
        joined = any(token.lower == "and" for token in tokens[max(0, at - 4) : at])
        return has_verb or _verb_follows(tokens, at, 1) or not (joined or _agree(before, tokens[at]))
    return at == 0 and after.tag in NOMINAL and _verb_follows(tokens, at, 3)


def _acts_as_verb(tokens: list[Token], at: int, before: Token, after: Token, has_verb: bool) -> bool:
    word = tokens[at].lower
    if "VERB" not in classes(word) or word.endswith("ing") or after.tag == "auxiliary" or after.lower == "of":
        return False
    if before.lower in _BEFORE_VERBS or _after_article_and_name(tokens, at):
        return before.lower in _BEFORE_VERBS
    if tokens[at].tag == "nouns" and after.lower in ("cause", "produce", "form", "lead", "result", "use"):
        return False
    if after.lower in ("a", "an", "the", "its", "their", "it", "them"):
        return before.tag not in ("determiner", "adjective")
    continues = after.tag in NOMINAL | MODIFIERS | {"preposition", "determiner"}
    if before.lower == "that":
        return continues
    is_example = at > 2 and (tokens[at - 3].lower == "such" or tokens[at - 2].lower == "including")
    subject = (before.tag in NOMINAL or before.tag == "gerund") and not is_example
    return (
        subject
        and continues
        and not has_verb
        and _agree(before, tokens[at])
        and not _verb_follows(tokens, at, 12)
    )


def _after_article_and_name(tokens: list[Token], at: int) -> bool:
    """As "language" in "a Slavic language"."""
    is_singular = not tokens[at].lower.endswith("s")
    return at > 1 and is_singular and tokens[at - 1].tag == "name" and tokens[at - 2].lower in ("a", "an")


def _agree(subject: Token, verb: Token) -> bool:
    return verb.lower.endswith("s") != (subject.tag == "nouns") or subject.tag == "name"


def _verb_follows(tokens: list[Token], at: int, within: int) -> bool:
    for token in tokens[at + 1 : at + 1 + within]:
        if token.tag in FINITE:
            return True
        if token.tag in ("relative", "conjunction", "pronoun", ",", ";", ":") or token.lower == "to":
            break
    return False
