"""Concepts that an agent hands in, each with its parent."""

from collections.abc import Iterator, Mapping, Sequence

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Task, Update
from taxograft.errors import InputError
from taxograft.taxonomy import Concept, Detail, Evidence, Proposal, Taxonomy
from taxograft.workspace.store import Item


def items(concepts: Sequence[Mapping[str, str]], taxonomy: Taxonomy) -> list[Item]:
    """A parent is a concept of the taxonomy, or one that stands earlier in the list."""
    tree, found = taxonomy.copy(), []
    for number, concept in enumerate(concepts):
        texts = {
            key: " ".join(text.encode(errors="replace").decode().split()) for key, text in concept.items()
        }
        if not texts["label"] or not texts["label"].replace("\u200c", "").replace("\u200d", "").isprintable():
            raise InputError(f"Concept {number + 1} needs a label, without control characters.")
        # The file's own concept, where a repeat of it stands in the list.
        parent = (taxonomy if taxonomy.find(texts["parent"]) else tree).resolve(texts["parent"])
        found.append(
            Item(f"suggestion:{number}", f"{number:08}", texts | {"source": "agent", "parent": parent})
        )
        tree.add(Concept(found[-1].id, texts["label"]), parent)
    return found


def suggested(run: ActiveRun, tasks: Sequence[Task]) -> Iterator[Task]:
    """As many as wait for no other of this wave."""
    for number, task in enumerate(tasks):
        payload, details = task["payload"], {}
        if any(earlier["item"] == payload["parent"] for earlier in tasks[:number]):
            return
        if (parent := payload["parent"]) not in run.seed:
            if parent not in run.results:
                yield task | {"error": "its parent has failed"}
                continue
            above = Proposal.from_json(run.results[parent]["outcomes"][0])
            parent, details = above.id, {"path": [*above.path, above.label], "level": above.level + 1}
        evidence = Evidence("suggestion", "an agent", payload["reason"])
        if payload["definition"]:
            details["details"] = (Detail("definition", payload["definition"], drafted_by="an agent"),)
        candidate = run.suggest(payload["label"], parent, evidence, **details)
        yield task | {"candidates": [candidate], "wording": "agent"}


def output(run: ActiveRun) -> Update:
    failed = run.store.items(run.id, "failed")
    return {"failures": [{"label": item.payload["label"], "error": item.result["error"]} for item in failed]}
