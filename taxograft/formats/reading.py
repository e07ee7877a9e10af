"""Choose the reader for a file."""

import gc
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.bad_file import BadFileError, naming
from taxograft.formats.files import read_bytes
from taxograft.formats.outline import MARKDOWN, Outline
from taxograft.formats.path_list import PathList, is_path_list
from taxograft.formats.source import GivenFile, Source
from taxograft.formats.tables.delimited import Delimited, is_delimited
from taxograft.formats.tables.rows import DELIMITED, WORKBOOKS, open_workbook
from taxograft.formats.tables.table import Table
from taxograft.formats.text_file import TextFile
from taxograft.formats.trees.tree import Tree
from taxograft.taxonomy import Taxonomy

_RDF = (".ttl", ".rdf", ".owl", ".ofn", ".nt", ".jsonld", ".xml", ".rdfs", ".skos", ".n3")
_SAVE_AS = {".numbers": "Save it as .xlsx or .csv"} | dict.fromkeys(
    (".gz", ".zip", ".bz2", ".xz"), "Unpack it"
)
SUFFIXES = (*DELIMITED, *WORKBOOKS, *_RDF, *MARKDOWN, ".txt", ".json", ".yaml", ".yml", ".obo")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)


def read(
    path: Path | str,
    *,
    language: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Source:
    path = Path(path)
    if language and not _LANGUAGE_TAG.fullmatch(language := language.replace("_", "-")):
        raise InputError(f'"{language}" is not a language tag. Give one such as en, de or pt-BR.')
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            f'"{encoding}" is not an encoding. Give one such as utf-8 or windows-1250.'
        ) from None
    with naming(path):
        return parse(
            GivenFile(path, read_bytes(path), language or None, dict(columns or {}), encoding or None)
        )


def from_inline(data: Any) -> Taxonomy:
    """Nested mappings and lists as in a JSON file, a list of paths, or the text of paths or an outline."""
    with naming("The inline taxonomy"):
        try:
            name, text = ("inline", data) if isinstance(data, str) else ("inline.json", json.dumps(data))
            given = GivenFile(Path(name), text.encode(), encoding="utf-8")
        except (TypeError, ValueError, RecursionError) as error:
            raise BadFileError(f"it is not plain JSON data or text: {error}.") from None
        return parse(given).taxonomy


def parse(given: GivenFile) -> Source:
    with collector_paused():
        source = _parse(given)
    if given.columns and not isinstance(source, Table):
        raise BadFileError(f"it is not a table but {source.format}, so leave out --column.")
    return source


def _parse(given: GivenFile) -> Source:
    suffix = given.path.suffix.lower()
    if suffix in _SAVE_AS:
        raise BadFileError(f"{suffix} files are not read. {_SAVE_AS[suffix]} first.")
    if suffix in WORKBOOKS:
        return Table.best_of(given, open_workbook(given.data, given.columns.get("sheet")))
    file = TextFile.decode(given.data, given.encoding)
    source = _parse_text(given, file, suffix)
    source.encoding = file.encoding
    return source


def _parse_text(given: GivenFile, file: TextFile, suffix: str) -> Source:
    if not file.text.strip():
        raise BadFileError("it is empty. Give a taxonomy with at least one concept.")
    if suffix in DELIMITED:
        return Table(given, Delimited(file, suffix))
    if suffix in (".yaml", ".yml"):
        from taxograft.formats.trees.yaml_text import YamlText

        return Tree(given, YamlText(file))
    syntax = _syntax_of(file.text, suffix)
    if syntax == "rdf":
        from taxograft.formats.rdf.vocabulary import Vocabulary

        return Vocabulary(given, file)
    if syntax == "obo":
        from taxograft.formats.obo import Obo

        return Obo(given, file)
    if syntax == "json":
        from taxograft.formats.trees.json_text import JsonText

        return Tree(given, JsonText(file))
    if suffix in MARKDOWN:
        return Outline(given, file)
    if given.columns or is_delimited(file):
        return Table(given, Delimited(file, suffix))
    return PathList(given, file) if is_path_list(file) else Outline(given, file)


def _syntax_of(text: str, suffix: str) -> str:
    if suffix in _RDF or re.match(r"\s*(<\?xml|<rdf:RDF|@prefix |@base |Prefix\(\w*:=)", text):
        return "rdf"
    if suffix == ".obo" or text.startswith("format-version:"):
        return "obo"
    if suffix == ".json" or re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")', text):
        return "rdf" if re.search(r'"@(context|graph|id)"\s*:', text) else "json"
    return "text"


@contextmanager
def collector_paused() -> Iterator[None]:
    # Reading makes millions of objects and no garbage; collecting meanwhile doubles its time.
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
