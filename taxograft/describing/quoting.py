"""A definition that one of the owner's documents gives, which needs no model."""

import re
from pathlib import PurePath

from taxograft.prompts.describing import Term
from taxograft.taxonomy import Detail
from taxograft.taxonomy.labels import name_key, stems

_DEFINING = re.compile(
    r"(?:An? |The )?(?P<term>[^,;:]+?) (?:is (?=an? )|are )"
    r"(?P<definition>(?P<kind>[^,;:]+?) (?:that|which|whose|in which) [^?!]+\.)"
)


def quoted_definition(term: Term) -> list[Detail]:
    """From a sentence "TERM is a PARENT that ...", word for word, with its document as the source."""
    parent = stems(term.path[-1])
    for quote in term.quotes:
        found = _DEFINING.fullmatch(" ".join(quote.text.split()))
        if found and name_key(found["term"]) == name_key(term.label):
            kind = stems(found["kind"])
            if parent and kind[-len(parent) :] == parent and {"not", "no", "also"}.isdisjoint(kind):
                text = found["definition"]
                source = [Detail("source", PurePath(quote.about).name)] * bool(quote.about)
                return [Detail("definition", text[0].upper() + text[1:]), *source]
    return []
