"""The additions alone, for ontology tools to apply."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from taxograft.formats.changes import GivenIds, plan
from taxograft.formats.files import write_atomically
from taxograft.formats.iris import curie_or_iri
from taxograft.formats.source import Change, Source
from taxograft.formats.tables.rows import write_rows
from taxograft.taxonomy import Addition


def export_additions(
    source: Source,
    additions: Sequence[Addition],
    out: Path | str,
    kind: Literal["kgcl", "robot"],
    id_range: str | None = None,
    given: GivenIds | None = None,
) -> list[str]:
    """KGCL commands or a ROBOT template, with the ids that `write` gives. Returns notes for the user."""
    change = plan(source, additions, id_range=id_range, given=given)
    if kind == "kgcl":
        write_atomically(out, _kgcl(change, source.hierarchy_property).encode(), source.path)
    else:
        write_rows(out, _robot_template(change, source.hierarchy_property), source.path)
    return list(dict.fromkeys(change.notes))


def _kgcl(change: Change, predicate: str) -> str:
    def term(id: str) -> str:
        name = curie_or_iri(id)
        return f"<{name}>" if "/" in name else name

    lines, language = [], change.taxonomy.language
    for id, parent in change.new.items():
        label = change.taxonomy.label(id)
        if "'" in label:
            change.notes.append("KGCL cannot hold a straight apostrophe, so ’ stands in its place.")
        text = "'" + label.replace("'", "’") + "'" + (f"@{language}" if language else "")
        lines += [f"create node {term(id)} {text}", f"create edge {term(id)} {predicate} {term(parent)}"]
    return "".join(line + "\n" for line in lines)


def _robot_template(change: Change, predicate: str) -> list[list[str]]:
    is_skos, language = predicate == "skos:broader", change.taxonomy.language
    label = "skos:prefLabel" if is_skos else "rdfs:label"
    rows = [
        ["ID", "Type", "Label", "Parent"],
        [
            "ID",
            "TYPE",
            f"AL {label}@{language}" if language else f"A {label}",
            "AI skos:broader" if is_skos else "SC %",
        ],
    ]
    for id, parent in change.new.items():
        kind = "skos:Concept" if is_skos else "owl:Class"
        rows.append([curie_or_iri(id), kind, change.taxonomy.label(id), curie_or_iri(parent)])
    return rows
