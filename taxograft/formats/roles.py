"""What the name of a column, or of a record's key, says about its values."""

import re
from functools import lru_cache

from taxograft.taxonomy.labels import readable

_ID = r"(?:id|ids|code|codes|key|uri|iri|notation|identifier|uuid|guid|number|no|nr|slug)"
_NAME = (
    r"(?:name|label|title|term|concept|categor(?:y|ies)|class|topic|node|subject|heading|text|type|item)s?"
)
_PARENT = r"(?:parents?|broader|hypernym|super ?(?:class|category|type)|sub ?class of|is a|child of|bt)"
_ROLES = {
    "parent_id": rf"(?:\w+ )?{_PARENT}(?: {_NAME})?(?: external| database| id)? ?{_ID}"
    rf"|{_ID} (?:of )?{_PARENT}|pid",
    "parent": rf"(?:skos |rdfs |has )?{_PARENT}(?: ?{_NAME}){{0,2}}",
    "children": r"children|childs|narrower|sub ?(?:categories|classes|topics|terms|types|items|concepts)"
    r"|(?:child|children|narrower) ?(?:ids|codes|nodes|terms|categories)|subs|nodes|items",
    "child": rf"(?:child|hyponym|narrower|subclass)(?: ?{_NAME}){{0,2}}",
    "path": rf"(?:\w+ ){{0,2}}(?:path|breadcrumbs?|hierarchy|lineage)|full ?{_NAME}",
    "synonyms": r"(?:skos )?(?:(?:(?:exact|narrow|broad|related) )?synonyms?|alias(?:es)?"
    r"|(?:alt(?:ernative|ernate)?|hidden) ?(?:label|name|term)s?|used? for)",
    "definition": r"(?:skos )?(?:definition|def|scope note)",
    "deprecated": r"(?:is )?(?:deprecated|obsolete|retired)",
    "status": r"status",
    "depth": r"(?:hierarchy |outline |indent )?(?:level|depth|lvl|tier)",
    "measure": r"(?:\w+ )?(?:position|(?:sort|display|menu) order|sort|sequence"
    r"|count|price|stock|quantity|weight)",
    "id": rf"(?:[\w.]+ ){{0,3}}{_ID}|\w{{1,8}}code|(?:cat|category|node|term|concept|u)id",
    "label": r"(?:[\w.]+ ){0,3}(?:name|label|title)|(?:pref(?:erred)? ?)?" + _NAME,
    "description": r"(?:[\w.]+ ){0,3}(?:description|desc)",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
_RANK = re.compile(
    r"(?:main |top |product |haupt)?((?:sub ?)*(?:[ck]at[eé]gor(?:y|[ií][ae]s?)|department|division|sector"
    r"|segment|group|section|domain|kingdom|phylum|class|order|family|genus|species"
    r"|industry(?: group)?|topic|theme"
    rf"|type|commodity|brick|field))(?: (?:{_ID}|name|title|label|description|definition))?"
    r"|(?:\w+ )?(?:level|lvl|tier|l|category|cat|rank|depth|ebene|nive(?:au|l)) ?(\d+)(?: \w+){0,2}"
)
_CODE = re.compile(r"\S*\d\S*|[A-Z]{1,3}|[A-Z]? ?[\W\d_]+(?:T[\W\d]+Z?)?|(?i:yes|no|true|false)")
_ADDRESS = re.compile(r"\w+://|www\.|\S+@\S+\.\w+$|\S+\.(?:jpe?g|png|gif|svg|webp|html?|pdf)$")
_LEVEL = re.compile(rf"(?:\w+ )?(?:level|lvl|tier|l|category|cat|rank|depth) ?(\d+)(?: {_NAME})?")
_WITH_LANGUAGE = re.compile(r"(.+?)[ _@.:(\[-]+([a-z]{2}(?:[-_][a-z]{2})?)[)\]]?", re.IGNORECASE)
_LIST_MARK = re.compile(r"(?<!\\)[|;\n]")
FILLERS = frozenset({"-", "--", "–", "—", "NULL", "null", "nan", "N/A", "n/a", "#N/A", "\\N", "(blank)"})
"""What people and exports put in a cell that has no value."""
_NO_PARENT = {*map(str.lower, FILLERS), "", "0", "0.0", "-1", "none", "na", "root", "top", "#"}


def plain_name(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", readable(name.strip()).lower()))


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    name = plain_name(name)
    if _LEVEL.fullmatch(name):
        return "level"
    return next((role for role, pattern in _PATTERNS.items() if pattern.fullmatch(name)), None)


@lru_cache(maxsize=4096)
def rank_of(name: str) -> str | None:
    """The level that a column is about: "family" for "Family Title", and "2" for "Level 2 code"."""
    found = _RANK.fullmatch(re.sub("unter|sous|sotto", "sub", plain_name(name)))
    return (found[1] or found[2]).replace(" ", "") if found else None


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def is_code(text: str) -> bool:
    """Or a number, a date or a flag: anything short of a name."""
    return bool(_CODE.fullmatch(text))


@lru_cache(maxsize=4096)
def role_and_language(name: str) -> tuple[str | None, str | None]:
    """`label_de` and `Name (DE)` are labels in German."""
    role = role_of(name)
    found = _WITH_LANGUAGE.fullmatch(name.strip())
    if role is None and found and role_of(found[1]) in ("label", "synonyms", "definition", "description"):
        return role_of(found[1]), found[2].lower().replace("_", "-")
    return role, None


def vagueness(name: str) -> tuple[bool, int]:
    """Of two names for one role the less vague wins: "name" over "type", and "id" over "external id"."""
    words = plain_name(name).split()
    return {"name", "label", "title", "id"}.isdisjoint(words), len(words)


def is_loose_synonym(name: str) -> bool:
    """A new synonym is exact, and must not go into such a field."""
    return role_and_language(name)[0] == "synonyms" and name.lower().startswith(
        ("narrow", "broad", "related")
    )


def says_deprecated(role: str, value: object) -> bool:
    words = ("true", "yes", "y", "1", "x") if role == "deprecated" else ()
    return str(value).strip().lower() in (*words, "deprecated", "obsolete", "retired")


def means_no_parent(value: str) -> bool:
    """For a value that is not also some concept's id."""
    return value.lower() in _NO_PARENT


def split_list(cell: str) -> list[str]:
    return [re.sub(r"\\([|;])", r"\1", part.strip()) for part in _LIST_MARK.split(cell) if part.strip()]


def join_list(values: list[str] | tuple[str, ...], after: str = "") -> str:
    """One cell for several values, which go after those that it has."""
    mark = found[0] if (found := re.search(r" ?(?<!\\)[|;] ?", after)) else " | "
    return mark.join(filter(None, [after, *(re.sub(r"[|;]", r"\\\g<0>", value) for value in values)]))
