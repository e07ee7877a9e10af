"""Write a taxonomy afresh, in the format that a file's extension names."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.iris import iri_of
from taxograft.formats.outline import markdown_text, protected
from taxograft.formats.paths import Separator
from taxograft.formats.roles import join_list
from taxograft.formats.tables.columns import protect_entities
from taxograft.formats.tables.rows import table_bytes
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.details import SOURCE, Field, in_order

_RDF = (".ttl", ".rdf", ".nt", ".jsonld", ".owl")
Converter = Callable[[Taxonomy, bool, list[str]], bytes]
"""Takes a taxonomy and whether its ids are real ones, and adds a note for all that the format cannot hold."""


def converter_for(out: Path) -> Converter:
    suffix = out.suffix.lower()
    converters: dict[str, Converter] = {
        **dict.fromkeys((".csv", ".tsv", ".xlsx"), partial(_table, suffix)),
        ".txt": _path_list,
        ".md": _outline,
        **dict.fromkeys((".json", ".yaml", ".yml"), partial(_nested, suffix)),
        **dict.fromkeys(_RDF, partial(_rdf, suffix)),
    }
    if suffix not in converters:
        raise InputError(f"Cannot convert to {out.name}. End its name in one of: {', '.join(converters)}.")
    return converters[suffix]


def with_iris(taxonomy: Taxonomy, prefixes: Mapping[str, str], out: Path) -> Taxonomy:
    """RDF needs ids spelt out, which only the prefixes of their own file can do."""
    if not prefixes or out.suffix.lower() not in _RDF:
        return taxonomy
    return _with_ids(taxonomy, {c.id: iri_of(c.id, prefixes) for c in (*taxonomy, *taxonomy.deprecated)})


def _numbered(taxonomy: Taxonomy) -> Taxonomy:
    ids = {concept.id: str(n) for n, concept in enumerate((*taxonomy, *taxonomy.deprecated), 1)}
    return _with_ids(taxonomy, ids)


def _with_ids(taxonomy: Taxonomy, ids: Mapping[str, str]) -> Taxonomy:
    return Taxonomy(
        (replace(concept, id=ids[concept.id]) for concept in taxonomy),
        ((ids[parent], ids[child]) for parent, child in taxonomy.edges()),
        language=taxonomy.language,
        deprecated=(replace(concept, id=ids[concept.id]) for concept in taxonomy.deprecated),
    )


def _note_losses(format: str, notes: list[str], **losses: int) -> None:
    lost = [f"{name.replace('_', ' ')} ({number:,})" for name, number in losses.items() if number]
    if lost:
        notes.append(f"{format} cannot hold these, which were left out: {', '.join(lost)}.")


def _details(taxonomy: Taxonomy) -> dict[str, int]:
    return {
        "synonyms": sum(len(concept.synonyms) for concept in taxonomy),
        "definitions": sum(bool(concept.definition) for concept in taxonomy),
        "deprecated_concepts": len(taxonomy.deprecated),
        "texts_in_other_languages": sum(
            len(c.names) - len(c.synonyms) + len(c.other_definitions) for c in taxonomy
        ),
        "sources": sum(len(concept.sources) for concept in taxonomy),
        "notations": _notations(taxonomy),
    }


def _notations(taxonomy: Taxonomy) -> int:
    return sum(bool(concept.notation) for concept in taxonomy)


def _texts(concept: Concept) -> dict[Field, list[str]]:
    texts: dict[Field, list[str]] = {SOURCE: list(concept.sources)} if concept.sources else {}
    for tag, definition in (("", concept.definition), *concept.other_definitions):
        texts |= {Field("definition", tag): [definition]} if definition else {}
    for name in concept.names:
        texts.setdefault(Field(name.scope, name.language), []).append(name.text)
    return texts


def _table(suffix: str, taxonomy: Taxonomy, has_ids: bool, notes: list[str]) -> bytes:
    taxonomy = taxonomy if has_ids else _numbered(taxonomy)
    fields = in_order(field for concept in taxonomy for field in _texts(concept))
    rows = [["id", "label", "parent_id", "parent", *map(str, fields)]]
    for id in taxonomy.walk():
        parents = [[parent, taxonomy.label(parent)] for parent in taxonomy.parents(id)]
        texts = _texts(taxonomy[id])
        cells = [(join_list if field.is_list else "; ".join)(texts.get(field, [])) for field in fields]
        rows += ([id, taxonomy.label(id), *parent, *cells] for parent in parents or [["", ""]])
    _note_losses(
        "A table of edges",
        notes,
        deprecated_concepts=len(taxonomy.deprecated),
        notations=_notations(taxonomy),
    )
    return table_bytes([list(map(protect_entities, row)) for row in rows], suffix)


def _places(taxonomy: Taxonomy) -> Iterator[tuple[list[str], bool]]:
    """A path of ids for each root and edge, depth first, and whether the concept's children follow it."""
    stack = [([root], True) for root in reversed(taxonomy.roots())]
    while stack:
        path, is_main = stack.pop()
        yield path, is_main
        for child in reversed(taxonomy.children(path[-1])) if is_main else ():
            stack.append(([*path, child], taxonomy.main_parent(child) == path[-1]))


