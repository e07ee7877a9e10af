import re
from pathlib import Path

import pytest

from taxograft import graph

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
DRAWN = {"expand": graph.expansion_graph, "extract": graph.extraction_graph, "place": graph.placement_graph}
DRAWN |= graph.expansion_graph.get_subgraphs()


def diagram(compiled):
    lines = (
        f"  {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}"
        for edge in compiled.get_graph().edges
        if not edge.source.startswith("__") and not edge.target.startswith("__")
    )
    return "\n".join(["```mermaid", "flowchart LR", *lines, "```"])


@pytest.mark.parametrize("name", DRAWN)
def test_the_diagrams_are_those_of_the_code(name):
    drawn = diagram(DRAWN[name])
    assert drawn in (PROJECT / "docs" / "architecture.md").read_text(encoding="utf-8"), drawn


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
