"""Tools that read documents and place terms. Neither changes the user's files."""

from typing import Any

from langchain_core.tools import BaseTool

from taxograft.api.running import Job
from taxograft.errors import InputError
from taxograft.graph.extract import extract
from taxograft.graph.place import place
from taxograft.settings import RunSettings
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.tools.host import Host, as_tool, is_addition

_MOST_TRIPLES = 200
_MOST_FAILURES = 10


def make_extract_ontology(host: Host) -> BaseTool:
    def extract_ontology(
        text: str = "",
        documents: list[str] | None = None,
        taxonomy: str | None = None,
        relations: list[str] | None = None,
    ) -> dict[str, Any]:
        """Find the links that a text or some documents state, such as is-a and part-of, each with a quote.

        Args:
            text: The text to read.
            documents: Paths of files or folders to read.
            taxonomy: The path of a taxonomy's file, to have the new names proposed for it.
            relations: The relations to look for. Leave out for the usual ones.
        """
        sources = [*([{"id": "text", "text": text}] if text.strip() else []), *(documents or [])]
        if not sources:
            raise InputError('Give "text" or "documents".')
        settings = _settings(host) | {"relations": relations or None, "max_new": host.max_new}
        inputs = {"documents": sources, "settings": settings} | ({"taxonomy": taxonomy} if taxonomy else {})
        output = Job(extract, host.resources(), inputs).run()
        shown = ("subject", "relation", "object", "document", "quote", "inferred", "subject_id", "object_id")
        triples = output["triples"]
        return {
            "triples": [{name: t[name] for name in shown if t[name]} for t in triples[:_MOST_TRIPLES]],
            "not_shown": len(triples[_MOST_TRIPLES:]),
            "dropped": len(output["dropped"]),
            "additions": [
                {"label": proposal["label"], "parent": PATH_SEPARATOR.join(proposal["path"])}
                for proposal in output["proposals"]
                if is_addition(proposal)
            ],
            "failed": len(output["failures"]),
            "failures": output["failures"][:_MOST_FAILURES],
        }

    return as_tool(extract_ontology)


def make_place_terms(host: Host) -> BaseTool:
    def place_terms(taxonomy: str, terms: list[str]) -> list[dict[str, Any]]:
        """Find each term's best parent in a taxonomy, or learn that it exists already or fits nowhere.

        Args:
            taxonomy: The path of the taxonomy's file.
            terms: The names to place.
        """
        if len(terms) > host.max_new:
            raise InputError(f"Place at most {host.max_new} terms in one call.")
        output = Job(
            place, host.resources(), {"taxonomy": taxonomy, "terms": terms, "settings": _settings(host)}
        ).run()
        placements = [
            {name: value for name, value in found.items() if value} for found in output["placements"]
        ]
        return [*placements, *output["failures"]]

    return as_tool(place_terms)


def _settings(host: Host) -> dict[str, Any]:
    """The host's validator is that of expansion, but its judge serves every graph."""
    return host.settings_of(RunSettings) | {"judge_model": host.settings.get("judge_model")}
