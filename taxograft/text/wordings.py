"""How English states each relation. In a wording, "@" is a noun phrase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lemminflect import getAllInflections

from taxograft.taxonomy.triples import DEFAULT_RELATIONS, INSTANCE_OF, IS_A, relation_key
from taxograft.text.phrases import EXAMPLES, KINDS, PARTS
from taxograft.text.tagging import classes


@dataclass(frozen=True)
class Wording:
    """The words between a clause's subject and its object."""

    relation: str
    words: re.Pattern[str]
    reverse: bool = False
    """The clause's object is the relation's subject."""
    score: float = 0.8

    @property
    def needs_list(self) -> bool:
        """Whether one object alone is too often something else, as in "contains an error"."""
        return self.score < 0.6


def _forms(lemmas: str, part: str = "VERB") -> str:
    forms = set(lemmas.split())
    for lemma in lemmas.split():
        forms.update(*(getAllInflections(lemma, part).values() or [(f"{lemma}s", f"{lemma.rstrip('e')}ed")]))
    return f"(?:{'|'.join(sorted(forms))})"


def _nouns(lemmas: frozenset[str]) -> str:
    return _forms(" ".join(lemmas), "NOUN")


BE = "(?:is|are|was|were|be|been)"
KIND = _nouns(KINDS)
EXAMPLE = _nouns(EXAMPLES)
PART = _nouns(PARTS)
_IS = f"(?:{BE} )?"
_STANDS_AS = f"(?:{BE}|{_forms('form constitute represent remain')}|{_IS}(?:considered|\\w+ed as))"
_CAUSE = _forms("cause trigger induce provoke")
_PRODUCE = _forms("produce generate secrete emit release synthesize synthesise yield manufacture")

_TABLE: Sequence[tuple[str, str, bool, float]] = (
    (IS_A, f"{_STANDS_AS} (?:one (?:of )?)?{KIND} of", False, 0.9),
    (IS_A, f"belongs? to (?:{KIND}|family|group) of", False, 0.8),
    (IS_A, f"{_STANDS_AS} {EXAMPLE} of", False, 0.8),
    (IS_A, f"{_IS}(?:classified|categori[sz]ed|classed) (?:as|under)", False, 0.8),
    (IS_A, f"{_IS}(?:sub)?(?:divided|classified|categori[sz]ed|grouped) into", True, 0.6),
    ("part-of", f"{_STANDS_AS} {PART} of", False, 0.85),
    ("part-of", f"{_forms('make')} up", False, 0.6),
    ("part-of", f"{_forms('consist')} of|{_forms('comprise')}|{_IS}made up of", True, 0.75),
    ("part-of", f"{_forms('contain house incorporate')}|{_IS}(?:equipped|fitted) with", True, 0.55),
    ("made-of", f"{_IS}(?:made|built|composed) (?:out )?of", False, 0.8),
    (
        "made-of",
        f"{_IS}(?:made|built|manufactured|constructed|carved|woven|brewed|distilled) from",
        False,
        0.8,
    ),
    ("used-for", f"{_IS}(?:used|employed|designed|useful) (?:for|in)", False, 0.75),
    (
        "causes",
        f"{_IS}(?:{_CAUSE}|brought about) by|{BE} due to|{_forms('result stem arise')} from",
        True,
        0.8,
    ),
    ("causes", f"{BE} (?:result|consequence|effect)s? of", True, 0.7),
    ("causes", f"{_CAUSE}|{_forms('lead contribute')} to|{_forms('result')} in|{BE} causes? of", False, 0.8),
    ("causes", f"{_forms('give')} rise to|{_forms('bring')} about|{BE} responsible for", False, 0.7),
    ("produces", f"{_IS}{_PRODUCE} by", True, 0.8),
    ("produces", f"{_PRODUCE}|{BE} sources? of", False, 0.7),
    (
        "located-in",
        f"{_IS}(?:located|situated|found|housed|headquartered) (?:in|at|on|within|inside)",
        False,
        0.75,
    ),
    ("located-in", f"{_forms('lie sit stand reside')} (?:in|within|inside)", False, 0.65),
)

_CUES = {
    IS_A: rf"such as|{KIND} of|(?:classified|categori[sz]ed) (?:as|under|into)",
    INSTANCE_OF: r"instances? of",
    "part-of": rf"{PART}|consists? of|compris\w+|made up|makes? up|inside",
    "made-of": r"(?:made|built|composed|carved?) (?:\w+ ){0,3}(?:of|from)|alloy|mixture|blend of",
    "used-for": r"us(?:e|es|ed|ing) (?:\w+ ){1,3}(?:for|to)|used (?:for|to|as)|serves? (?:to|as)",
    "causes": rf"{_CAUSE}|{_forms('lead')} to|{_forms('result')} (?:in|from)|due to",
    "produces": _PRODUCE,
    "located-in": r"located|situated|(?:lies|stands|found) in",
}


def relation_named(noun: str) -> str:
    """The relation that a noun such as "kind" or "component" stands for, if any."""
    return "part-of" if re.fullmatch(PART, noun) else IS_A if re.fullmatch(KIND, noun) else ""


@lru_cache(maxsize=8)
def wordings(relations: tuple[str, ...]) -> list[Wording]:
    """Those of the built-in relations, after those that follow from the names of the user's own."""
    keys = [relation_key(relation) for relation in relations]
    own = [row for key in keys if key not in DEFAULT_RELATIONS for row in _from_name(key)]
    rows = [*own, *_TABLE]
    if "has-part" in keys and "part-of" not in keys:
        rows += [
            ("has-part", words, not back, score) for name, words, back, score in _TABLE if name == "part-of"
        ]
    return [Wording(name, re.compile(words), back, score) for name, words, back, score in rows]


@lru_cache(maxsize=64)
def cue(relation: str) -> re.Pattern[str]:
    """Words of which a sentence that states this relation is likely to have one."""
    key = relation_key(relation)
    own = max(key.split("-"), key=len).removesuffix("s").removesuffix("ed").rstrip("ey")
    return re.compile(rf"\b(?:{_CUES.get(key) or re.escape(own) + '[a-z]*'})\b", re.IGNORECASE)


def _from_name(relation: str) -> list[tuple[str, str, bool, float]]:
    """`treats` is stated by "treat", "is used to treat" and, in reverse, "is treated with"."""
    first, *rest = relation.removeprefix("is-").split("-")
    verb = _forms(classes(first).get("VERB", (first.removesuffix("s"),))[0])
    if rest == ["by"]:
        return [(relation, f"{_IS}{verb} by", False, 0.8), (relation, verb, True, 0.7)]
    if rest:
        return [(relation, f"{_IS}(?:{first}|{verb}) {' '.join(rest)}", False, 0.8)]
    return [
        (relation, f"{_IS}{verb} (?:by|with)", True, 0.8),
        (relation, f"(?:{_IS}used to )?{verb}", False, 0.8),
    ]
