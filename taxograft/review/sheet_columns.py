"""A sheet's headings, and the words for a decision."""

import re
from collections.abc import Sequence
from typing import Literal

from taxograft.errors import InputError
from taxograft.formats.builder import clean

Choice = Literal["accept", "reject", "synonym", ""]
COLUMNS = [
    *("parent", "label", "decision", "synonym of", "score", "path"),
    *("nearest", "note", "quote", "document", "evidence", "id", "exported"),
]
_WORDS: dict[Choice, str] = {
    "accept": "accept accepted a yes y true 1 ok keep approve approved rename renamed move moved ✓ ✔",
    "reject": "reject rejected r no n false 0 drop ✗",
    "synonym": "synonym s",
    "": "undecided maybe ?",
}
CHOICES: dict[str, Choice] = {word: choice for choice, words in _WORDS.items() for word in words.split()}
_OTHER_HEADINGS = {"child": "label", "decisions": "decision"}
_ASKS = re.compile(
    r"accept|approv|reject|decis|verdict|includ|exclud|\b(keep|ok|add|skip)\b|\?", re.IGNORECASE
)
# Yes and no look the same under any heading, so only these are known to say what a thing is like.
_FACT = re.compile(
    r"(is )?(in stock|out of stock|on sale|in season|seasonal|taxable|tax exempt|organic|vegan|vegetarian"
    r"|halal|kosher|\w+ free|frozen|chilled|perishable|fragile|hazardous|digital|featured|age restricted|leaf"
    r"|country|country code|language|locale)"
)
_NO = re.compile(
    r"(no|n|nope|bad|wrong|discard\w*|omit|disagree|👎|not|never|false|reject\w*|declin\w*|den(y|ied)"
    r"|drop|skip|exclude\w*|remove|delete|pending"
    r"|nein|falsch|ablehnen|abgelehnt|non|faux|refusé|não|nao|falso|nee|nej|nei|ei|nie|ne|nem|nu|hayır"
    r"|нет|ні|όχι|لا|לא|否|不|いいえ|아니[오요]|[✗✘❌×☐])(\s*[-–,;:(].*)?|(no|not|do not|don't) .*"
)
_YES = re.compile(r"yes|y|x|true|1|ok|accept|[✓✔✅]|ja|j|oui|sí|si|sim|да|是")


def heading(cell: str) -> str:
    name = clean(cell.casefold().replace("_", " ").replace("-", " ")).strip("*:? ")
    return "decision" if name.startswith("decision (") else _OTHER_HEADINGS.get(name, name)


def is_header(line: Sequence[str]) -> bool:
    return {"parent", "label"} <= set(map(heading, line))


def find_header(cells: Sequence[Sequence[str]], name: str) -> tuple[int, list[str]]:
    for top, line in enumerate(cells):
        if is_header(line):
            header = [heading(cell) for cell in line]
            for column in ("parent", "label", "decision"):
                if header.count(column) > 1:
                    raise InputError(f'{name} has two columns for "{column}". Remove or rename one.')
            return top, header
    raise InputError(f'{name} needs a header row with the columns "parent" and "label".')


def choice(text: str, where: str) -> Choice:
    word = _word(text) or "undecided"
    if word not in CHOICES:
        raise InputError(
            f'{where}: "{text}" is no decision. Write accept, reject or synonym, or leave it blank.'
        )
    return CHOICES[word]


def may_hold_decisions(title: str, cells: Sequence[str], decisions: Sequence[Choice] | None) -> bool:
    """Whether overlooking this column could add a row that is marked no, or is not marked yes."""
    if _FACT.fullmatch(heading(title)):
        return False
    words = [_word(cell) for cell in cells]
    is_flag = set(words) <= {"0", "1", ""}
    noes = [bool(_NO.fullmatch(word)) or (is_flag and word == "0") for word in words]
    if decisions is None:
        is_ticked = "" in words and any(words) and all(map(_YES.fullmatch, filter(None, words)))
        return bool(_ASKS.search(title)) or any(noes) or is_ticked
    if _ASKS.search(title) or not any(decisions):
        return any(no and decision != "reject" for no, decision in zip(noes, decisions, strict=True))
    return False


def _word(cell: str) -> str:
    return cell.strip().casefold().rstrip(".!")
