"""What a run found, as text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from taxograft.taxonomy import Proposal
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR


def tree_lines(passed: Sequence[Proposal]) -> Iterator[str]:
    """Each existing concept's path, and below it the additions with their scores."""
    children: dict[str, list[Proposal]] = {}
    for proposal in passed:
        children.setdefault(proposal.parent_id, []).append(proposal)

    def below(parent_id: str, indent: str) -> Iterator[str]:
        for proposal in children.get(parent_id, ()):
            yield f"{indent}+ {proposal.label}" + (
                "" if proposal.score is None else f"  {proposal.score:.2f}"
            )
            yield from below(proposal.id, indent + "  ")

    new = {proposal.id for proposal in passed}
    for parent_id, group in children.items():
        if parent_id not in new:
            yield PATH_SEPARATOR.join(group[0].path)
            yield from below(parent_id, "  ")


def tally(reasons: Iterable[str]) -> str:
    """Counts by the kind that each reason starts with."""
    counts = Counter(reason.partition(":")[0] for reason in reasons)
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common()) or "none"
