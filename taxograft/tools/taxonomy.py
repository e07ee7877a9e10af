"""Tools that check and grow a taxonomy. Neither changes the user's file."""

from typing import Any

from langchain_core.tools import BaseTool

from taxograft.api.running import Job
from taxograft.engine.admission import Admission
from taxograft.errors import InputError
from taxograft.graph.expand import expand
from taxograft.taxonomy import Proposal
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.tools.host import Host, as_tool, is_addition
from taxograft.validators.choosing import Validation
from taxograft.validators.protocol import validate_proposals
from taxograft.workspace.decisions import Rejections

_MOST_CHILDREN = 100
_ALL_INDEXED = 6000


def make_validate_children(host: Host) -> BaseTool:
    # So that the judge is tested, and the taxonomy indexed, once.
    validations: dict[object, Validation] = {}

    def validate_children(taxonomy: str, parent: str, children: list[str]) -> list[dict[str, Any]]:
        """Check whether each name would be a correct, new, direct child of a concept in a taxonomy.

        Args:
            taxonomy: The path of the taxonomy's file.
            parent: The concept: its label, its id, or a path such as "A > B".
            children: The names to check.
        """
        if len(children) > _MOST_CHILDREN:
            raise InputError(f"Check at most {_MOST_CHILDREN} names in one call.")
        given, settings = host.read(taxonomy), host.run_settings()
        seed, id = given.taxonomy, given.taxonomy.resolve(parent)
        key = seed.fingerprint(), len(seed) > _ALL_INDEXED and id
        if key not in validations:
            validations.clear()
            validations[key] = host.resources().validation(
                seed, settings, scope=[id] if len(seed) > _ALL_INDEXED else None
            )
        validation = validations[key]
        admission = Admission(
            seed,
            Rejections(host.store_of(given.owner), seed),
            settings,
            given.abilities,
            judged=validation.name == "family",
            by_agent=True,
        )
        proposals = [Proposal(id, seed.path_labels(id), label.strip()) for label in children]
        for proposal in proposals:
            admission.admit(seed, proposal, "agent")
        errors = {}
        if validation.name != "none" and (
            admitted := [proposal for proposal in proposals if proposal.passed]
        ):
            found = validate_proposals(validation.validator, seed, admitted, validation.threshold)
            errors = {
                proposal.id: one.error for proposal, one in zip(admitted, found, strict=True) if one.error
            }
        return [{"child": label} | _verdict(p, errors) for label, p in zip(children, proposals, strict=True)]

    return as_tool(validate_children)


def make_expand_taxonomy(host: Host) -> BaseTool:
    def expand_taxonomy(
        taxonomy: str,
        concept: str | None = None,
        whole_subtree: bool = False,
        k: int | None = None,
        max_new: int | None = None,
        guidance: str = "",
        items: list[str] | None = None,
        reference: list[str] | None = None,
    ) -> dict[str, Any]:
        """Propose new child concepts for a taxonomy, each with a score from 0 to 1.

        Args:
            taxonomy: The path of the taxonomy's file.
            concept: Where to add: a label, an id, or a path such as "A > B". Leave out for everywhere.
            whole_subtree: Also add under every concept below that one.
            k: The most additions under one concept.
            max_new: The most additions in all.
            guidance: House rules, such as "no brand names".
            items: Paths of files of products, titles or search queries to draw the concepts from.
            reference: Paths of other taxonomies to draw them from.
        """
        limit = host.max_new if max_new is None else min(max_new, host.max_new)
        asked = {"k": k, "max_new": limit, "items": items, "reference": reference}
        settings = {"depth": 1, **host.settings} | {name: v for name, v in asked.items() if v is not None}
        settings["guidance"] = f"{settings.get('guidance', '')} {guidance}".strip()
        if concept:
            settings["under" if whole_subtree else "only"] = [concept]
        output = Job(expand, host.resources(), {"taxonomy": taxonomy, "settings": settings}).run()
        additions: dict[str, dict[str, float | None]] = {}
        for proposal in filter(is_addition, output["proposals"]):
            under = additions.setdefault(PATH_SEPARATOR.join(proposal["path"]), {})
            under[proposal["label"]] = proposal["score"] and round(proposal["score"], 2)
        added = sum(data["verdict"] == "passed" and not data["synonym_of"] for data in output["proposals"])
        return {
            "additions": additions,
            "dropped": sum(data["verdict"] == "dropped" for data in output["proposals"]),
            "failed": len(output["failures"]),
            "limit_reached": added >= limit,
        }

    return as_tool(expand_taxonomy)


def _verdict(proposal: Proposal, errors: dict[str, str]) -> dict[str, Any]:
    if proposal.id in errors:
        return {"error": errors[proposal.id]}
    if proposal.passed:
        return {"passed": True, "score": proposal.score and round(proposal.score, 2)}
    return {"passed": False, "score": round(proposal.score or 0.0, 2), "reason": proposal.reason}
