"""What a run found, as text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from taxograft.taxonomy import Proposal
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_EXAMPLES = 3


def tree_lines(passed: Sequence[Proposal]) -> Iterator[str]:
    """Each existing concept's path, and below it the additions with their scores, the heaviest first."""
    children: dict[str, list[Proposal]] = {}
    for proposal in sorted(passed, key=lambda proposal: -proposal.weight):
        children.setdefault(proposal.parent_id, []).append(proposal)

    def below(parent_id: str, indent: str) -> Iterator[str]:
        for proposal in children.get(parent_id, ()):
            score = "" if proposal.score is None else f"  {proposal.score:.2f}"
            yield f"{indent}+ {proposal.label}{score}{backing(proposal)}"
            yield from below(proposal.id, indent + "  ")

    new = {proposal.id for proposal in passed}
    for parent_id, group in children.items():
        if parent_id not in new:
            yield PATH_SEPARATOR.join(group[0].path)
            yield from below(parent_id, "  ")


def backing(proposal: Proposal) -> str:
    """Its items with the most typical, and its concept in a reference."""
    said = (replace(e, examples=e.examples[:_EXAMPLES]) for e in proposal.evidence)
    words = (
        e.in_words if e.kind == "items" else f"{e.by}: {e.about}"
        for e in said
        if e.kind in ("items", "reference")
    )
    return "".join(f"  {''.join(filter(str.isprintable, text))}" for text in words)


def tally(reasons: Iterable[str]) -> str:
    """Counts by the kind that each reason starts with."""
    counts = Counter(reason.partition(":")[0] for reason in reasons)
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common()) or "none"
