"""The prompt of ReLTEx's judge (appendix A.2)."""

from taxograft.models.protocol import ChatPrompt
from taxograft.prompts.context import Context
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR

_SYSTEM = """You review proposed additions to a taxonomy. Should the candidate become a new child of the parent?
It should if it is above all a real type or category of the parent. It should not if it repeats one of the \
present children, or is merely associated with the parent.
Answer with one JSON object and nothing else, with these five fields:
"accept" (true or false), "is_type_of_parent" (true or false), "is_redundant" (true or false), \
"confidence" (a number from 0 to 1), "reason" (a few words)."""


def judge_prompt(context: Context, candidate: str, guidance: str = "") -> ChatPrompt:
    system = f"{_SYSTEM}\nHouse rules: {guidance}" if guidance else _SYSTEM
    user = (
        f"Path: {PATH_SEPARATOR.join(context.path)}\nParent: {context.label}\n"
        f"Present children: {', '.join(context.children) or 'none'}\nCandidate: {candidate}\n\n"
        "Give your verdict as JSON."
    )
    return ChatPrompt(user, system)
