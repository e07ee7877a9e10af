"""The documents' terms, and the names in their triples, that the taxonomy lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task
from taxograft.models.protocol import ScoringModel
from taxograft.settings import ExtractSettings
from taxograft.sources.documents import triples_of, vocabulary_of
from taxograft.taxonomy import Evidence, Proposal
from taxograft.taxonomy.language import primary_language
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.triples import Triple
from taxograft.workspace.store import Item

if TYPE_CHECKING:
    from taxograft.sources.vocabulary import Vocabulary

# For a name of whose kind the text says nothing plain.
_LEAST_CHANCE = 0.7
_PLAIN_STATEMENT = 0.85
# Below this, a phrase that only one document has is too often its passing wording.
_FIRM_TERM = 0.7
_MOST_QUOTES = 5
_MOST_VARIANTS = 4
_BY_HEAD = "its name"
_AFTER_PASSAGES = "\x80"


@dataclass
class _Name:
    name: str
    document: str
    documents: set[str] = field(default_factory=set)
    variants: list[str] = field(default_factory=list)
    chance: float = 0.0
    """That it is a term."""
    quotes: list[Evidence] = field(default_factory=list)
    links: list[Triple] = field(default_factory=list)
    """To its parents."""
    not_under: list[str] = field(default_factory=list)
    is_linked: bool = False
    is_plain: bool = False
    """The text says outright that it is a kind of something, or has kinds."""


def items(run: ActiveRun) -> list[Item]:
    """Parents before their children; otherwise, those of most documents first."""
    assert isinstance(run.settings, ExtractSettings)
    vocabulary = vocabulary_of(run)
    ranked = sorted(_names(run, vocabulary).items(), key=lambda entry: -len(entry[1].documents))
    stated = {key for key, name in ranked if name.is_plain or any(link.object_id for link in name.links)}
    chosen = stated.union([key for key, _ in ranked if key not in stated][: run.settings.max_terms])
    payloads = {key: _payload(run, vocabulary, name) for key, name in ranked if key in chosen}
    return [Item(key, f"{_AFTER_PASSAGES}{n:08}", payloads[key]) for n, key in enumerate(_in_order(payloads))]


def suggested(run: ActiveRun, tasks: Sequence[Task]) -> Iterator[Task]:
    """As many as wait for no other of this wave."""
    taken: set[str] = set()
    for task in tasks:
        if any(parent["item"] in taken for parent in task["payload"]["parents"]):
            return
        taken.add(task["item"])
        yield _under_own_parent(run, task) | {"wording": "quote"}


def _names(run: ActiveRun, vocabulary: "Vocabulary") -> dict[str, _Name]:
    names: dict[str, _Name] = {}
    terms = vocabulary.glossary.terms
    # Merged again, since the paper's preset leaves variants and cycles in.
    triples = merge([replace(triple) for triple in triples_of(run, vocabulary) if not triple.reason])
    for triple in sorted(triples, key=lambda t: (not t.is_hierarchical, -t.score)):
        if triple.reason or triple.inferred:
            continue
        ends = []
        for name, id in ((triple.subject, triple.subject_id), (triple.object, triple.object_id)):
            key = vocabulary.key(name, triple.document)
            # Where terms were looked for, a loose link makes no proposal of what is none.
            is_plain = triple.is_hierarchical and (
                triple.score >= _PLAIN_STATEMENT or triple.source != "pattern"
            )
            is_wanted = id is None and (is_plain or key in terms or not terms)
            fresh = _Name(vocabulary.glossary.spelled_out(name, triple.document), triple.document)
            ends.append(own := names.setdefault(key, fresh) if is_wanted else fresh)
            own.quotes.append(_quote(run, triple))
            own.documents.add(triple.document)
            own.is_linked, own.is_plain = True, own.is_plain or is_plain
        if triple.is_hierarchical:
            ends[0].links.append(triple)
            ends[1].not_under += filter(None, [triple.subject_id])
    wanted = {key: terms[key] for key in names if key in terms} | vocabulary.glossary.characteristic()
    for key, term in wanted.items():
        if key in names or (term.names_a_kind and not vocabulary.concept_of(term)):
            own = names.setdefault(key, _Name(term.name, term.quotes[0][1]))
            own.name, own.chance, own.documents = term.name, term.chance, own.documents | term.documents
            own.variants = [spelling for spelling, _ in term.spellings.most_common()]
            own.quotes += (Evidence("quote", "terms", quote, document) for quote, document in term.quotes)
    return {f"name:{key}": name for key, name in names.items()}


def _payload(run: ActiveRun, vocabulary: "Vocabulary", own: _Name) -> dict[str, Any]:
    def parent(name: str, document: str, id: str | None, score: float, why: Evidence) -> dict[str, Any]:
        item = f"name:{vocabulary.key(name, document)}"
        return {"concept": id, "item": item, "score": score, "evidence": why.to_json()}

    parents = [parent(t.object, t.document, t.object_id, t.score, _quote(run, t)) for t in own.links]
    is_firm = own.chance >= _FIRM_TERM or (own.chance and (len(own.documents) > 1 or own.links))
    for head in vocabulary.heads(own.name, own.document) if is_firm else ():
        id = vocabulary.concept(head, own.document, own.quotes[0].text)
        # A believed judge chooses better among the concepts than a name's last words do.
        if id and run.validation.believes_judge:
            break
        parents.append(parent(head, own.document, id, own.chance, Evidence("placement", _BY_HEAD)))
        if id:
            break
    count = len(own.documents)
    others = {v.casefold(): v for v in own.variants if not v.casefold().startswith(own.name.casefold())}
    also = f"; also as {', '.join([*others.values()][:_MOST_VARIANTS])}" if others else ""
    counted = Evidence("suggestion", own.quotes[0].by, f"In {count:,} document{'s' * (count > 1)}{also}")
    quotes = {(quote.about, quote.text): quote for quote in reversed(own.quotes)}
    best = [quote for quote in own.quotes if quotes[quote.about, quote.text] is quote][:_MOST_QUOTES]
    return {
        "source": "mentions",
        "name": own.name,
        "least_chance": 0 if own.is_plain or run.validation.believes_judge else _LEAST_CHANCE,
        "is_linked": own.is_linked,
        "quotes": [evidence.to_json() for evidence in (*best, counted)],
        "not_under": own.not_under,
        "parents": parents,
    }


def _in_order(payloads: dict[str, dict[str, Any]]) -> list[str]:
    """Joining variants can close a cycle, which is then cut."""
    above = {
        key: sorted({p["item"] for p in own["parents"]} & payloads.keys()) for key, own in payloads.items()
    }
    while True:
        try:
            return list(TopologicalSorter(above).static_order())
        except CycleError as error:
            parent, child = error.args[1][:2]
            above[child].remove(parent)


def _under_own_parent(run: ActiveRun, task: Task) -> Task:
    """The deepest that the text or the name itself gives, among those that have a place; or else none."""
    payload, added_heads = task["payload"], []
    places: list[tuple[tuple[bool, bool, int], str, float, Evidence]] = []
    for parent in payload["parents"]:
        id, why, is_sure = parent["concept"], Evidence(**parent["evidence"]), True
        for above in map(Proposal.from_json, run.results.get(parent["item"], {}).get("outcomes", ())):
            id = above.synonym_of or above.duplicate_of or above.id
            # A concept of the file, or a proposal that the text itself hangs there, beats a guess.
            is_sure = all(e.kind != "placement" or e.by == _BY_HEAD for e in above.evidence)
        if id not in run.taxonomy:
            continue
        if why.by != _BY_HEAD or not (payload["least_chance"] and _model_can_tell(run)):
            places.append(
                ((is_sure, why.kind == "quote", len(run.taxonomy.path(id))), id, parent["score"], why)
            )
        elif id not in run.seed:
            added_heads.append(id)
    evidence = [Evidence(**quote) for quote in payload["quotes"]]
    if places:
        _, id, score, why = max(places, key=lambda place: place[0])
        evidence.insert(0 if why.kind == "quote" else len(evidence), why)
        candidate = run.suggest(payload["name"], id, *dict.fromkeys(evidence), score=score)
    else:
        candidate = run.suggest(payload["name"], "", *evidence)
    return task | {"candidates": [candidate], "payload": payload | {"added_heads": added_heads}}


def _model_can_tell(run: ActiveRun) -> bool:
    """Whether a term belongs under its own head. Many are passing phrases, or belong further down."""
    return isinstance(run.model, ScoringModel) and primary_language(run.seed.language) == "en"


def _quote(run: ActiveRun, triple: Triple) -> Evidence:
    by = run.settings.model if triple.source == "model" else triple.source
    return Evidence("quote", by, triple.quote, triple.document)
