"""Parse an RDF file into the statements that matter to a taxonomy. Nothing is ever fetched."""

import re
from collections import defaultdict
from sys import intern

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.rdf import terms
from taxograft.formats.rdf.functional_text import as_turtle, is_functional
from taxograft.formats.rdf.terms import Text, Value
from taxograft.formats.rdf.xml_check import check_xml
from taxograft.formats.text_file import TextFile
from taxograft.formats.trees.json_text import JsonText

_KEPT = {
    *terms.LABELS,
    *terms.SYNONYMS,
    *terms.DEFINITIONS,
    *terms.SOURCES,
    *terms.SHARED_WITH_SIBLINGS,
    *terms.OWN_IDS,
    terms.BROADER,
    terms.NARROWER,
    terms.TOP_CONCEPT_OF,
    terms.HAS_TOP_CONCEPT,
    terms.LITERAL_FORM,
    terms.SUBCLASS_OF,
    terms.DEPRECATED,
    terms.OWL + "equivalentClass",
    terms.OWL + "intersectionOf",
    terms.RDF + "first",
    terms.RDF + "rest",
}
_PLAIN = (terms.XSD + "string", terms.RDF + "langString")


def syntax_of(text: str, suffix: str) -> RdfFormat:
    """By content, since an .owl or .rdf file may hold any of them."""
    if re.match(r"\s*<(\?xml|!|[\w:.-]+\s)", text):
        return RdfFormat.RDF_XML
    if re.match(r"\s*(\{|\[\s*[{\]])", text):
        return RdfFormat.JSON_LD
    if re.match(r"\s*(Prefix|Ontology):", text):
        raise BadFileError("OWL's Manchester syntax is not read. Save it as RDF/XML or Turtle.")
    return RdfFormat.N_TRIPLES if suffix == ".nt" else RdfFormat.TURTLE


class Statements:
    def __init__(self, file: TextFile, syntax: RdfFormat) -> None:
        self._values: dict[str, dict[str, list[Value]]] = defaultdict(lambda: defaultdict(list))
        self.subjects: dict[str, None] = {}
        """Every subject, in the order of the file."""
        self.is_functional = is_functional(file.text)
        self.syntax_name = "OWL functional syntax" if self.is_functional else syntax.name
        text = as_turtle(file) if self.is_functional else file.text
        if syntax == RdfFormat.RDF_XML:
            check_xml(text)
            # The text is decoded already, whatever encoding it declares.
            text = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
            # Some published thesauri leave the prefix off xml:lang.
            text = re.sub(r"(<[\w:]+ )lang=", r"\1xml:lang=", text) if " lang=" in text else text
        elif syntax == RdfFormat.JSON_LD:
            _check_contexts(file)
        parser = pyoxigraph.parse(text, syntax, base_iri=terms.BASE, lenient=True)
        try:
            self._collect(parser)
        except SyntaxError as error:
            cause = re.sub(r"^Parser error .*?: ", "", error.msg).rstrip(".")
            line = None if self.is_functional else error.lineno
            raise BadFileError(f"this is not valid {self.syntax_name}: {cause}.", line) from None
        self.prefixes: dict[str, str] = parser.prefixes

    def _collect(self, parser: pyoxigraph.QuadParser) -> None:
        values, subjects = self._values, self.subjects
        for quad in parser:
            node = quad.subject
            subject = intern(node.value) if type(node) is NamedNode else str(node)
            subjects[subject] = None
            if (predicate := quad.predicate.value) not in _KEPT:
                continue
            value = quad.object
            if type(value) is NamedNode:
                values[predicate][subject].append(intern(value.value))
            elif type(value) is Literal:
                language = value.language
                datatype = "" if language or value.datatype.value in _PLAIN else value.datatype.value
                values[predicate][subject].append(Text(value.value, intern(language or ""), datatype))
            else:
                values[predicate][subject].append(str(value))

    def of(self, predicate: str) -> dict[str, list[Value]]:
        return self._values.get(predicate, {})

    def values(self, subject: str, predicate: str) -> list[Value]:
        return self.of(predicate).get(subject, [])

    def links(self, predicate: str) -> list[tuple[str, str]]:
        """Each subject and object, where both are IRIs."""
        return [
            (subject, value)
            for subject, values in self.of(predicate).items()
            if is_iri(subject)
            for value in values
            if isinstance(value, str) and is_iri(value)
        ]

    def typed(self, *types: str) -> set[str]:
        wanted = set(types)
        return {subject for subject, given in self.of(terms.TYPE).items() if not wanted.isdisjoint(given)}

    def texts(self, subject: str, *predicates: str) -> list[Text]:
        """The literals, also those that a SKOS-XL label holds one step further on."""
        texts = []
        for predicate in predicates:
            for value in self._values[predicate].get(subject, ()):
                if isinstance(value, Text):
                    texts.append(value)
                else:
                    texts += (
                        form for form in self.values(value, terms.LITERAL_FORM) if isinstance(form, Text)
                    )
        return texts

    def members(self, head: Value) -> list[Value]:
        """Of an RDF list."""
        members: list[Value] = []
        seen = set()
        while isinstance(head, str) and head not in seen:
            seen.add(head)
            members += self.values(head, terms.RDF + "first")
            head = next(iter(self.values(head, terms.RDF + "rest")), head)
        return members


def is_iri(node: str) -> bool:
    return not node.startswith(("_:", "<"))


def _check_contexts(file: TextFile) -> None:
    # Also gives the line of a syntax error, and bounds the nesting.
    JsonText(file).check()
    remote = re.search(r'"@(?:context|import)"\s*:\s*\[?\s*"([^"]+)"', file.text)
    if remote:
        raise BadFileError(
            f"its context is in another document ({remote[1]}), which is not fetched. Paste it in.",
            file.line_at(remote.start()),
        )
