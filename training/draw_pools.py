"""Print what the default models offer under concepts of our own taxonomies, as rows of adapted_pools.jsonl.

    python training/draw_pools.py TAXONOMY...

Whoever labels a row moves each new name from "unlabelled" to "good", if the owner would add it, or to "bad".
"""

import json
import random
import sys

from cases import as_owned, with_additions

from taxograft.engine.defaults import suited
from taxograft.models.loading import language_model
from taxograft.models.protocol import ScoringModel
from taxograft.prompts.context import context_of
from taxograft.settings import ExpandSettings
from taxograft.sources.generating import SPARE_NAMES, TOKENS_PER_NAME
from taxograft.sources.listing import list_prompt
from taxograft.taxonomy import Taxonomy

INNER, LEAVES, ADDITIONS = 9, 11, 5
LIKELY = -3.3


def pools(taxonomy: Taxonomy, ids: list[str]) -> dict[str, dict[str, float]]:
    settings = suited(ExpandSettings(), taxonomy)
    model = language_model(settings.model)
    assert isinstance(model, ScoringModel)
    prompts = [list_prompt(model, context_of(taxonomy, id)) for id in ids]
    lists = model.continue_lists(prompts, width=settings.k + SPARE_NAMES, max_tokens=TOKENS_PER_NAME)
    return {id: {i.text: round(i.logprob, 2) for i in items} for id, items in zip(ids, lists, strict=True)}


def drawn(ids: list[str], most: int) -> list[str]:
    return random.Random(0).sample(ids, min(most, len(ids)))


def main(names: list[str]) -> None:
    for name in names:
        seed = as_owned(name)
        inner, leaves = ([c.id for c in seed if bool(seed.children(c.id)) == has] for has in (True, False))
        first = pools(seed, drawn(inner, INNER) + drawn(leaves, LEAVES))
        likely = [
            f"{id} > {label}"
            for id, pool in first.items()
            for label, logprob in pool.items()
            if logprob > LIKELY and not seed.named(label)
        ]
        additions = drawn(likely, ADDITIONS * (2 if name.startswith("sparse") else 1))
        for id, pool in (first | pools(with_additions(seed, additions), additions)).items():
            if pool:
                row = {"taxonomy": name, "parent": id, "good": {}, "bad": {}, "unlabelled": pool}
                print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
