"""The terms of many passages: their variants joined, their documents counted, and their best quotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, mode
from typing import Any

from taxograft.text.passage import Passage
from taxograft.text.phrases import is_opinion
from taxograft.text.tagging import is_common
from taxograft.text.variants import abbreviations, in_singular, term_key

_LEAST_CHANCE = 0.52
_MOST_QUOTES = 3
_LONGEST_QUOTE = 400
_COMMON_ENDING = re.compile(r"(?:[^'’]s|al|ic|ine|tion|ing|ed|ar|ous|ive|ia)$")
_NOT_NOUNS = ("adjective", "participle", "adverb")
_KEEP_CAPITALS = ("de", "lb")


def notes_on(passage: Passage, found: Sequence[tuple[int, int, float]]) -> dict[str, Any]:
    """What a glossary needs of a passage, as JSON. `found` has each term's start, end and probability."""
    text = passage.text
    # A long form that holds its own abbreviation, as in "BET proteins (BETs)", spells nothing out.
    defined = [(s, a, b) for s, a, b in abbreviations(text) if found and _one(s) not in text[a:b].split()]
    chances = {(start, end): chance for start, end, chance in found}
    for short, start, end in defined:
        # A writer's abbreviation shows where a term begins and ends.
        either = [c for (a, b), c in chances.items() if start <= a < end or text[a:b] == short]
        chances = {span: chance for span, chance in chances.items() if not start <= span[0] < end}
        chances[start, end] = max(either, default=0.0)
    mentions = []
    for (start, end), chance in sorted(chances.items()):
        sentence = passage.sentences[passage.sentence_at(start)]
        around = max(sentence.start, start - _LONGEST_QUOTE), min(sentence.end, end + _LONGEST_QUOTE)
        mentions.append([start, end, chance, *around])
    long_forms = {short: " ".join(text[start:end].split()) for short, start, end in defined}
    return {"language": passage.language, "mentions": mentions, "abbreviations": long_forms}


@dataclass
class Term:
    language: str
    spellings: Counter[str] = field(default_factory=Counter)
    """As the documents write it."""
    documents: set[str] = field(default_factory=set)
    _chances: list[float] = field(default_factory=list)
    _labels: Counter[str] = field(default_factory=Counter)
    _opening_labels: Counter[str] = field(default_factory=Counter)
    """Those that open a sentence, where a capital says nothing."""
    _quotes: list[tuple[float, str, str]] = field(default_factory=list)

    @property
    def chance(self) -> float:
        """That it is a term. Its best mention alone would favour fragments that a corpus repeats."""
        return round((max(self._chances) + fmean(self._chances)) / 2, 3)

    @property
    def name(self) -> str:
        """A heading's capitals and a plural give way to a plainer spelling."""
        labels = self._labels or self._opening_labels
        words = len(labels.most_common(1)[0][0].split())
        alike = (label for label in labels if len(label.split()) == words)
        return min(alike, key=lambda label: (sum(map(str.isupper, label)), len(label), -labels[label]))

    @property
    def quotes(self) -> list[tuple[str, str]]:
        """The best, each from a document of its own, which comes second."""
        return [(quote, document) for _, quote, document in self._quotes]

    @property
    def names_a_kind(self) -> bool:
        """Not a title, an adjective, an abbreviation that nothing spells out, or praise ("novel method")."""
        words = self.name.split()
        is_title = self.language not in _KEEP_CAPITALS and sum(word.istitle() for word in words) > 1
        is_praise = self.language == "en" and len(words) > 1 and is_opinion(words[0])
        is_adjective = self.language == "en" and Passage(f"the {self.name}").tokens[-1].tag in _NOT_NOUNS
        return not (is_title or is_adjective or is_praise or self.name.isupper())

    def add(
        self, spelling: str, label: str, chance: float, quote: str, document: str, *, opens: bool
    ) -> None:
        self._chances.append(chance)
        self.spellings[spelling] += 1
        label = in_singular(_uncapitalised(label, self.language) if opens else label, self.language)
        (self._opening_labels if opens else self._labels)[label] += 1
        self.documents.add(document)
        # A sentence says most about the term that it opens with, or spells out.
        worth = (
            chance - quote.find(spelling) / 200 + quote.endswith((".", "。")) / 2 + (f"{spelling} (" in quote)
        )
        ranked = sorted([*self._quotes, (worth, quote, document)], key=lambda entry: -entry[0])
        best = {entry[2]: entry for entry in reversed(ranked)}
        self._quotes = sorted(best.values(), key=lambda entry: -entry[0])[:_MOST_QUOTES]


class Glossary:
    def __init__(self, passages: Iterable[tuple[str, str, Mapping[str, Any]]]) -> None:
        """Each passage comes as its document's id, its text and its notes."""
        passages = list(passages)
        languages: dict[str, list[str]] = defaultdict(list)
        self._defined: dict[str, dict[str, str]] = defaultdict(dict)
        meanings: dict[str, dict[str, str]] = defaultdict(dict)
        for document, _, notes in passages:
            languages[document].append(notes["language"])
            for short, long in notes["abbreviations"].items():
                self._defined[document].setdefault(_one(short), long)
                meanings[_one(short)].setdefault(term_key(long, notes["language"]), long)
        self.languages = {document: mode(own) for document, own in languages.items()}
        self._agreed = {short: next(iter(own.values())) for short, own in meanings.items() if len(own) == 1}
        self.terms: dict[str, Term] = {}
        for document, text, notes in passages:
            language = notes["language"]
            for start, end, chance, first, last in notes["mentions"]:
                spelling = " ".join(text[start:end].split())
                label = self.spelled_out(spelling, document)
                is_short = label.split()[0] != spelling.split()[0]
                opens = is_short or not re.search(r"[\w,'’(] ?$", text[first:start])
                term = self.terms.setdefault(term_key(label, language), Term(language))
                term.add(spelling, label, chance, text[first:last], document, opens=opens)

    def spelled_out(self, name: str, document: str) -> str:
        """By what its own document says of an abbreviation, or else by what all the others agree on."""
        own = self._defined.get(document, {})
        name = re.sub(r" \((\S+)\)", lambda found: "" if _one(found[1]) in own else found[0], name)
        # Twice, since a long form may hold another abbreviation.
        for _ in range(2):
            name = " ".join(
                own.get(_one(word)) or self._agreed.get(_one(word), word) for word in name.split()
            )
        return name

    def characteristic(self) -> dict[str, Term]:
        """By their keys; those of most documents first."""
        likely = ((key, term) for key, term in self.terms.items() if term.chance >= _LEAST_CHANCE)
        return dict(
            sorted(likely, key=lambda e: (-len(e[1].documents), -e[1].spellings.total(), -e[1].chance))
        )


def _one(abbreviation: str) -> str:
    return re.sub(r"(?<=[A-Z])s$", "", abbreviation)


def _uncapitalised(name: str, language: str) -> str:
    """Where it opens a sentence. A rare English word may be somebody's name."""
    first = name.split()[0]
    is_plain = language != "en" or is_common(first.partition("-")[0]) or _COMMON_ENDING.search(first)
    if language in _KEEP_CAPITALS or not is_plain or name[1:] != name[1:].lower():
        return name
    return name[0].lower() + name[1:]
