"""Tools that check and grow a taxonomy. Neither changes the user's file."""

from typing import Any

from langchain_core.tools import BaseTool

from taxograft.api.running import run_graph
from taxograft.errors import InputError
from taxograft.graph import build_expansion_graph
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Proposal
from taxograft.taxonomy.cleaning import flaw
from taxograft.taxonomy.duplicates import Duplicates
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.tools.host import Host, as_tool
from taxograft.validators.protocol import Assessment, Candidate

_MOST_CHILDREN = 100


def make_validate_children(host: Host) -> BaseTool:
    def validate_children(taxonomy: str, parent: str, children: list[str]) -> list[dict[str, Any]]:
        """Check whether each name would be a correct, new, direct child of a concept in a taxonomy.

        Args:
            taxonomy: The path of the taxonomy's file.
            parent: The concept: its label, its id, or a path such as "A > B".
            children: The names to check.
        """
        if len(children) > _MOST_CHILDREN:
            raise InputError(f"Check at most {_MOST_CHILDREN} names in one call.")
        toolkit = host.toolkit()
        settings = ExpandSettings.parse(toolkit.admit(dict(host.settings)))
        seed, _ = toolkit.taxonomy(taxonomy, settings)
        id = seed.resolve(parent)
        duplicates = Duplicates(seed, variants=True)
        examples = seed.labels([id, *seed.children(id)])
        found: dict[str, Assessment] = {}
        for label in children:
            if problem := flaw(label.strip(), examples):
                found[label] = Assessment(0.0, f"malformed: {problem}")
            elif twin := duplicates.twin(seed, id, label):
                found[label] = Assessment(0.0, f"duplicate: of {seed.label(twin)}")
        threshold = 0.0
        if new := [label for label in children if label not in found]:
            checker = toolkit.checker(seed, settings, [id])
            threshold = checker.threshold
            candidates = [Candidate(id, label.strip()) for label in new]
            found.update(zip(new, checker.validator.assess(seed, candidates), strict=True))
        return [_verdict(label, found[label], threshold) for label in children]

    return as_tool(validate_children)


def make_expand_taxonomy(host: Host) -> BaseTool:
    def expand_taxonomy(
        taxonomy: str,
        concept: str | None = None,
        whole_subtree: bool = False,
        k: int = 5,
        max_new: int | None = None,
        guidance: str = "",
    ) -> dict[str, Any]:
        """Propose new child concepts for a taxonomy, each with a score from 0 to 1.

        Args:
            taxonomy: The path of the taxonomy's file.
            concept: Where to add: a label, an id, or a path such as "A > B". Leave out for everywhere.
            whole_subtree: Also add under every concept below that one.
            k: The most additions under one concept.
            max_new: The most additions in all.
            guidance: House rules, such as "no brand names".
        """
        limit = host.max_new if max_new is None else min(max_new, host.max_new)
        settings = {"depth": 1, **host.settings, "k": k, "max_new": limit}
        settings["guidance"] = f"{settings.get('guidance', '')} {guidance}".strip()
        if concept:
            settings["under" if whole_subtree else "only"] = [concept]
        toolkit = host.toolkit()
        graph = build_expansion_graph(toolkit.model, embedder=toolkit.embedder, access=toolkit.access)
        output = run_graph(graph, {"taxonomy": taxonomy, "settings": settings})
        additions: dict[str, dict[str, float]] = {}
        for data in output["proposals"]:
            proposal = Proposal.from_json(data)
            if proposal.passed and data["decision"] in (None, "accepted"):
                under = additions.setdefault(PATH_SEPARATOR.join(proposal.path), {})
                under[proposal.label] = round(proposal.score, 2)
        return {
            "additions": additions,
            "dropped": sum(data["verdict"] == "dropped" for data in output["proposals"]),
            "failed": len(output["failures"]),
            "limit_reached": sum(data["verdict"] == "passed" for data in output["proposals"]) >= limit,
        }

    return as_tool(expand_taxonomy)


def _verdict(label: str, assessment: Assessment, threshold: float) -> dict[str, Any]:
    if assessment.error:
        return {"child": label, "error": assessment.error}
    reason = assessment.reason_to_drop(threshold)
    verdict = {"child": label, "passed": not reason, "score": round(assessment.score, 2)}
    return verdict | {"reason": reason} if reason else verdict
