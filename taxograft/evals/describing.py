"""Hide some leaves, draft their definitions and translations, and set those beside the file's own."""

import random
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from taxograft.describing.choosing import drafter_for
from taxograft.engine.resources import Resources
from taxograft.errors import InputError
from taxograft.evals.benchmarks import benchmark_file
from taxograft.evals.system import TaxonomyLike
from taxograft.prompts.describing import Term
from taxograft.settings import ProposalSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.citing import without_ids
from taxograft.taxonomy.details import SYNONYMS, details_of, in_order
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.neighbours import Neighbours


@dataclass
class Pair:
    path: list[str]
    field: str
    hidden: list[str]
    """For a label, every exact name that the concept has in that language."""
    draft: str
    left_empty: str
    """The reason."""


@dataclass
class FieldScore:
    field: str
    hidden: int
    drafted: int
    agreement: float | None
    """Of labels, the share that are a hidden name. Of definitions, the mean cosine with the hidden one."""


@dataclass
class DescribeReport:
    concepts: int
    scores: list[FieldScore]
    pairs: list[Pair]
    failures: int


def describe(taxonomy: TaxonomyLike, *, sample: int = 30, **options: Any) -> DescribeReport:
    """`options` are those of `taxograft.describe`."""
    resources, given = Resources.among(options)
    settings = ProposalSettings.parse(resources.permitted(given))
    whole = resources.read(
        benchmark_file(taxonomy) if isinstance(taxonomy, str) else taxonomy, settings
    ).taxonomy
    terms = _sample(whole, sample, settings.seed)
    visible = whole.without(terms)
    drafter = drafter_for(resources.validation(visible, settings), Neighbours(visible))
    found = drafter.draft(list(terms.values()))
    pairs = []
    for (id, term), drafted in zip(terms.items(), found, strict=True):
        details = list(details_of(whole[id]))
        for field in term.wanted:
            kinds = ("label", "exact") if field.kind == "label" else (field.kind,)
            hidden = [
                without_ids(d.text) for d in details if d.kind in kinds and d.language == field.language
            ]
            draft = next((d.text for d in drafted.details if d.field == field), "")
            reason = drafted.left_empty.get(field, "")
            pairs.append(Pair([*term.path, term.label], str(field), hidden, draft, reason))
    scores = []
    for field in in_order(field for term in terms.values() for field in term.wanted):
        own = [pair for pair in pairs if pair.field == str(field)]
        filled = [pair for pair in own if pair.draft]
        if field.kind == "label":
            agreements = [float(name_key(p.draft) in map(name_key, p.hidden)) for p in filled]
        else:
            embedder = resources.embedder_for(settings, field.language or whole.language)
            agreements = [float(a @ b) for a, b in (embedder.embed([p.draft, p.hidden[0]]) for p in filled)]
        scores.append(FieldScore(str(field), len(own), len(filled), fmean(agreements) if filled else None))
    return DescribeReport(len(terms), scores, pairs, sum(bool(drafted.error) for drafted in found))


def _sample(taxonomy: Taxonomy, size: int, seed: int) -> dict[str, Term]:
    """Leaves that have what most of their neighbours have."""
    ids, neighbours, terms = [concept.id for concept in taxonomy], Neighbours(taxonomy), dict[str, Term]()
    random.Random(seed).shuffle(ids)
    for id in ids:
        if len(terms) < size and (parent := taxonomy.main_parent(id)) and not taxonomy.children(id):
            has = neighbours.fields(id) - {SYNONYMS}
            if wanted := [field for field in neighbours.usual(parent) if field in has]:
                terms[id] = Term(taxonomy.label(id), taxonomy.path_labels(parent), parent, wanted)
    if not terms:
        raise InputError("Its leaves have no definitions or translations to hide. Give a taxonomy with some.")
    return terms
