"""Retrieve demonstrations, build the prompts, and get the model's replies for the whole wave at once."""

from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import Any

from taxograft.llms4ol.records import Record
from taxograft.models.cached import never_failing_from_cache
from taxograft.models.protocol import ChatPrompt, LanguageModel
from taxograft.nodes.extraction.extraction import Extraction
from taxograft.nodes.extraction.parsing import parsed
from taxograft.nodes.extraction.state import ExtractState, Task
from taxograft.nodes.progress import report_status
from taxograft.nodes.toolkit import Toolkit
from taxograft.prompts.extraction import paper_prompt, terse_prompt

PROMPT_TOKENS = 3072
# For the paper's two tasks, and for our terse prompt.
DEMONSTRATIONS = {"A": 5, "B": 2, "terse": 1}
REPLY_TOKENS = {"A": 900, "B": 320, "terse": 120}
_TOKENS_A_TURN = 5


def retrieve(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    """The nearest examples, best first. A record is never its own demonstration."""
    extraction = Extraction.of(state, toolkit)
    asking = [task for task in state["tasks"] if task["excerpts"]]
    if not asking or not extraction.examples:
        return {}
    count = DEMONSTRATIONS[_form(extraction)]
    found = iter(extraction.example_index.nearest([task["record"]["context"] for task in asking], count + 2))

    def others(task: Task) -> list[str]:
        own = task["record"]
        shown = (extraction.examples[text] for text, _ in next(found))
        return [record.id for record in shown if record.id != own["id"] and record.text != own["context"]][
            :count
        ]

    return {
        "tasks": [
            task | {"demonstrations": others(task)} if task["excerpts"] else task for task in state["tasks"]
        ]
    }


def build_prompt(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    extraction = Extraction.of(state, toolkit)
    by_id = {record.id: record for record in extraction.examples.values()}

    def prompt_for(task: Task, text: str, relations: list[str]) -> ChatPrompt:
        # The least similar comes first, and so is the first to be dropped.
        shown = [by_id[id] for id in reversed(task.get("demonstrations", []))]
        while True:
            if extraction.as_paper:
                prompt = paper_prompt(Record.from_json(task["record"]), shown, relations)
            else:
                prompt = terse_prompt(text, shown, relations)
            if not shown or _is_short_enough(prompt, extraction.model, REPLY_TOKENS[_form(extraction)]):
                return prompt
            shown = shown[1:]

    return {
        "tasks": [
            task | {"prompts": [asdict(prompt_for(task, *excerpt)) for excerpt in task["excerpts"]]}
            for task in state["tasks"]
        ]
    }


def generate(state: ExtractState, toolkit: Toolkit) -> dict[str, Any]:
    extraction = Extraction.of(state, toolkit)
    tasks = never_failing_from_cache(
        partial(_answered, extraction),
        state["tasks"],
        lambda task: parsed(task, extraction.as_paper)["error"],
    )
    return {"tasks": tasks}


def _answered(extraction: Extraction, asking: list[Task]) -> list[Task]:
    prompts = [
        ChatPrompt(
            data["user"], data["system"], tuple((question, answer) for question, answer in data["examples"])
        )
        for task in asking
        for data in task["prompts"]
    ]
    if prompts:
        report_status("Reading with the language model")
    replies = iter(
        extraction.model.chat(prompts, max_tokens=REPLY_TOKENS[_form(extraction)]) if prompts else []
    )
    tasks = []
    for task in asking:
        own = list(islice(replies, len(task["prompts"])))
        error = task.get("error") or next((reply.error for reply in own if reply.error), "")
        tasks.append(task | {"prompts": [], "replies": [(r.text, r.complete) for r in own], "error": error})
    return tasks


def _form(extraction: Extraction) -> str:
    return (extraction.challenge_task or "A") if extraction.as_paper else "terse"


def _is_short_enough(prompt: ChatPrompt, model: LanguageModel, reply_tokens: int) -> bool:
    length = sum(model.count_tokens(message["content"]) + _TOKENS_A_TURN for message in prompt.messages())
    return length <= PROMPT_TOKENS and prompt.fits(model, reply_tokens)
