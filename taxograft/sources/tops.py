"""With no taxonomy: the names that documents leave without a parent, which a believed model joins."""

from collections.abc import Sequence
from typing import Any

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task
from taxograft.prompts.reading import Tree, connecting_prompt
from taxograft.prompts.replies import read_reply
from taxograft.taxonomy.cleaning import well_formed
from taxograft.taxonomy.labels import name_key
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.triples import IS_A, Triple
from taxograft.workspace.store import Item

_NAMES_AT_ONCE = 80
_MOST_GROUPS = 150
_REPLY_TOKENS = 3000
_AFTER_PASSAGES = "\x80"
# Below any stated link, so that it gives way where the two would make a cycle.
_SCORE = 0.1


def items(triples: Sequence[Triple]) -> list[Item]:
    if len(tops := _tops(triples)) < 2:
        return []
    batches = (tops[at : at + _NAMES_AT_ONCE] for at in range(0, len(tops), _NAMES_AT_ONCE))
    return [
        Item(f"tops:{len(tops):08}:{n:08}", f"{_AFTER_PASSAGES}{n:08}", {"source": "tops", "names": names})
        for n, names in enumerate(batches)
    ]


def answered(run: ActiveRun, task: Task) -> Task:
    """Each batch sees the groups of those before it."""
    earlier = _answers(run)
    groups = [*dict.fromkeys(parent for answer in earlier for _, parent in answer["parents"])][:_MOST_GROUPS]
    prompt = connecting_prompt(task["payload"]["names"], earlier[0]["root"] if earlier else "", groups)
    [reply] = run.model.chat([prompt], max_tokens=min(_REPLY_TOKENS, run.model.reply_limit))
    tree = read_reply(reply, Tree)
    if tree is None or not tree.root.strip():
        return task | {"error": reply.error or f"the model's reply holds no tree: {reply.text[:60]!r}"}
    pairs = [[_plain(own.name), _plain(own.parent)] for own in tree.parents]
    return task | {"result": {"root": _plain(tree.root), "parents": list(filter(all, pairs))}}


def joined(run: ActiveRun, triples: list[Triple]) -> list[Triple]:
    """The triples, and the inferred links that make one tree of their names."""
    if not (answers := _answers(run)):
        return triples
    standing = [triple for triple in triples if not triple.reason]
    spelt = {name_key(name): name for triple in standing for name in triple.edge[::2]}
    placed = {name_key(triple.subject) for triple in standing if triple.is_hierarchical}
    root = spelt.get(name_key(answers[0]["root"]), answers[0]["root"])
    parents: dict[str, Triple] = {}
    for pair in (pair for answer in answers for pair in answer["parents"]):
        child, parent = (spelt.setdefault(name_key(name), name) for name in pair)
        if name_key(child) not in placed and name_key(child) != name_key(root):
            parents.setdefault(child, _inferred(child, parent))
    # Whatever the model forgot, or put in a cycle, goes under the root.
    triples = merge([*triples, *parents.values()])
    rest = (_inferred(top, root) for top in _tops(triples) if name_key(top) != name_key(root))
    return [triple for triple in merge([*triples, *rest]) if not (triple.reason and triple.score == _SCORE)]


def _tops(triples: Sequence[Triple]) -> list[str]:
    standing = [triple for triple in triples if not triple.reason]
    placed = {triple.subject for triple in standing if triple.is_hierarchical}
    return [*dict.fromkeys(name for triple in standing for name in triple.edge[::2] if name not in placed)]


def _answers(run: ActiveRun) -> list[dict[str, Any]]:
    return [result for item, result in sorted(run.results.items()) if item.startswith("tops:")]


def _inferred(child: str, parent: str) -> Triple:
    return Triple(child, IS_A, parent, inferred=True, score=_SCORE, source="model")


def _plain(name: str) -> str:
    return " ".join(well_formed(name).split())
