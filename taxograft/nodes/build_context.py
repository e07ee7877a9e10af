"""Take the next wave of concepts, each with what the model will see of it."""

from dataclasses import asdict

from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update
from taxograft.prompts.context import context_of, fitted
from taxograft.sources.memory import generator_for


def build_context(run: ActiveRun, state: RunState) -> Update:
    generator, tasks = run.part(generator_for), run.next_wave("memory")
    run.pace.start_wave(run.model.usage)
    for task in tasks:
        context = context_of(run.taxonomy, task["item"], generator.settings.context)
        task["payload"]["context"] = asdict(fitted(context, generator.fits))
    return {"tasks": tasks, "commits": run.commits}
