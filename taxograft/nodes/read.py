"""The steps that take a wave of passages to triples. What lies between two steps is in a task's result."""

from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Any

from taxograft.engine.run import ActiveRun, finished_item
from taxograft.engine.state import RunState, Task, Update
from taxograft.models.cached import never_failing_from_cache
from taxograft.models.protocol import ChatPrompt, Reply
from taxograft.prompts.replies import concept_named
from taxograft.sources.documents import Demonstrations
from taxograft.sources.readers import Surroundings, reader_for
from taxograft.taxonomy.cleaning import well_formed
from taxograft.taxonomy.triples import Triple


def match_patterns(run: ActiveRun, state: RunState) -> Update:
    """Take the next wave, find what needs no language model, and choose what the model is to read."""
    tasks = run.next_wave("documents")
    for task in tasks:
        task["error"] = task["payload"].get("error", "")
        triples, excerpts = ([], []) if task["error"] else run.part(reader_for).find(task["payload"])
        task["result"] = {"triples": [triple.to_json() for triple in triples], "excerpts": excerpts}
    return {"tasks": tasks, "commits": run.commits}


def find_terms(run: ActiveRun, state: RunState) -> Update:
    """Only where there is a taxonomy to compare them with."""
    if not len(run.seed) or run.settings.preset == "paper":
        return {}
    # Imported here, since PyTorch and the word lists take seconds to load.
    from taxograft.text import glossary, term_tagger
    from taxograft.text.passage import Passage

    def noted(task: Task) -> Task:
        passage = Passage(task["payload"]["text"])
        return _with(task, terms=glossary.notes_on(passage, term_tagger.tagged_terms(passage)))

    return {"tasks": [task if task["error"] else noted(task) for task in state["tasks"]]}


def retrieve(run: ActiveRun, state: RunState) -> Update:
    """The nearest examples for each passage that the model will read."""
    asking = [task for task in state["tasks"] if task["result"]["excerpts"]]
    found = run.part(Demonstrations).nearest(
        [t["payload"] for t in asking], run.part(reader_for).demonstrations
    )
    by_item = {task["item"]: ids for task, ids in zip(asking, found, strict=True)}
    return {"tasks": [_with(task, demonstrations=by_item.get(task["item"], [])) for task in state["tasks"]]}


def build_prompt(run: ActiveRun, state: RunState) -> Update:
    def prompts(task: Task) -> list[dict[str, object]]:
        shown = [run.part(Demonstrations).by_id[id] for id in task["result"]["demonstrations"]]
        piece = task["payload"] | task["result"] | _of_taxonomy(run, task)
        build = partial(run.part(reader_for).fitted_prompt, piece, shown, lambda: run.model)
        return [asdict(build(*excerpt)) | {"schema": None} for excerpt in task["result"]["excerpts"]]

    return {"tasks": [_with(task, prompts=prompts(task)) for task in state["tasks"]]}


def generate(run: ActiveRun, state: RunState) -> Update:
    def answered(tasks: list[Task]) -> list[Task]:
        reader = run.part(reader_for)
        prompts = [
            ChatPrompt(data["user"], data["system"], tuple(map(tuple, data["examples"])), reader.schema)
            for task in tasks
            for data in task["result"]["prompts"]
        ]
        if prompts:
            run.resources.say("Reading with the language model")
        room = min(reader.reply_tokens, run.model.reply_limit) if prompts else 0
        replies = iter(run.model.chat(prompts, max_tokens=room) if prompts else [])
        own = (map(asdict, islice(replies, len(task["result"]["prompts"]))) for task in tasks)
        return [_with(task, prompts=[], replies=list(given)) for task, given in zip(tasks, own, strict=True)]

    return {"tasks": never_failing_from_cache(answered, state["tasks"], lambda t: _parsed(run, t)["error"])}


def parse(run: ActiveRun, state: RunState) -> Update:
    return {"tasks": [_parsed(run, task) for task in state["tasks"]]}


def filter_triples(run: ActiveRun, state: RunState) -> Update:
    """Decide which triples stand, and say why the others do not."""

    def checked(task: Task) -> Task:
        triples = [Triple(**data) for data in task["result"]["triples"]]
        return _with(
            task, triples=[t.to_json() for t in run.part(reader_for).check(task["payload"], triples)]
        )

    return {"tasks": list(map(checked, state["tasks"]))}


def record_triples(run: ActiveRun, state: RunState) -> Update:
    """A passage that the model failed on keeps what was found without it."""
    update = run.save(state, [finished_item(task) for task in state["tasks"]])
    run.report_progress()
    return update


def _of_taxonomy(run: ActiveRun, task: Task) -> dict[str, object]:
    if not (len(run.seed) and run.part(reader_for).is_believed and task["result"]["excerpts"]):
        return {"overview": "", "concepts": []}
    text, surroundings = task["payload"]["text"], run.part(Surroundings)
    likeliest = sorted(task["result"]["terms"]["mentions"], key=lambda mention: -mention[2])
    terms = list(dict.fromkeys(text[start:end] for start, end, *_ in likeliest))
    return {"overview": surroundings.overview, "concepts": surroundings.concepts(terms)}


def _parsed(run: ActiveRun, task: Task) -> Task:
    triples, error = [Triple(**data) for data in task["result"]["triples"]], task["error"]
    result, reader = {"terms": task["result"].get("terms")}, run.part(reader_for)
    for reply in (Reply(**data) for data in task["result"]["replies"]):
        if reply.error or (answer := reader.parse(reply)) is None:
            unreadable = f"the model's reply holds no triples that can be read: {reply.text[:60]!r}"
            error = error or reply.error or unreadable
            continue
        for number in answer.vetoed.intersection(range(len(triples))):
            triples[number].reason = "vetoed: the model found it wrong"
        for edge in answer.edges:
            subject, relation, other = map(well_formed, edge)
            triples.append(Triple(subject, relation, other, source="model", score=reader.score))
        if reader.is_believed and result["terms"]:
            result |= _its_terms(run, task["payload"]["text"], answer.terms)
    return task | {"result": result | {"triples": [triple.to_json() for triple in triples]}, "error": error}


def _its_terms(run: ActiveRun, text: str, terms: dict[str, str]) -> dict[str, Any]:
    """A believed model's terms replace the tagger's, as far as the text has them."""
    from taxograft.text.glossary import notes_on
    from taxograft.text.passage import Passage

    passage, score = Passage(text), run.part(reader_for).score
    places = {name: passage.places(name) for name in terms}
    concepts = {name: concept_named(run.seed, terms[name]) for name in terms if places[name]}
    return {
        "terms": notes_on(passage, [(*place, score) for own in places.values() for place in own]),
        "recognised": {name: id for name, id in concepts.items() if id},
    }


def _with(task: Task, **found: object) -> Task:
    return task | {"result": task["result"] | found}