def _main_places(format: str, taxonomy: Taxonomy, lost_ids: bool, notes: list[str]) -> list[list[str]]:
    places = list(_places(taxonomy))
    main = [path for path, is_main in places if is_main]
    _note_losses(
        format,
        notes,
        ids=len(taxonomy) * lost_ids,
        links_to_further_parents=len(places) - len(main),
        namesakes_under_one_parent=len(main) - len({tuple(taxonomy.labels(path)) for path in main}),
        **_details(taxonomy),
    )
    return main


def _path_list(taxonomy: Taxonomy, has_ids: bool, notes: list[str]) -> bytes:
    separator = Separator()
    if has_ids and taxonomy.depth() > 1 and all(re.fullmatch(r"[^\s>#][^\s>]*", c.id) for c in taxonomy):
        _note_losses("A path list", notes, **_details(taxonomy))
        lines = [f"{path[-1]} - {separator.join(taxonomy.labels(path))}" for path, _ in _places(taxonomy)]
    else:
        paths = _main_places("A path list", taxonomy, has_ids, notes)
        lines = [protected(separator.join(taxonomy.labels(path))) for path in paths]
    return "".join(line + "\n" for line in lines).encode()


def _outline(taxonomy: Taxonomy, has_ids: bool, notes: list[str]) -> bytes:
    paths = _main_places("An outline", taxonomy, has_ids, notes)
    return "".join(f"{'  ' * (len(p) - 1)}- {markdown_text(taxonomy.label(p[-1]))}\n" for p in paths).encode()


def _record(concept: Concept, has_ids: bool) -> dict[str, Any]:
    record: dict[str, Any] = ({"id": concept.id} if has_ids else {}) | {"name": concept.label}
    texts = _texts(concept)
    for field in in_order(texts):
        many = field.is_list or len(texts[field]) > 1
        record[str(field).replace("label_", "name_")] = texts[field] if many else texts[field][0]
    return record


def _nested(suffix: str, taxonomy: Taxonomy, has_ids: bool, notes: list[str]) -> bytes:
    """A concept with several parents stands under each with the same id; its children follow it once."""
    if not has_ids and len(taxonomy) != sum(1 for _ in _places(taxonomy)):
        taxonomy, has_ids = _numbered(taxonomy), True
    _note_losses("A tree of records", notes, notations=_notations(taxonomy))
    lists: list[list[dict[str, Any]]] = [[]]
    for path, _ in _places(taxonomy):
        record: dict[str, Any] = _record(taxonomy[path[-1]], has_ids) | {"children": []}
        lists[len(path) - 1].append(record)
        lists[len(path) :] = [record["children"]]
    top = lists[0] + [_record(concept, has_ids) | {"deprecated": True} for concept in taxonomy.deprecated]
    data = top[0] if len(top) == 1 else top
    if suffix == ".json":
        return (json.dumps(data, ensure_ascii=False, indent=2) + "\n").encode()
    from taxograft.formats.trees.yaml_data import dump

    return dump(data).encode()


def _rdf(suffix: str, taxonomy: Taxonomy, has_ids: bool, notes: list[str]) -> bytes:
    from taxograft.formats.rdf.fresh import serialize

    return serialize(taxonomy if has_ids else _numbered(taxonomy), suffix, notes)
