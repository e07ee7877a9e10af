"""Take the next wave, find what needs no language model, and choose what the model is to read."""

from typing import Any

from taxograft.llms4ol.records import Record
from taxograft.nodes.extraction.extraction import Extraction
from taxograft.nodes.extraction.state import ExtractState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.workspace.store import Item


def match_patterns(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    extraction = Extraction.of(state, toolkit)
    return {"tasks": [_task(extraction, item) for item in extraction.next_items()]}


def _task(extraction: Extraction, item: Item) -> Task:
    # Imported here, since the word lists take seconds to load.
    from taxograft.llms4ol.given import among_given
    from taxograft.llms4ol.proximity import type_by_proximity
    from taxograft.text import findings
    from taxograft.text.passage import Passage

    task = Task(item=item.id, position=item.position, record=item.payload, triples=[], excerpts=[])
    if "error" in item.payload:
        return task | {"error": item.payload["error"]}
    record, relations, read = Record.from_json(item.payload), extraction.relations, extraction.settings.read
    passage = Passage(record.text, relations)
    if extraction.as_paper:
        triples = type_by_proximity(passage, record.terms, record.types)
        excerpts = [(record.text, list(relations))] if passage.tokens else []
    else:
        if record.task == "B":
            triples = among_given(passage, record)
        else:
            is_record = extraction.challenge_task is not None
            triples = (
                findings.in_text(passage, extraction.spellings, about_classes=is_record)
                if passage.is_english
                else []
            )
        if read == "all" or (not passage.is_english and record.task == "A"):
            excerpts = [(text, list(relations)) for text in findings.in_pieces(passage)]
        else:
            excerpts = findings.left_open(passage, triples, relations) if record.task == "A" else []
    return task | {
        "triples": [triple.to_json() for triple in triples],
        "excerpts": [] if read == "none" else excerpts,
    }
