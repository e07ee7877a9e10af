"""Small taxonomies and runs to review."""

from taxograft.taxonomy import Concept, Proposal, Taxonomy
from taxograft.workspace.board import Board
from taxograft.workspace.deciding import Answer, decide
from taxograft.workspace.decisions import standing_changes

SHOP = [
    "Shop > Phones > Accessories > Chargers",
    "Shop > Phones > Smartphones",
    "Shop > Cameras > Accessories > Tripods",
    "Shop > Cameras > Lenses",
    "Shop > Audio > Speakers",
]


def tree(paths):
    """A taxonomy whose ids are paths, as in a file without ids."""
    concepts, edges = {}, []
    for path in paths:
        labels = path.split(" > ")
        for depth, label in enumerate(labels):
            id = " > ".join(labels[: depth + 1])
            concepts.setdefault(id, Concept(id, label))
            if depth:
                edges.append((" > ".join(labels[:depth]), id))
    return Taxonomy(concepts.values(), edges)


def propose(taxonomy, parent, label, score=0.5, **more):
    """`parent` is a reference to a concept, or a proposal."""
    if isinstance(parent, Proposal):
        return Proposal(parent.id, [*parent.path, parent.label], label, score, level=parent.level + 1, **more)
    id = taxonomy.resolve(parent)
    return Proposal(id, taxonomy.path_labels(id), label, score, **more)


def record_run(store, taxonomy, proposals):
    run = store.open_run("expand", {"seed": len(store.runs())}, taxonomy, [])
    store.commit_wave(run.id, 0, [], proposals)
    return store.proposals(run.id)


def shop_proposals(taxonomy):
    headphones = propose(taxonomy, "Audio", "Headphones", 0.9, nearest=["Speakers"])
    earbuds = propose(taxonomy, headphones, "Earbuds", 0.7)
    return [
        headphones,
        earbuds,
        propose(taxonomy, earbuds, "Wireless Earbuds", 0.95),
        propose(taxonomy, "Phones > Accessories", "Cases", 0.85),
        propose(taxonomy, "Cameras", "Drones", 0.4),
        propose(taxonomy, "Audio", "Loudspeakers", 0.6),
        propose(taxonomy, "Audio", "Turntables", 0.2, verdict="dropped", reason="low score"),
    ]


def named(board, label):
    (entry,) = (e for e in board.entries.values() if e.proposal.label == label and not e.twin_of)
    return entry


def say(board, name, decision, **details):
    return decide(board, Answer.parse([{"id": named(board, name).id, "decision": decision, **details}]))


def edges_of(taxonomy, additions):
    labels = {c.id: c.label for c in taxonomy} | {a.id: a.label for a in additions}
    return {(labels[a.parent_id], a.label) for a in additions}


def standing_additions(store, taxonomy, proposals):
    return standing_changes(Board(store, taxonomy, preferred=proposals), proposals).additions
