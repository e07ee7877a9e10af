"""The steps that take a wave of passages to triples. What lies between two steps is in a task's result."""

from dataclasses import asdict
from functools import partial
from itertools import islice

from taxograft.engine.run import ActiveRun, finished_item
from taxograft.engine.state import RunState, Task, Update
from taxograft.models.cached import never_failing_from_cache
from taxograft.models.protocol import ChatPrompt
from taxograft.sources.documents import Demonstrations, reader_for
from taxograft.taxonomy.triples import Triple


def match_patterns(run: ActiveRun, state: RunState) -> Update:
    """Take the next wave, find what needs no language model, and choose what the model is to read."""
    tasks = run.next_wave("documents")
    for task in tasks:
        task["error"] = task["payload"].get("error", "")
        triples, excerpts = ([], []) if task["error"] else run.part(reader_for).find(task["payload"])
        task["result"] = {"triples": [triple.to_json() for triple in triples], "excerpts": excerpts}
    return {"tasks": tasks, "commits": run.commits}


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
        build = partial(run.part(reader_for).fitted_prompt, task["payload"], shown, lambda: run.model)
        return [asdict(build(text, relations)) for text, relations in task["result"]["excerpts"]]

    return {"tasks": [_with(task, prompts=prompts(task)) for task in state["tasks"]]}


def generate(run: ActiveRun, state: RunState) -> Update:
    def answered(tasks: list[Task]) -> list[Task]:
        prompts = [
            ChatPrompt(data["user"], data["system"], tuple(map(tuple, data["examples"])))
            for task in tasks
            for data in task["result"]["prompts"]
        ]
        if prompts:
            run.resources.say("Reading with the language model")
        replies = iter(
            run.model.chat(prompts, max_tokens=run.part(reader_for).reply_tokens) if prompts else []
        )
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


def _parsed(run: ActiveRun, task: Task) -> Task:
    triples, error = list(task["result"]["triples"]), task["error"]
    for reply in task["result"]["replies"]:
        edges = None if reply["error"] else run.part(reader_for).parse(reply["text"], reply["complete"])
        if edges is None:
            unreadable = f"the model's reply holds no triples that can be read: {reply['text'][:60]!r}"
            error = error or reply["error"] or unreadable
        for edge in edges or ():
            subject, relation, other = (name.encode(errors="replace").decode() for name in edge)
            triples.append(Triple(subject, relation, other, source="model").to_json())
    return task | {"result": {"triples": triples}, "error": error}


def _with(task: Task, **found: object) -> Task:
    return task | {"result": task["result"] | found}
