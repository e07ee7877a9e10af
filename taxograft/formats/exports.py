"""The additions alone, for ontology tools to apply."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from taxograft.errors import InputError
from taxograft.formats.changes import GivenIds, plan
from taxograft.formats.files import write_atomically
from taxograft.formats.iris import iri_of, obo_curie, split_namespace
from taxograft.formats.source import Change, Source
from taxograft.formats.tables.delimited import as_text, default_delimiter, format_row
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
    text = _kgcl(source, change) if kind == "kgcl" else _robot_template(source, change, Path(out))
    write_atomically(out, text.encode(), source.path)
    return list(dict.fromkeys(change.notes))


def check_template_name(out: Path | str) -> None:
    if Path(out).suffix.lower() not in (".csv", ".tsv"):
        raise InputError(f"ROBOT cannot read a template from {out}. Give a name that ends in .csv or .tsv.")


def _kgcl(source: Source, change: Change) -> str:
    prefixes = {
        start: prefix for prefix, start in source.prefixes.items() if re.fullmatch(r"\w+", prefix, re.ASCII)
    }

    def term(id: str) -> str:
        """KGCL's parser reads no IRI in its place."""
        iri = iri_of(id, source.prefixes)
        if id.partition(":")[0] in source.prefixes and "//" not in id:
            return id
        if curie := obo_curie(iri):
            return curie
        start = split_namespace(iri.rstrip("/"))[0]
        if start not in prefixes:
            name = (
                re.sub(r"\W", "_", start.rstrip("/#:").rpartition("/")[2].partition(".")[0], flags=re.ASCII)
                or "ns"
            )
            prefixes[start] = name + str(len(prefixes)) * (name in prefixes.values())
            change.notes.append(f'In the KGCL commands, "{prefixes[start]}:" stands for {start}.')
        return f"{prefixes[start]}:{iri.removeprefix(start)}"

    lines, language, predicate = [], change.taxonomy.language, source.hierarchy_property
    for id, parent in change.new.items():
        label = change.taxonomy.label(id)
        if "'" in label:
            change.notes.append("KGCL cannot hold a straight apostrophe, so ’ stands in its place.")
        text = "'" + label.replace("'", "’") + "'" + (f"@{language}" if language else "")
        lines += [f"create node {term(id)} {text}", f"create edge {term(id)} {predicate} {term(parent)}"]
    return "".join(line + "\n" for line in lines)


def _robot_template(source: Source, change: Change, out: Path) -> str:
    def term(id: str) -> str:
        """ROBOT knows OBO's prefixes, and not the file's own."""
        iri = iri_of(id, source.prefixes)
        return id if obo_curie(iri) == id else iri

    check_template_name(out)
    is_skos, language = source.hierarchy_property == "skos:broader", change.taxonomy.language
    name = "skos:prefLabel" if is_skos else "rdfs:label"
    rows = [
        ["ID", "Type", "Label", "Parent"],
        [
            "ID",
            "TYPE",
            f"AL {name}@{language}" if language else f"A {name}",
            "AI skos:broader" if is_skos else "SC %",
        ],
    ]
    for id, parent in change.new.items():
        label = change.taxonomy.label(id)
        rows.append([term(id), "skos:Concept" if is_skos else "owl:Class", label, term(parent)])
        if as_text(label, exact=True) != label:
            change.notes.append(
                f'A spreadsheet would run "{label}", so it has an apostrophe first, which ROBOT keeps.'
            )
    return "".join(format_row(row, default_delimiter(out.suffix.lower()), exact=True) + "\n" for row in rows)
