"""Tools that find and show a taxonomy."""

from typing import Any

from langchain_core.tools import BaseTool
from rapidfuzz import fuzz, process, utils

from taxograft.errors import InputError
from taxograft.models.concept_index import ConceptIndex
from taxograft.prompts.briefing import outline
from taxograft.taxonomy import Taxonomy
from taxograft.tools.host import Host, as_tool

_OUTLINE_TOKENS = 4000
_MOST_FILES = 200
_MOST_MATCHES = 10
_LEAST_LIKENESS = 86
_LONGEST_QUERY = 300


def make_list_files(host: Host) -> BaseTool:
    def list_files(folder: str = ".") -> dict[str, Any]:
        """Name the taxonomies, items, documents and subfolders that you may read in a folder.

        Args:
            folder: Its path. By default the host's first folder.
        """
        names = [path.name + "/" * path.is_dir() for path in host.access.contents(folder)]
        return {"names": names[:_MOST_FILES], "complete": len(names) <= _MOST_FILES}

    return as_tool(list_files)


def make_browse_taxonomy(host: Host) -> BaseTool:
    def browse_taxonomy(taxonomy: str, concept: str | None = None, skip: int = 0) -> dict[str, Any]:
        """Show a taxonomy, or one branch, as an indented outline. A line that ends in … has more below it.

        Args:
            taxonomy: The path of the taxonomy's file.
            concept: The top of the branch: a label, an id, or a path such as "A > B". By default the roots.
            skip: Leave out so many of its first children, to see the rest of a very long list.
        """
        tree = host.read(taxonomy).taxonomy
        id = tree.resolve(concept) if concept else None
        tops = tree.children(id) if id else tree.roots()
        shown = outline(tree, tops[max(0, skip) :], _OUTLINE_TOKENS)
        about = _about(tree, id) if id else {"concepts": len(tree), "language": tree.language}
        return about | {"children": len(tops), "outline": shown.text, "complete": shown.whole and skip <= 0}

    return as_tool(browse_taxonomy)


def make_search_taxonomy(host: Host) -> BaseTool:
    def search_taxonomy(taxonomy: str, query: str, by_meaning: bool = False) -> list[dict[str, Any]]:
        """Find a taxonomy's concepts by their labels and synonyms. Do this before proposing a concept.

        Args:
            taxonomy: The path of the taxonomy's file.
            query: A name, or a part of one.
            by_meaning: Find the nearest in meaning, whatever their words. The first such search is slow.
        """
        if not 0 < len(query.strip()) <= _LONGEST_QUERY:
            raise InputError(f"Give a query of 1 to {_LONGEST_QUERY} characters.")
        tree = host.read(taxonomy).taxonomy
        if by_meaning:
            index = ConceptIndex(host.resources().embedder_for(host.run_settings(), tree.language), tree)
            similar = [near.id for near in index.nearest([query], _MOST_MATCHES)[0]]
        else:
            names = [(c.id, text) for c in tree for text in (c.label, *(name.text for name in c.names))]
            matches = process.extract(
                query,
                [text for _, text in names],
                scorer=fuzz.WRatio,
                processor=utils.default_process,
                limit=3 * _MOST_MATCHES,
                score_cutoff=_LEAST_LIKENESS,
            )
            similar = [names[row][0] for _, _, row in matches]
        return [_about(tree, id) for id in list(dict.fromkeys([*tree.find(query), *similar]))[:_MOST_MATCHES]]

    return as_tool(search_taxonomy)


def _about(taxonomy: Taxonomy, id: str) -> dict[str, Any]:
    concept, path = taxonomy[id], taxonomy.path_text(id)
    about: dict[str, Any] = {"path": path, "id": id != path and id, "definition": concept.definition}
    about |= {"synonyms": list(concept.synonyms), "children": len(taxonomy.children(id))}
    return {name: value for name, value in about.items() if value}
