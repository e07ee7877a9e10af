"""The additions alone, for ontology tools to apply."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from taxograft.errors import InputError
from taxograft.formats.changes import GivenIds, plan
from taxograft.formats.files import write_atomically
from taxograft.formats.iris import iri_of, obo_curie, split_namespace
from taxograft.formats.rdf.terms import OBO_IN_OWL, RDFS, SKOS, SKOSXL, Text, prefixed
from taxograft.formats.source import Change, Source
from taxograft.formats.tables.delimited import as_text, default_delimiter, format_row
from taxograft.formats.writing import keep_what_is_held
from taxograft.taxonomy import Addition, Detail
from taxograft.taxonomy.details import DEFINITION, NAME_KINDS, Field

_ROBOT_PREFIXES = {"rdfs": RDFS, "skos": SKOS, "oboInOwl": OBO_IN_OWL}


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
    keep_what_is_held(change, Path(out).name, _kgcl_holds if kind == "kgcl" else lambda field: True)
    text = _kgcl(source, change) if kind == "kgcl" else _robot_template(source, change, Path(out))
    write_atomically(out, text.encode(), source.path)
    return list(dict.fromkeys(change.notes))


def check_template_name(out: Path | str) -> None:
    if Path(out).suffix.lower() not in (".csv", ".tsv"):
        raise InputError(f"ROBOT cannot read a template from {out}. Give a name that ends in .csv or .tsv.")


def _kgcl_holds(field: Field) -> bool:
    return field == DEFINITION or field.kind in NAME_KINDS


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

    def quoted(text: str, language: str | None) -> str:
        if "'" in text:
            change.notes.append("KGCL cannot hold a straight apostrophe, so ’ stands in its place.")
        return "'" + text.replace("'", "’") + "'" + (f"@{language}" if language else "")

    lines, language, predicate = [], change.taxonomy.language, source.hierarchy_property
    for id, parent in change.new.items():
        label = quoted(change.taxonomy.label(id), language)
        lines += [f"create node {term(id)} {label}", f"create edge {term(id)} {predicate} {term(parent)}"]
        for detail in change.details.get(id, ()):
            if detail.kind == "definition":
                lines.append(f"add definition {quoted(detail.text, None)} to {term(id)}")
                continue
            if (scope := detail.kind) == "label":
                scope = "exact"
                change.notes.append(
                    "KGCL gives a concept one label, so those in other languages are synonyms."
                )
            lines.append(
                f"create {scope} synonym {quoted(detail.text, detail.language or language)} for {term(id)}"
            )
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
    cells = {id: dict(_annotation_cells(source, change.details.get(id, ()))) for id in change.new}
    columns = list(dict.fromkeys(column for own in cells.values() for column in own))
    rows[0] += (title for title, _ in columns)
    rows[1] += (template for _, template in columns)
    for id, parent in change.new.items():
        label, texts = change.taxonomy.label(id), [cells[id].get(column, "") for column in columns]
        rows.append([term(id), "skos:Concept" if is_skos else "owl:Class", label, term(parent), *texts])
        change.notes += (
            f'A spreadsheet would run "{text}", so it has an apostrophe first, which ROBOT keeps.'
            for text in (label, *texts)
            if as_text(text, exact=True) != text
        )
    return "".join(format_row(row, default_delimiter(out.suffix.lower()), exact=True) + "\n" for row in rows)


def _annotation_cells(source: Source, details: Sequence[Detail]) -> Iterator[tuple[tuple[str, str], str]]:
    """Each text with its column's title and template. A field with several has several columns."""
    seen: Counter[Field] = Counter()
    for detail in details:
        for predicate, value in source.annotations(detail):
            seen[detail.field] += 1
            title = f"{detail.field} {seen[detail.field]}".removesuffix(" 1")
            # A template cannot make SKOS-XL's label resources.
            predicate = predicate.replace(SKOSXL, SKOS)
            name = obo_curie(predicate) or ":".join(prefixed(predicate, _ROBOT_PREFIXES) or [predicate])
            if isinstance(value, Text):
                yield (title, f"AL {name}@{value.language}" if value.language else f"A {name}"), value.value
            else:
                yield (title, f"AI {name}"), value
