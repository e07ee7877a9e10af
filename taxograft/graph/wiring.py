"""What the three graphs share: how a step becomes a node, the subgraph that vets names, and both ends."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from taxograft.engine.resources import Resources
from taxograft.engine.run import ActiveRun
from taxograft.engine.state import RunState, Update, WaveOutput, WaveState
from taxograft.nodes.calibrate import calibrate
from taxograft.nodes.choose_parent import choose_parent, lacks_parent
from taxograft.nodes.commit import commit
from taxograft.nodes.describe import describe
from taxograft.nodes.finish import finish
from taxograft.nodes.normalize import normalize
from taxograft.nodes.review import review
from taxograft.nodes.select import select
from taxograft.nodes.validate import validate

Drawing = StateGraph[Any, Any, Any, Any]
Step = Callable[[ActiveRun, Any], Update]

_VALIDATORS = ("ranker", "family", "classifier", "judge", "semantic")
_typed_dict: Any = TypedDict


def add_steps(graph: Drawing, resources: Resources, *, then: str = "", **steps: Step) -> None:
    """Each leads to the next, and the last to `then`."""

    def node(state: Any, step: Step) -> Update:
        return step(ActiveRun.of(state, resources), state)

    for (name, step), after in zip(steps.items(), [*list(steps)[1:], then], strict=True):
        graph.add_node(name, partial(node, step=step))
        if after:
            graph.add_edge(name, after)


def outline(
    inputs: type, outputs: type, load: Callable[..., Update], resources: Resources, **first: Step
) -> Drawing:
    """load -> [first] -> calibrate, then vet, and review -> finish. A graph adds its sources between them."""
    vetting = _vetting(resources).compile(name="vet")

    def vet(state: WaveState) -> Update:
        update = dict(vetting.invoke(state))
        # From here, since a caller's stream leaves out the events of a subgraph.
        ActiveRun.of(state, resources).report_progress(update["tasks"])
        return update

    hints = {
        name: hint for schema in (RunState, outputs, inputs) for name, hint in schema.__annotations__.items()
    }
    graph: Drawing = StateGraph(_typed_dict("State", hints), input_schema=inputs, output_schema=outputs)
    graph.add_node("load", partial(load, resources=resources))
    add_steps(graph, resources, then="", **first, calibrate=calibrate)
    graph.add_node("vet", vet)
    graph.add_node("review", review, input_schema=WaveState)
    graph.add_node("finish", partial(finish, resources=resources))
    graph.add_edge(START, "load").add_edge("load", next(iter(first), "calibrate"))
    return graph.add_edge("review", "finish").add_edge("finish", END)


def loop(graph: Drawing, after: tuple[str, ...], first_steps: Mapping[str, str], then: str = "") -> None:
    """After each of these nodes comes the first step of the next wave's source; or `then`, or the end."""

    def next_wave(state: RunState) -> str:
        return first_steps.get(state["next_source"], then) or (
            "review" if state["resolved"]["review"] else "finish"
        )

    for name in after:
        graph.add_conditional_edges(
            name, next_wave, [*first_steps.values(), *([then] if then else ["review", "finish"])]
        )


def _vetting(resources: Resources) -> Drawing:
    """[choose_parent] -> normalize -> [validate_*] -> select -> describe -> commit"""

    def by_parent(state: WaveState) -> str:
        return "choose_parent" if any(map(lacks_parent, state["tasks"])) else "normalize"

    def by_validator(state: WaveState) -> str:
        return (
            "select" if state["validator"] == "none" else f"validate_{state['validator'].partition('-')[0]}"
        )

    graph: Drawing = StateGraph(WaveState, output_schema=WaveOutput)
    add_steps(graph, resources, choose_parent=choose_parent, normalize=normalize)
    validations = [f"validate_{name}" for name in _VALIDATORS]
    for name in validations:
        add_steps(graph, resources, then="select", **{name: validate})
    add_steps(graph, resources, select=select, describe=describe, commit=commit, then=END)
    graph.add_conditional_edges(START, by_parent, ["choose_parent", "normalize"])
    return graph.add_conditional_edges("normalize", by_validator, [*validations, "select"])
