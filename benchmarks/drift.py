"""What the m/δ rule cuts at depth 3: print each addition, and whether the rule would have kept it.

python benchmarks/drift.py FILE CONCEPTS
"""

import random
import sys
from tempfile import TemporaryDirectory
from typing import Any

import taxograft
from taxograft.taxonomy import Proposal


def passed(file: str, concepts: list[str], **rule: Any) -> list[Proposal]:
    with TemporaryDirectory() as workspace:
        return taxograft.expand(file, only=concepts, depth=3, workspace=workspace, **rule).passed


def main(file: str, count: str) -> None:
    taxonomy = taxograft.load(file)
    concepts = random.Random(0).sample([c.id for c in taxonomy if taxonomy.parents(c.id)], int(count))
    unruled = passed(file, concepts, min_accepted=1, max_drop=1)
    kept = {proposal.id for proposal in passed(file, concepts)}
    for proposal in unruled:
        if proposal.level > 1:
            path = " > ".join([*proposal.path[-proposal.level :], proposal.label])
            print(proposal.level, path, "kept" if proposal.id in kept else "cut", sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
