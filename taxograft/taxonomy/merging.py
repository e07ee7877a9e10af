"""Make one graph of the triples of many passages."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from taxograft.taxonomy.hierarchy import reach
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.triples import Edge, Triple


def merge(triples: Sequence[Triple]) -> list[Triple]:
    """Give each name its commonest spelling, list a link once for each document, and break cycles."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    standing = [triple for triple in triples if not triple.reason]
    for name in (name for triple in standing for name in (triple.subject, triple.object)):
        spellings[name_key(name)][name] += 1
    usual = {name: counts.most_common(1)[0][0] for counts in spellings.values() for name in counts}
    best: dict[tuple[str, Edge], Triple] = {}
    for triple in standing:
        triple.subject, triple.object = usual[triple.subject], usual[triple.object]
        if triple.subject == triple.object:
            triple.reason = "self-loop: both ends are one name"
        elif triple.score > best.setdefault((triple.document, triple.edge), triple).score:
            best[triple.document, triple.edge] = triple
    _drop_cycles([triple for triple in best.values() if triple.is_hierarchical])
    return [triple for triple in triples if triple.reason or best[triple.document, triple.edge] is triple]


def _drop_cycles(triples: Sequence[Triple]) -> None:
    """The links with the most support stay."""
    links: dict[tuple[str, str], list[Triple]] = defaultdict(list)
    for triple in triples:
        links[triple.subject, triple.object].append(triple)
    parents: dict[str, list[str]] = defaultdict(list)
    with_children: set[str] = set()
    for (child, parent), support in sorted(links.items(), key=lambda link: -sum(t.score for t in link[1])):
        if child in with_children and child in reach([parent], parents):
            for triple in support:
                triple.reason = f'cycle: better supported links put "{parent}" below "{child}"'
        else:
            parents[child].append(parent)
            with_children.add(parent)
