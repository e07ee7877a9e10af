"""Turn what the model wrote into labels in the taxonomy's style, and drop those that are taken."""

from typing import Any

from taxograft.nodes.expansion import Expansion, expansion_of
from taxograft.nodes.state import ExpandState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.taxonomy import Evidence, Proposal
from taxograft.taxonomy.cleaning import clean_label, flaw

_STYLE_EXAMPLES = 40


def normalize(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    expansion = expansion_of(state, toolkit)
    return {
        "tasks": [task | {"candidates": _candidates(expansion, task), "names": []} for task in state["tasks"]]
    }


def _candidates(expansion: Expansion, task: Task) -> list[dict[str, Any]]:
    taxonomy, parent = expansion.taxonomy, task["concept"]
    path = taxonomy.path_labels(parent)
    children = taxonomy.labels(taxonomy.children(parent)[:_STYLE_EXAMPLES])
    case = expansion.style.case(children)
    examples = [*children, path[-1]]
    unchecked = expansion.settings.validator == "none"
    candidates: dict[str, dict[str, Any]] = {}
    for text, logprob in task["names"]:
        label = clean_label(text, examples)
        problem = flaw(label, examples)
        if not problem:
            # A model that continues the list has seen its style, so a capital there marks a proper name.
            label = expansion.style.apply(label, case, keep_capitals=logprob is not None)
        proposal = Proposal(
            parent,
            path,
            label,
            1.0 if unchecked else 0.0,
            level=task["level"],
            evidence=(Evidence("suggestion", expansion.settings.model),),
            language=taxonomy.language or "",
            run_id=expansion.run_id,
        )
        if problem:
            proposal.drop(f"malformed: {problem}")
        else:
            drop_if_taken(expansion, proposal)
        if label:
            candidates.setdefault(proposal.id, proposal.to_json() | {"logprob": logprob})
    return list(candidates.values())


def drop_if_taken(expansion: Expansion, proposal: Proposal) -> None:
    taxonomy = expansion.taxonomy
    if twin := expansion.duplicates.twin(taxonomy, proposal.parent_id, proposal.label):
        proposal.drop("duplicate", f"of {taxonomy.label(twin)}", twin)
    elif proposal.id in taxonomy:
        proposal.drop("duplicate", f"of {taxonomy.label(proposal.id)}", proposal.id)
    elif expansion.duplicates.is_deprecated(proposal.label):
        proposal.drop("deprecated: the taxonomy has retired this name")
    elif expansion.rejections.covers(proposal):
        proposal.drop("decided before: a reviewer has turned it down or changed it")
