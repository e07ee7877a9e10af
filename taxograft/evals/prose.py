"""Score what `extract` finds in ordinary prose: `is-a` links, and terms."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import BaseModel

from taxograft.api.proposing import extract
from taxograft.engine.resources import Listener
from taxograft.errors import InputError
from taxograft.formats.files import read_text
from taxograft.taxonomy.labels import stems
from taxograft.taxonomy.triples import HIERARCHICAL, Edge
from taxograft.text.passages import passages_of

Half = Literal["first", "second", "both"]
_GOLD_RELATIONS = ("hyponym-of", *HIERARCHICAL)
_KEYWORDS_PER_TERM = (0.5, 1, 2, 4)


class Annotated(BaseModel):
    id: str | int
    text: str
    terms: list[str] | None = None
    triples: list[Edge] | None = None
    split: str = ""
    language: str = "en"
    domain: str = ""


@dataclass(frozen=True)
class Score:
    measure: str
    part: str
    system: str
    documents: int
    gold: int
    precision: float
    recall: float
    f1: float
    cpu_seconds: float


@dataclass(frozen=True)
class ProseReport:
    scores: list[Score]
    failures: int


def prose(
    file: Path | str, *, half: Half = "both", listener: Listener | None = None, **options: Any
) -> ProseReport:
    """Documents with `triples` are scored on `is-a`, by split; others on terms, by language and domain."""
    parts: dict[str, list[Annotated]] = defaultdict(list)
    for document in _read(Path(file))[
        {"first": slice(0, None, 2), "second": slice(1, None, 2)}.get(half, slice(None))
    ]:
        parts[" ".join(filter(None, (document.language, document.domain, document.split)))].append(document)
    scores, failures = [], 0
    for part, documents in parts.items():
        if all(document.triples is None for document in documents):
            scores += _terms(part, documents)
            continue
        given = [{"id": str(number), "text": document.text} for number, document in enumerate(documents)]
        with TemporaryDirectory() as workspace:
            started = time.process_time()
            result = extract(given, workspace=workspace, listener=listener, **options)
        found: dict[int, list[Edge]] = defaultdict(list)
        for triple in (t for t in result.triples if t.is_hierarchical and not t.inferred):
            found[int(triple.document)].append(triple.edge)
        gold = [[edge for edge in d.triples or () if edge[1] in _GOLD_RELATIONS] for d in documents]
        right = sum(matched(own, found[number]) for number, own in enumerate(gold))
        counts = right, sum(map(len, found.values())), sum(map(len, gold))
        scores.append(_score("is-a", part, "taxograft", documents, started, *counts))
        failures += len(result.failures)
    return ProseReport(scores, failures)


def matched(gold: Sequence[Edge], found: Iterable[Edge]) -> int:
    """One to one. Two names match if they share half of all the words that either has."""

    def agree(one: str, other: str) -> bool:
        a, b = set(stems(one)), set(stems(other))
        return 2 * len(a & b) >= len(a | b)

    left = list(gold)
    for edge in found:
        if partner := next((own for own in left if all(map(agree, own[::2], edge[::2]))), None):
            left.remove(partner)
    return len(gold) - len(left)


def _terms(part: str, documents: Sequence[Annotated]) -> list[Score]:
    """As ACTER is scored: one list for the corpus, in lower case, with each spelling an entry."""
    from taxograft.text.glossary import Glossary, notes_on
    from taxograft.text.passage import Passage
    from taxograft.text.term_tagger import tagged_terms

    gold = {term.lower() for document in documents for term in document.terms or ()}

    def score(system: str, found: Iterable[str]) -> Score:
        names = {name.lower() for name in found}
        return _score("terms", part, system, documents, started, len(names & gold), len(names), len(gold))

    started = time.process_time()
    passages = [(str(d.id), Passage(text)) for d in documents for text in passages_of(d.text)]
    glossary = Glossary((id, p.text, notes_on(p, tagged_terms(p))) for id, p in passages)
    scores = [
        score("taxograft", (name for term in glossary.characteristic().values() for name in term.spellings))
    ]
    if keywords := _yake():
        started = time.process_time()
        whole = keywords("\n\n".join(document.text for document in documents), documents[0].language)
        each = [keywords(document.text, document.language) for document in documents]
        tried = [
            score("YAKE, at its best", found)
            for share in _KEYWORDS_PER_TERM
            for found in (
                whole[: int(share * len(gold))],
                [
                    k
                    for d, own in zip(documents, each, strict=True)
                    for k in own[: int(share * len(d.terms or ()))]
                ],
            )
        ]
        scores.append(max(tried, key=lambda own: own.f1))
    return scores


def _yake() -> Callable[[str, str], list[str]] | None:
    """A keyword extractor to compare with, where it is installed."""
    try:
        from yake import KeywordExtractor
    except ImportError:
        return None
    return lambda text, language: [
        keyword
        for keyword, _ in KeywordExtractor(lan=language, top=10**6, dedup_lim=1).extract_keywords(text)
    ]


def _score(
    measure: str, part: str, system: str, documents: Sequence[Annotated], started: float, *counts: int
) -> Score:
    right, found, gold = counts
    shares = right / max(1, found), right / max(1, gold), 2 * right / max(1, found + gold)
    return Score(measure, part, system, len(documents), gold, *shares, time.process_time() - started)


def _read(file: Path) -> list[Annotated]:
    documents = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            documents += [Annotated.model_validate(json.loads(line))] if line.strip() else []
        except ValueError:
            raise InputError(f'{file}, line {number}: give a JSON object with "id" and "text".') from None
    if not documents or any(document.terms is None and document.triples is None for document in documents):
        raise InputError(f'{file} needs documents that each have gold "terms" or "triples".')
    return documents
