"""Read the documents, cut them into passages, and start their run or go on with it."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

from taxograft.errors import InputError
from taxograft.formats.documents import Document, document_of, read_documents
from taxograft.llms4ol.records import Record, is_record, parse_records, read_json, read_records
from taxograft.nodes.extraction.state import ExtractState
from taxograft.nodes.toolkit import Toolkit
from taxograft.nodes.waves import open_run
from taxograft.settings import ExtractSettings
from taxograft.workspace.location import cached_workspace
from taxograft.workspace.store import Item

PASSAGE_CHARACTERS = 2400
_LONGEST_RECORD = 20_000
_MOST_GIVEN_NAMES = 150
_FENCE = re.compile(r"^[ \t]*(```|~~~)", re.MULTILINE)
_BREAKS = [r"\n(?=#{1,6} )", r"(?<!:)\n\n(?![-*+] )", r"(?<=[.!?])\s+", r"\n", r"(?<=[。！？])", " ", ""]


def load(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    settings = ExtractSettings.parse(toolkit.admit(state.get("settings")))
    examples = read_records(toolkit.path(settings.examples)) if settings.examples else []
    if settings.examples and all(record.gold is None for record in examples):
        raise InputError(f"{settings.examples} has no record with triples, so it gives no demonstration.")
    sources = list(_sources(state.get("documents"), toolkit))
    task = _challenge_task(sources)
    payloads = [payload for source in sources for payload in _payloads(source)]
    items = [Item(f"{number:08}", f"{number:08}", payload) for number, payload in enumerate(payloads)]
    if state.get("taxonomy") is None:
        taxonomy, workspace = None, Path(settings.workspace or cached_workspace(_digest(payloads)))
    else:
        taxonomy, workspace = toolkit.taxonomy(state["taxonomy"], settings)
    identity = {"task": task, "demonstrations": _digest([astuple(record) for record in examples])}
    return open_run("extract", settings, taxonomy, items, workspace, **identity) | {
        "names_left": taxonomy is not None,
        "documents": f"{len(sources)} documents, in the workspace",
        **({} if taxonomy is None else {"taxonomy": f"{len(taxonomy)} concepts, in the workspace"}),
    }


def _sources(given: Any, toolkit: Toolkit) -> Iterator[Document | Record]:
    entries = [given] if isinstance(given, str | Path | dict) else given
    if not isinstance(entries, list | tuple):
        raise InputError('Give "documents": paths of files or folders, or objects with a "text".')
    if entries and all(map(is_record, entries)):
        yield from parse_records(list(entries), "documents")
        return
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, str | Path):
            yield document_of(entry, f"document {number}")
        elif "\n" in str(entry) or len(str(entry)) > 1000:
            raise InputError('A string in "documents" is a path. Give text as {"text": "..."}.')
        elif (path := toolkit.path(entry)).suffix.lower() == ".json" and not path.is_dir():
            yield from _from_json(path, str(entry))
        else:
            yield from read_documents(entry, toolkit.path)


def _from_json(path: Path, name: str) -> Iterator[Document | Record]:
    try:
        data = read_json(path)
    except InputError as error:
        if not path.exists():
            raise
        yield Document(name, error=str(error))
        return
    entries = data if isinstance(data, list) else [data]
    if entries and is_record(entries[0]):
        yield from parse_records(entries, path)
    else:
        for number, entry in enumerate(entries, 1):
            document = document_of(entry, str(number))
            yield Document(f"{name}#{document.id}", document.text, document.error)


def _challenge_task(sources: list[Document | Record]) -> str | None:
    if not sources:
        raise InputError(
            "There are no documents to read: no text, Markdown, HTML, PDF, DOCX or JSON Lines file."
        )
    unreadable = [source for source in sources if isinstance(source, Document) and source.error]
    if len(unreadable) == len(sources):
        raise InputError(f"No document can be read. {unreadable[0].id}: {unreadable[0].error}")
    tasks = {source.task if isinstance(source, Record) else None for source in sources}
    if len(tasks) > 1:
        raise InputError("Give the records of one LLMs4OL task alone, without other documents.")
    return tasks.pop()


def _payloads(source: Document | Record) -> Iterator[dict[str, Any]]:
    if isinstance(source, Record):
        too_large = len(source.text) > _LONGEST_RECORD or len(source.terms + source.types) > _MOST_GIVEN_NAMES
        limits = f"a record may have {_LONGEST_RECORD:,} characters and {_MOST_GIVEN_NAMES} given names."
        yield {"id": source.id, "error": limits} if too_large else source.to_json()
    elif source.error:
        yield {"id": source.id, "error": source.error}
    else:
        yield from ({"id": source.id, "context": passage} for passage in _passages(source.text))


def _passages(text: str) -> list[str]:
    if len(text) <= PASSAGE_CHARACTERS:
        return [text]
    from langchain_text_splitters.character import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        _BREAKS, is_separator_regex=True, chunk_size=PASSAGE_CHARACTERS, chunk_overlap=0
    )
    passages, fence = [], ""
    for passage in splitter.split_text(text):
        # A passage that begins inside a block of code must say so.
        passages.append(f"{fence}\n{passage}" if fence else passage)
        for mark in _FENCE.findall(passage):
            fence = "" if mark == fence else fence or mark
    return passages


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
