"""What to ask for a proposal, and what to say of the fields that stay empty."""

from collections import Counter
from collections.abc import Iterable, Sequence

from taxograft.describing.drafting import Drafted
from taxograft.prompts.describing import Term
from taxograft.taxonomy import Detail, Evidence
from taxograft.taxonomy.neighbours import Neighbours

_MOST_EVIDENCE = 3
_LONGEST_EVIDENCE = 400


def term_for(
    neighbours: Neighbours,
    anchor: str,
    path: Sequence[str],
    label: str,
    has: Sequence[Detail],
    evidence: Sequence[Evidence],
) -> Term | None:
    """None if it lacks nothing."""
    if not (wanted := neighbours.lacking(anchor, has)):
        return None
    said = [
        e.in_words[:_LONGEST_EVIDENCE]
        for e in evidence
        if e.in_words and e.kind not in ("runner-up", "judgement")
    ]
    return Term(
        label, path, anchor, wanted, has, said[:_MOST_EVIDENCE], [e for e in evidence if e.kind == "quote"]
    )


def left_empty(found: Iterable[Drafted]) -> Counter[tuple[str, str]]:
    """How often each field stayed empty, by reason."""
    return Counter((reason, str(field)) for drafted in found for field, reason in drafted.left_empty.items())


def in_words(counts: Counter[tuple[str, str]]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for (reason, field), count in counts.items():
        by_reason.setdefault(reason, []).append(f"{field} ({count:,})")
    return [f"Left empty, since {reason}: {', '.join(fields)}." for reason, fields in by_reason.items()]
