"""Fit the weights by which `extract --into` places a term, and print how they do on taxonomies left out.

    python training/fit_kind_placer.py

term_parents.jsonl has the terms found in model-written documents, and the parents, if any, under which the
owner of one of our taxonomies would add each (model-labelled).
"""

import json
from pathlib import Path

from cases import taxonomies, without_synonyms
from fit_ranker import WEIGHTS, Row, fitted, report

from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import language_model
from taxograft.models.protocol import ScoringModel
from taxograft.settings import DEFAULT_MODEL, PLACEMENT_EMBEDDER
from taxograft.taxonomy.style import Style
from taxograft.validators.kind_placer import KindPlacer
from taxograft.validators.placer import Placer
from taxograft.validators.weights import shipped

STRENGTH = 0.05


def main() -> None:
    model = language_model(DEFAULT_MODEL)
    assert isinstance(model, ScoringModel)
    lessons = []
    for line in Path(__file__).with_name("term_parents.jsonl").read_text(encoding="utf-8").splitlines():
        name, parents = json.loads(line).values()
        taxonomy = without_synonyms(taxonomies()[name])
        shortlisting = Placer(taxonomy, embedder_for(PLACEMENT_EMBEDDER), lambda: model)
        placer = KindPlacer(shortlisting, model, taxonomy, Style(concept.label for concept in taxonomy))
        lessons.append((placer, placer.options(list(parents), [[]] * len(parents)), parents))
    for head, ask in (("kind", KindPlacer.ask_kinds), ("member", KindPlacer.ask_families)):
        asked = [(placer, ask(placer, model, options), parents) for placer, options, parents in lessons]
        rows = [
            Row(number, option.signals, option.pairing.family.label in parents[option.pairing.label])
            for number, (_, options, parents) in enumerate(asked)
            for option in options
        ]
        report(head, rows, STRENGTH)
        shipped()["placer"][head] = fitted(rows, STRENGTH)
        for placer, options, _ in asked:
            placer.weigh(head, options)
    WEIGHTS.write_text(json.dumps(shipped(), indent=1) + "\n")


if __name__ == "__main__":
    main()
