"""Get names from the model for the whole wave at once."""

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update
from taxograft.models.cached import never_failing_from_cache
from taxograft.prompts.context import Context
from taxograft.sources.memory import generator_for
from taxograft.taxonomy import Evidence


def generate(run: ActiveRun, state: RunState) -> Update:
    generator = run.part(generator_for)
    contexts = [Context(**task["payload"]["context"]) for task in state["tasks"]]
    found = never_failing_from_cache(generator.generate, contexts, lambda names: names.error)
    evidence = Evidence("suggestion", run.settings.model)
    tasks = []
    for task, names in zip(state["tasks"], found, strict=True):
        payload = {key: value for key, value in task["payload"].items() if key != "context"}
        candidates = [
            run.suggest(text, task["item"], evidence, signals=signals) for text, signals in names.names
        ]
        tasks.append(
            task
            | {
                "payload": payload,
                "candidates": candidates,
                "error": names.error,
                "wording": generator.wording,
            }
        )
    return {"tasks": tasks}
