"""Documents: their passages, and the triples found in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from taxograft.engine.resources import Resources
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import Update
from taxograft.errors import InputError
from taxograft.formats.documents import Document, document_of, read_documents
from taxograft.llms4ol.records import Record, is_record, parse_records, read_json, read_records, submission
from taxograft.models.index import VectorIndex
from taxograft.prompts.extraction import Example
from taxograft.sources import tops
from taxograft.sources.readers import reader_for
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.triples import Triple
from taxograft.text.passages import passages_of
from taxograft.text.reader import Piece
from taxograft.workspace.store import Item, Status

if TYPE_CHECKING:
    from taxograft.sources.vocabulary import Vocabulary


def items(given: Any, resources: Resources) -> tuple[str | None, list[Item]]:
    """The challenge's task, where the documents are its records, and the passages."""
    sources = list(_sources(given, resources))
    pieces = (piece | {"source": "documents"} for source in sources for piece in _pieces(source))
    return _challenge_task(sources), [Item(f"{n:08}", f"{n:08}", piece) for n, piece in enumerate(pieces)]


def examples(settings: Any, resources: Resources) -> list[Example]:
    records = read_records(resources.path(settings.examples)) if settings.examples else []
    if settings.examples and all(record.gold is None for record in records):
        raise InputError(f"{settings.examples} has no record with triples, so it gives no demonstration.")
    return [Example(r.id, r.text, r.gold, r.given) for r in records if r.gold is not None]


class Demonstrations:
    def __init__(self, run: ActiveRun) -> None:
        self._by_text = {example.text: example for example in examples(run.settings, run.resources)}
        self.by_id = {example.id: example for example in self._by_text.values()}
        self._embedder = run.resources.embedder_for(run.settings, run.settings.language)
        self._index: VectorIndex | None = None

    def nearest(self, pieces: Sequence[Piece], count: int) -> list[list[str]]:
        """Ids, best first. A record is never its own demonstration."""
        if not pieces or not self._by_text:
            return [[] for _ in pieces]
        self._index = self._index or VectorIndex(self._embedder, list(self._by_text))
        found = []
        for piece, near in zip(
            pieces, self._index.nearest([p["text"] for p in pieces], count + 2), strict=True
        ):
            ids = (self._by_text[text].id for text, _ in near if text != piece["text"])
            found.append([id for id in ids if id != piece["id"]][:count])
        return found


def vocabulary_of(run: ActiveRun) -> "Vocabulary":
    # Imported here, since the word lists take seconds to load.
    from taxograft.sources.vocabulary import Vocabulary

    return Vocabulary(run.seed, _passages(run, "done", "failed"))


def triples_of(run: ActiveRun, vocabulary: "Vocabulary | None" = None) -> list[Triple]:
    """Those of every finished passage, kept and dropped; with a `vocabulary`, linked to the taxonomy."""
    groups: dict[str, list[Triple]] = defaultdict(list)
    for item in _passages(run, "done", "failed"):
        # Each of the challenge's records is an ontology of its own.
        groups[item.id if run.stored.settings["task"] else ""] += (
            Triple(**t) for t in item.result["triples"]
        )
    merges = run.part(reader_for).merges_spellings
    triples = [triple for group in groups.values() for triple in (merge(group) if merges else group)]
    if vocabulary:
        for triple in triples:
            vocabulary.link(triple)
    return triples


def output(run: ActiveRun) -> Update:
    vocabulary = vocabulary_of(run) if len(run.seed) else None
    triples, task = tops.joined(run, triples_of(run, vocabulary)), run.stored.settings["task"]
    kept = [triple for triple in triples if not triple.reason]
    failed = dict.fromkeys(map(_failure, run.store.items(run.id, "failed")))
    ids = (item.payload["id"] for item in _passages(run, "done", "failed", "pending")) if task else ()
    return {
        "triples": [triple.to_json() for triple in kept],
        "dropped": [triple.to_json() for triple in triples if triple.reason],
        "terms": vocabulary.listed() if vocabulary else [],
        "submission": submission(task, ids, kept) if task else None,
        "failures": [{"document": document, "error": error} for document, error in failed],
    }


def _passages(run: ActiveRun, *statuses: Status) -> list[Item]:
    stored = (item for status in statuses for item in run.store.items(run.id, status))
    return sorted(
        (item for item in stored if item.payload["source"] == "documents"), key=lambda item: item.id
    )


def _failure(item: Item) -> tuple[str, str]:
    payload, error = item.payload, item.result["error"]
    if payload["source"] == "documents":
        return payload["id"], error
    if payload["source"] == "tops":
        return "", f"joining the names into one tree: {error}"
    return payload["quotes"][0]["about"], f'placing "{payload["name"]}": {error}'


def _sources(given: Any, resources: Resources) -> Iterator[Document | Record]:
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
        elif (path := resources.path(entry)).suffix.lower() == ".json" and not path.is_dir():
            yield from _from_json(path, str(entry))
        else:
            yield from read_documents(entry, resources.path)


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


def _pieces(source: Document | Record) -> list[dict[str, Any]]:
    if isinstance(source, Record):
        return [source.piece()]
    if source.error:
        return [{"id": source.id, "error": source.error}]
    return [{"id": source.id, "text": passage} for passage in passages_of(source.text)]
