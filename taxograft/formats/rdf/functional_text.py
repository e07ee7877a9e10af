"""OWL's functional syntax: its named classes as Turtle, and new axioms at its end."""

import re
from collections.abc import Iterator
from typing import Any

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import MAX_NESTING
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.terms import Descriptions, Text, Value, prefixed
from taxograft.formats.text_file import TextFile

_TOKEN = re.compile(
    r'#[^\r\n]*|"(?:[^"\\]|\\.)*+"(?:@[\w-]+|\^\^(?:<[^>]*>|[^\s()]+))?|<[^>\s]*>|[A-Za-z]+\s*\(|[^\s()<"]+|\S',
    re.DOTALL,
)
_STANDARD = {"rdf": terms.RDF, "rdfs": terms.RDFS, "owl": terms.OWL, "xsd": terms.XSD}
_DECLARED = {name: f"<{terms.OWL}{name}>" for name in ("Class", "NamedIndividual", "ObjectProperty")}


def is_functional(text: str) -> bool:
    return bool(re.match(r"(?:\s|#[^\r\n]*+)*+(Prefix|Ontology)\s*\(", text))


def _expressions(file: TextFile) -> Iterator[tuple[list[Any], int]]:
    """Each prefix and axiom as nested lists, then the ontology; with the offset of its closing bracket."""
    open_ones: list[list[Any]] = []
    for match in _TOKEN.finditer(file.text):
        token = match[0]
        if token[0] == "#":
            continue
        if token[-1] == "(" and len(open_ones) < MAX_NESTING:
            open_ones.append([token[:-1].strip()])
        elif not open_ones or token in '"<' or token[-1] == "(":
            cause = f"this is not valid OWL functional syntax: {token[:40]} is out of place."
            raise BadFileError(cause, file.line_at(match.start()))
        elif token != ")":
            open_ones[-1].append(token)
        elif (closed := open_ones.pop()) and (not open_ones or open_ones[-1][0] == "Ontology"):
            yield closed, match.start()
        elif closed[0] != "Annotation":
            open_ones[-1].append(closed)
    if open_ones:
        raise BadFileError("this is not valid OWL functional syntax: a bracket is not closed.")


def as_turtle(file: TextFile) -> str:
    lines = [f"@prefix {name}: <{iri}> ." for name, iri in _STANDARD.items()]
    for expression, _ in _expressions(file):
        match expression:
            case ["Prefix", *parts, str(iri)]:
                lines.append(f"@prefix {''.join(map(str, parts)).rstrip('=')} {iri} .")
            case ["Ontology", str(iri), *_]:
                lines.append(f"{iri} a <{terms.OWL}Ontology> .")
            case ["Declaration", [kind, str(name)]] if kind in _DECLARED:
                lines.append(f"{name} a {_DECLARED[kind]} .")
            case ["AnnotationAssertion", str(predicate), str(subject), str(value)]:
                lines.append(f"{subject} {predicate} {value} .".replace("\n", r"\n").replace("\r", ""))
            case ["SubClassOf" | "EquivalentClasses", str(child), ["ObjectIntersectionOf", *parts]]:
                lines += (f"{child} <{terms.SUBCLASS_OF}> {p} ." for p in parts if isinstance(p, str))
            case ["SubClassOf", str(child), str(parent)]:
                lines.append(f"{child} <{terms.SUBCLASS_OF}> {parent} .")
    return "\n".join(lines)


def add_to_functional(file: TextFile, descriptions: Descriptions, prefixes: dict[str, str]) -> bytes:
    def term(value: Value) -> str:
        if not isinstance(value, Text):
            return ":".join(short) if (short := prefixed(value, prefixes)) else f"<{value}>"
        kind = f"@{value.language}" if value.language else value.datatype and f"^^{term(value.datatype)}"
        return '"' + re.sub(r'["\\]', r"\\\g<0>", value.value) + '"' + kind

    def axiom(subject: str, predicate: str, value: Value) -> str:
        if predicate == terms.TYPE:
            return f"Declaration(Class({subject}))"
        if predicate == terms.SUBCLASS_OF:
            return f"SubClassOf({subject} {term(value)})"
        return f"AnnotationAssertion({term(predicate)} {subject} {term(value)})"

    blocks = ("".join(axiom(term(id), *pair) + "\n" for pair in said) for id, said in descriptions.items())
    end = max((at for expression, at in _expressions(file) if expression[0] == "Ontology"), default=0)
    return file.edited([(end, end, "".join("\n" + block for block in blocks))])
