"""Ask a strong model for what new concepts lack."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from taxograft.models.protocol import ChatPrompt
from taxograft.taxonomy import Evidence, Taxonomy
from taxograft.taxonomy.citing import without_ids
from taxograft.taxonomy.details import SYNONYMS, Detail, Field, details_of, in_order
from taxograft.taxonomy.hierarchy import PATH_SEPARATOR
from taxograft.taxonomy.language import language_name

_LONGEST_EXAMPLE = 280


class Text(BaseModel):
    field: str
    text: str


class Entry(BaseModel):
    term: str
    texts: list[Text]


class Entries(BaseModel):
    entries: list[Entry]


@dataclass(frozen=True)
class Term:
    """A new concept, and what it lacks."""

    label: str
    path: Sequence[str]
    """Labels from the root down to its parent."""
    anchor: str
    """The nearest concept above it that is in the file."""
    wanted: Sequence[Field]
    has: Sequence[Detail] = ()
    evidence: Sequence[str] = ()
    quotes: Sequence[Evidence] = ()


_DRAFT = """You complete new entries of a taxonomy, so that its editors can publish them beside their \
own. For each term, write the fields that it needs.

- A definition says, in one sentence or two, what the term means in this field and under this parent, \
and what sets it apart from its siblings. Follow the form of the existing entries: where they read "A \
PARENT that ...", begin with the parent's very name. Do not use the term itself. Draw on the evidence \
where there is any. State only what you are sure of; leave out etymology and history.
- label_xx is the name that specialists use in that language, for this very sense, spelt and capitalised \
as the existing entries are. definition_xx says what the definition says, in that language.
- synonyms are other established names with exactly the same meaning, in the taxonomy's own language, \
one to a text and three at most. Most terms have none.
- Never give a citation, an address or an id.
- A wrong text is worse than none. Leave out a field of which you are unsure, and all fields of a term \
that you do not know.

Answer with JSON alone, for each term in order: {"entries": [{"term": as given, "texts": [{"field": its \
name, "text": "..."}, ...]}, ...]}"""


def drafts(taxonomy: Taxonomy, terms: Sequence[Term], examples: Sequence[str], guidance: str) -> ChatPrompt:
    """`examples` are concepts of the taxonomy."""
    fields = in_order(field for term in terms for field in term.wanted)
    tags = dict.fromkeys(field.language for field in fields if field.language)
    languages = "".join(f" {tag} is {language_name(tag) or 'English'}." for tag in tags)
    system = f"{_DRAFT}\n\nThe taxonomy is in {language_name(taxonomy.language) or 'English'}.{languages}"
    shown = "\n".join(_example(taxonomy, id, fields) for id in examples)
    asked = "\n".join(f"{number}. {_asked(taxonomy, term)}" for number, term in enumerate(terms, 1))
    return ChatPrompt(
        f"Existing entries:\n{shown}\n\nTerms:\n{asked}",
        system + f"\nThe owner's house rules: {guidance}" * bool(guidance),
        schema=Entries,
    )


def _example(taxonomy: Taxonomy, id: str, fields: Sequence[Field]) -> str:
    about = {"term": taxonomy.label(id), "parent": "".join(taxonomy.path_labels(id)[-2:-1])}
    texts = {str(d.field): _short(d.text) for d in details_of(taxonomy[id]) if d.field in fields}
    return json.dumps(about | texts, ensure_ascii=False)


def _asked(taxonomy: Taxonomy, term: Term) -> str:
    parent = taxonomy[term.anchor]
    is_in_file = parent.label == term.path[-1]
    lines = {
        "Under": PATH_SEPARATOR.join(term.path),
        "The parent means": _short(parent.definition) * is_in_file,
        "It has": "; ".join(
            f"{d.field}: {_short(d.text)}" for d in term.has if d.kind not in ("source", "match") and d.text
        ),
        "Evidence": " | ".join(term.evidence),
        "Needs": ", ".join(str(field) + " if any" * (field == SYNONYMS) for field in term.wanted),
    }
    return term.label + "".join(f"\n   {title}: {text}" for title, text in lines.items() if text)


def _short(text: str) -> str:
    text = without_ids(text)
    return text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE].rpartition(" ")[0] + " …"
