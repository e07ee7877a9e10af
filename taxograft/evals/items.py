"""Hide leaves and leave their items on the parent: are the groups found, named, and refiled into?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from taxograft import formats
from taxograft.errors import InputError
from taxograft.evals.item_sets import Half, ItemSet
from taxograft.evals.system import System, TaxonomyLike
from taxograft.filing.filer import piles_of
from taxograft.filing.holdings import Shelved
from taxograft.filing.stock import Stock
from taxograft.formats.items import ItemsFile
from taxograft.models.index import embedded_once
from taxograft.sources.items import rows_behind
from taxograft.taxonomy import Concept, Proposal, Taxonomy
from taxograft.workspace.store import Store

_SAME_NAME = 0.7
_UNFILED_EVERY = 5


@dataclass(frozen=True)
class Moves:
    waiting: int
    """The items that were not in their own concept."""
    moved: int
    right: int
    too_high: int
    """Moved to a concept above their own."""


@dataclass(frozen=True)
class ItemsReport:
    hidden: int
    as_groups: int
    """Recovered by some group, whatever became of its name."""
    as_proposals: int
    named_alike: int
    """Of those, the ones whose name has a cosine of 0.7 to the hidden one."""
    by_one_group: int
    """Recovered by leaving each parent's items together."""
    leaves: int
    false_splits: int
    """Of those leaves, the ones that get children when nothing is hidden."""
    refiling: dict[str, Moves]
    proposals: list[dict[str, Any]]
    unprompted: list[dict[str, Any]]
    """What passes when nothing is hidden."""
    failures: int


def items(
    file: Path | str, taxonomy: TaxonomyLike | None = None, *, half: Half = "all", **options: Any
) -> ItemsReport:
    """`options` are those of `taxograft.expand`. Its `seed` chooses the leaves."""
    system = System.of(**options)
    known = ItemSet.read(file, None if taxonomy is None else system.read(taxonomy))
    full, hidden = known.taxonomy, known.hide(system.settings.seed, half)
    if not hidden:
        raise InputError(f"{file} has no three sibling leaves of five items each, so nothing can be hidden.")
    embedder = system.resources.embedder_for(system.settings, full.language)
    truth = [holding.concept for holding in known.holdings]
    lifted, visible = [hidden.get(id, id) for id in truth], full.without(hidden)
    parents = list(dict.fromkeys(hidden.values()))
    groups, failures = _groups(system.but(only=parents), known, visible, lifted)
    passed = [(proposal, rows) for proposal, rows in groups if proposal.passed]
    found = known.recovered(hidden, (rows for _, rows in passed))
    names = [text for id, number in found.items() for text in (full.label(id), passed[number][0].label)]
    vectors = embedded_once(embedder, [name.lower() for name in names])
    scope = [
        c.id
        for c in full
        if known.is_in(half, c.id if full.children(c.id) else full.main_parent(c.id) or c.id)
    ]
    unprompted, more_failures = _groups(system.but(only=scope), known, full, truth)
    unprompted = [(proposal, rows) for proposal, rows in unprompted if proposal.passed]
    leaves = {id for id in scope if not full.children(id)}

    def moves(tree: Taxonomy, starts: Sequence[str], meant: Mapping[str, str]) -> Moves:
        holdings = [replace(holding, concept=id) for holding, id in zip(known.holdings, starts, strict=True)]
        ends = Stock(tree, holdings, partial(embedded_once, embedder)).refiled
        astray = [trio for trio in zip(starts, ends, truth, strict=True) if trio[2] in in_scope]
        moved = [(meant.get(end, end), own) for start, end, own in astray if end != start]
        waiting = sum(start != own for start, _, own in astray)
        too_high = sum(end in full.ancestors(own) for end, own in moved)
        return Moves(waiting, len(moved), sum(end == own for end, own in moved), too_high)

    in_scope, grown = set(scope), visible.copy()
    for proposal, _ in passed:
        grown.add(Concept(proposal.id, proposal.label), proposal.parent_id)
    mostly = {p.id: Counter(truth[row] for row in rows).most_common(1)[0][0] for p, rows in passed}
    return ItemsReport(
        hidden=len(hidden),
        as_groups=len(known.recovered(hidden, (rows for _, rows in groups))),
        as_proposals=len(found),
        named_alike=sum(bool(a @ b >= _SAME_NAME) for a, b in zip(vectors[::2], vectors[1::2], strict=True)),
        by_one_group=len(known.recovered(hidden, (rows.tolist() for rows in piles_of(lifted).values()))),
        leaves=len(leaves),
        false_splits=len(leaves & {proposal.parent_id for proposal, _ in unprompted}),
        refiling={
            "into the proposals": moves(grown, lifted, mostly),
            "into the hidden leaves": moves(full, lifted, {}),
            "without a category": moves(
                full, [id * bool(n % _UNFILED_EVERY) for n, id in enumerate(truth)], {}
            ),
        },
        proposals=[_described(known, visible, *group) for group in groups],
        unprompted=[_described(known, full, *group) for group in unprompted],
        failures=failures + more_failures,
    )


def _groups(
    system: System, known: ItemSet, taxonomy: Taxonomy, concepts: Sequence[str]
) -> tuple[list[tuple[Proposal, list[int]]], int]:
    """Each proposal with its items, and how many concepts the model failed on."""
    with TemporaryDirectory(prefix="taxograft-", ignore_cleanup_errors=True) as folder:
        file, workspace = Path(folder, "items.csv"), Path(folder, "workspace")
        rows = zip((holding.text for holding in known.holdings), concepts, strict=True)
        formats.write_rows(file, [("text", "category"), *rows])
        result = system.but(items=[file]).expand(taxonomy, str(workspace))
        store, holdings = Store(workspace), Shelved(ItemsFile(file), taxonomy).holdings
        return [
            (p, [row for at in rows_behind(store, result.run_id, p.evidence) for row in holdings[at].rows])
            for p in result.proposals
        ], len(result.failures)


def _described(known: ItemSet, taxonomy: Taxonomy, proposal: Proposal, rows: Sequence[int]) -> dict[str, Any]:
    held = Counter(known.taxonomy.label(known.holdings[row].concept) for row in rows)
    return {key: getattr(proposal, key) for key in ("path", "label", "verdict", "reason", "score")} | {
        "siblings": taxonomy.labels(taxonomy.children(proposal.parent_id)),
        "items": [known.holdings[row].text for row in rows[:: len(rows) // 10 + 1]],
        "holds": dict(held.most_common(3)),
    }
