"""Which of two models finds more of a taxonomy's hidden concepts?

python examples/compare_models.py [FILE [MODEL MODEL]]
"""

import sys

from taxograft.evals.masked import masked
from taxograft.example import GROCERY

SMALL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
LARGER = "hf:HuggingFaceTB/SmolLM2-360M-Instruct"


def main(taxonomy: str = str(GROCERY), first: str = SMALL, second: str = LARGER) -> None:
    for model in (first, second):
        report = masked(taxonomy, model=model, seeds=[0, 1], hidden_parents=True)
        found = [label for seed in report.seeds for label in seed.found]
        hidden = sum(seed.hidden for seed in report.seeds)
        print(f"{model}: found {len(found)} of {hidden} hidden concepts {found}")


if __name__ == "__main__":
    main(*sys.argv[1:4])
