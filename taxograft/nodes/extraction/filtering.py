"""Decide which triples stand, and say why the others do not."""

from dataclasses import replace
from typing import Any

from taxograft.llms4ol.records import Record
from taxograft.nodes.extraction.extraction import Extraction
from taxograft.nodes.extraction.state import ExtractState, Task
from taxograft.nodes.toolkit import Toolkit
from taxograft.taxonomy.labels import name_key, readable
from taxograft.taxonomy.triples import Edge, Triple, relation_key


def filter_triples(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    extraction = Extraction.of(state, toolkit)
    return {"tasks": [_filtered(extraction, task) if task["triples"] else task for task in state["tasks"]]}


def _filtered(extraction: Extraction, task: Task) -> Task:
    record = Record.from_json(task["record"])
    triples = [replace(Triple(**data), document=record.id) for data in task["triples"]]
    if claimed := [triple for triple in triples if triple.source == "model"]:
        (_quote_as_paper if extraction.as_paper else _ground)(extraction, record, claimed)
    vocabulary, initial = set(record.vocabulary), set(record.initial)
    distinct: dict[Edge, Triple] = {}
    for triple in triples:
        if extraction.challenge_task == "A" and not extraction.as_paper:
            # The challenge's labels are words, where its texts have identifiers.
            triple.subject, triple.object = readable(triple.subject), readable(triple.object)
        if distinct.setdefault(triple.edge, triple) is not triple or triple.reason:
            continue
        if triple.subject.casefold() == triple.object.casefold():
            triple.reason = "self-loop: both ends are one name"
        elif record.task == "B" and vocabulary.isdisjoint((triple.subject, triple.object)):
            triple.reason = "outside the vocabulary: neither end is a given name"
        elif triple.edge in initial:
            triple.reason = "known: the initial ontology has it"
    return task | {"triples": [triple.to_json() for triple in distinct.values()]}


def _quote_as_paper(_: Extraction, record: Record, triples: list[Triple]) -> None:
    """The paper asks for no evidence, so a triple without any stays, marked as inferred."""
    from taxograft.text.grounding import quote_for
    from taxograft.text.passage import Passage

    passage = Passage(record.text)
    for triple in triples:
        triple.quote = quote_for(passage, triple)
        triple.inferred = not triple.quote


def _ground(extraction: Extraction, record: Record, triples: list[Triple]) -> None:
    from taxograft.text.grounding import ground
    from taxograft.text.passage import Passage

    passage = Passage(record.text)
    given = {name_key(name): name for name in record.vocabulary}
    for triple in triples:
        triple.subject, triple.object = (
            given.get(name_key(name), name) for name in (triple.subject, triple.object)
        )
        if relation := extraction.spellings.get(relation_key(triple.relation)):
            triple.relation = relation
            ground(
                passage, triple, lambda name: name_key(name) in given or bool(extraction.taxonomy.named(name))
            )
        else:
            triple.reason = f'other relation: "{triple.relation}" was not asked for'
