"""A sentence as noun phrases and the words between them."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from taxograft.text.sentences import LINK_MARKUP, Token
from taxograft.text.tagging import MODIFIERS, NOMINAL, is_common, singular


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


KINDS = word_set(
    "kind type sort form variety class subclass subtype subcategory category species breed genre style "
    "variant branch subset subfield"
)
EXAMPLES = word_set("example instance member")
PARTS = word_set("part component element constituent section portion subunit module layer division")
_LINKING = KINDS | EXAMPLES | PARTS | word_set("cause result source consequence product effect family group")
NAMING = word_set("called named dubbed termed coined")
_TAKE_OBJECTS = word_set("using involving containing causing producing having requiring providing affecting")
_AMOUNTS = word_set(
    "number lot range set couple pair series array spectrum amount handful host wealth majority"
)
_OPINIONS = word_set(
    "common popular important main major typical well-known famous notable simple basic good great best "
    "useful powerful different specific particular distinct key new old large small tiny big following "
    "same similar additional further usual familiar classic favourite favorite essential excellent "
    "widespread versatile special single principal chief broad general possible available relevant first "
    "second third last next two three four five six seven eight nine ten related fundamental critical "
    "novel multiple promising representative "
    "crucial vital prominent diverse unique traditional modern whole entire"
)
_CONTENTLESS = word_set(
    "thing way case time fact idea reason problem issue matter point question answer lot bit aspect detail "
    "purpose goal aim step side rest need attempt chance choice mistake difference exception advantage "
    "benefit day week year today default note use term name word situation context factor item kind "
    "option end start beginning place area approach challenge success surprise pity pleasure mess figure"
)
_EMPTY_HEADS = _LINKING | _AMOUNTS | _CONTENTLESS
# Anything can be called one of these, so that alone they say nothing of its kind.
_CATCH_ALLS = word_set(
    "method technique task domain field application resource alternative combination objective concept "
    "topic subject strategy solution contribution extension improvement work study paper clue"
)


_RANKS = word_set(
    "genus family tribe order lineage classification designation label entity concept term umbrella "
    "framework hierarchy taxonomy domain grouping identifier specification broader overarching parent "
    "specialized specialised foundational primary central significant standard formal generic"
)


@lru_cache(maxsize=1 << 16)
def role_of(word: str) -> str:
    """What a lower-case word does when it is not part of a name: "rank", "opinion", "filler" or nothing."""
    word = singular(word)
    if word in _LINKING or word in _RANKS:
        return "rank"
    return "opinion" if word in _OPINIONS else "filler" if word in _EMPTY_HEADS else ""


def is_opinion(word: str) -> bool:
    """Whether it says how good a thing is and not of what kind. Size may, as in "small intestine"."""
    is_praise = word in _OPINIONS or re.fullmatch(r"state-of-the-art|easy-to-\w+|proposed|existing", word)
    return bool(is_praise) and word not in ("small", "large", "general", "simple", "single", "multiple")


@dataclass(frozen=True, slots=True)
class Piece:
    """A noun phrase, or one word outside any."""

    word: str
    """In lower case; "@" for a noun phrase."""
    tag: str
    tokens: Sequence[Token] = ()
    determiner: str = ""

    @property
    def is_phrase(self) -> bool:
        return self.word == "@"

    @property
    def is_vague(self) -> bool:
        last = self.tokens[-1]
        in_compound = len(self.tokens) > 1 and self.tokens[-2].tag in NOMINAL
        head = singular(last.lower)
        is_general = head in _EMPTY_HEADS or (head in _CATCH_ALLS and len(self.tokens) == 1)
        is_empty = is_general and last.tag != "name" and not in_compound
        return is_empty or (len(self.tokens) == 1 and len(last.text) == 1)

    @property
    def is_proper(self) -> bool:
        words = [token for token in self.tokens if token.tag not in ("preposition", "number")]
        return all(token.tag == "name" for token in words[1:] or words) and self.tokens[0].text[0].isupper()


def name_of(text: str, tokens: Sequence[Token]) -> str:
    """As the text has it, but in the singular, and without a capital that only opens a sentence."""
    head = next((a for a, b in itertools.pairwise(tokens) if b.tag == "preposition"), tokens[-1])
    name = text[tokens[0].start : tokens[-1].end]
    # The head of a name is a noun, even where the tagger took it for a verb.
    is_plural = head.tag in ("nouns", "verb") or re.fullmatch(r"[A-Z]{2,}s", head.text)
    # A name with a code, a list or a remark in it is a fixed form.
    if is_plural and not re.search(r"^\d+ |[,(]", name):
        name = text[tokens[0].start : head.start] + singular(head.text) + text[head.end : tokens[-1].end]
    first = tokens[0]
    titled = len(tokens) > 1 and tokens[1].tag == "name" and tokens[1].text.istitle()
    if (
        first.tag != "name"
        and not titled
        and first.text[1:] == first.lower[1:]
        and is_common(first.text.partition("-")[0])
    ):
        name = name[0].lower() + name[1:]
    return " ".join(re.sub(rf"{LINK_MARKUP}|[*`\"“”]", "", name).split())


def pieces_of(tokens: Sequence[Token]) -> list[Piece]:
    pieces: list[Piece] = []
    at = 0
    while at < len(tokens):
        start = at
        while (
            start < len(tokens) - 1 and tokens[start].tag == "determiner" and tokens[start + 1].lower != "as"
        ):
            start += 1
        second = _second_adjective(tokens, start) if start > at or tokens[at].tag == "number" else start
        end = _phrase_end(tokens, second)
        if end == second:
            pieces.append(Piece(tokens[at].lower, tokens[at].tag))
            at += 1
            continue
        determiner = " ".join(token.lower for token in tokens[at:start])
        head = singular(tokens[end - 1].lower)
        before_of = end < len(tokens) and tokens[end].lower == "of"
        if before_of and head in _AMOUNTS:
            end += 1
        elif before_of and head in _LINKING:
            pieces.append(Piece(tokens[end - 1].lower, "linking", determiner=determiner))
        else:
            if before_of and (further := _phrase_end(tokens, end + 1)) > end + 1:
                end = further
            while start < end - 1 and _is_aside(tokens[start], tokens[start + 1]):
                determiner = f"{determiner} {tokens[start].lower}".strip()
                start += 1
            pieces.append(Piece("@", tokens[end - 1].tag, tokens[start:end], determiner))
        at = end
    return pieces


def _second_adjective(tokens: Sequence[Token], start: int) -> int:
    """As in "a rare and poisonous toad"; `start` where there is no such pair."""
    first = start + (tokens[start].tag == "number")
    tags = [token.tag for token in tokens[first : first + 3]]
    is_pair = len(tags) == 3 and tags[0] == "adjective" and tokens[first + 1].lower in ("and", ",")
    return first + 2 + (tags[2] == "adverb") if is_pair and tags[2] in ("adjective", "adverb") else start


def _is_plural(token: Token) -> bool:
    return token.tag == "nouns" and singular(token.lower) != token.lower


def _is_aside(token: Token, after: Token) -> bool:
    """A word that says how good or how many, not which kind."""
    if token.tag == "name" or (after.tag == "name" and token.text.istitle()):
        return False
    superlative = token.tag == "adjective" and token.lower.endswith("est")
    acts = token.tag == "gerund" and after.tag == "adjective"
    is_filler = token.lower in _OPINIONS or token.lower in ("and", ",") or token.tag in ("number", "adverb")
    return acts or is_filler or superlative


def _is_within_name(tokens: Sequence[Token], start: int, at: int) -> bool:
    """As in "a language tutoring program" and "hand-held powered saws"."""
    if (
        tokens[at].tag not in ("participle", "gerund")
        or not start < at < len(tokens) - 1
        or tokens[at + 1].tag not in NOMINAL
        or tokens[at].lower in NAMING | _TAKE_OBJECTS
    ):
        return False
    is_counted = start > 0 and tokens[start - 1].lower in ("a", "an") and tokens[at + 1].tag == "noun"
    return "-" in tokens[at - 1].text or (is_counted and tokens[at].tag == "gerund")


def _phrase_end(tokens: Sequence[Token], start: int) -> int:
    """Where the noun phrase that begins at `start` ends; `start` if none does."""
    before = tokens[start - 1] if start else None
    after_noun = before is not None and (before.tag in NOMINAL or before.tag in ("pronoun", ","))
    after_verb = before is not None and before.tag in ("auxiliary", "adverb", "relative")
    end = start
    for at in range(start, len(tokens)):
        token = tokens[at]
        following = tokens[at + 1].tag if at + 1 < len(tokens) else "."
        if token.tag in NOMINAL:
            if end > start and end == at and token.tag != "nouns" and _is_plural(tokens[end - 1]):
                break
            end = at + 1
        elif token.tag == "number" and end == at > start and tokens[at - 1].tag == "name":
            end = at + 1
        elif token.tag in ("participle", "gerund") and at == start and (after_noun or after_verb):
            is_listed = before and before.tag == "," and following in NOMINAL and token.tag == "participle"
            if not is_listed or token.lower in NAMING:
                break
        elif token.tag == "gerund" and following not in NOMINAL | MODIFIERS | {"determiner"}:
            if following != "preposition" or end == start:
                end = at + 1
            break
        elif _is_within_name(tokens, start, at) or (
            token.tag == "adverb" and end == start and before and before.tag == "determiner"
        ):
            continue
        elif token.tag not in MODIFIERS or (
            end > start and token.tag != "adjective" and "-" not in token.text
        ):
            break
    return end
