"""Prompts that ask for a concept's further children."""

from collections.abc import Sequence

from taxograft.models.protocol import ChatPrompt
from taxograft.prompts.context import Context, shuffled
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_SHOWN_IN_CHAT = 30


def names_prompt(context: Context, count: int, guidance: str = "") -> ChatPrompt:
    """ReLTEx's request (appendix A.1), with the fixed instructions first.

    The paper forbids numbers, but without them a small model copies the present children or never stops.
    """
    system = (
        f"You extend a taxonomy. Given a concept, name exactly {count} new children of it.\n"
        "Each must belong directly under the concept, and be as specific as its present children, "
        "which show the right level of detail.\n"
        "Never give a present child again, nor a synonym, rewording or respelling of one, "
        "nor anything broader than they are.\n"
        f"Answer with the {count} names alone, one on each line: no path, no comments."
    )
    children = ", ".join(context.children) or "none yet"
    user = (
        f"{_outline(context)}Path: {PATH_SEPARATOR.join(context.path)}\nConcept: {context.label}\n"
        f"Present children: {children}\n\n"
        f'List {count} other, new children of "{context.label}", numbered 1 to {count}.'
    )
    return ChatPrompt(user, system + _rules(guidance, context.language))


def pool_prompt(context: Context, count: int, guidance: str = "") -> ChatPrompt:
    """List continuation as a chat: the present children stand as the model's own earlier answer."""
    system = "You list the direct subcategories of a category. You answer with short names only, one a line."

    def request(path: Sequence[str]) -> str:
        return f"List the subcategories of {path[-1]} ({PATH_SEPARATOR.join(path)})."

    def answer(labels: Sequence[str]) -> str:
        return "\n".join(f"- {label}" for label in shuffled(labels)[:_SHOWN_IN_CHAT])

    concept = f"{_outline(context)}Concept: {context.label}\n"
    if context.definition:
        concept += f"Meaning: {context.definition}\n"
    turns = [(request(context.path[:-1]), answer(context.siblings))] if context.siblings else []
    if context.children:
        turns.append((request(context.path), answer(context.children)))
    wanted = f"{count} more" if context.children else f"up to {count}"
    user = f"{concept}List {wanted} subcategories of {context.label}, in the same style."
    return ChatPrompt(user, system + _rules(guidance, context.language), tuple(turns))


def _outline(context: Context) -> str:
    return "Taxonomy:\n" + "\n".join(context.outline) + "\n\n" if context.outline else ""


def _rules(guidance: str, language: str) -> str:
    rules = f"\nWrite the names in {language}." if language else ""
    return rules + (f"\nHouse rules: {guidance}" if guidance else "")
