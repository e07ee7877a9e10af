"""Add statements to the end of an RDF/XML file."""

import re
from html import escape

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.iris import split_namespace
from taxograft.formats.rdf.terms import RDF, TYPE, Descriptions, Text, Value, prefixed, relative
from taxograft.formats.rdf.xml_check import check_xml
from taxograft.formats.text_file import TextFile

_END = re.compile(r"[ \t]*</[\w.:-]+\s*>(?:\s|(?><!--.*?-->)|(?><\?.*?\?>))*+\Z", re.DOTALL)
_FIRST_INDENTS = re.compile(r"(?m)^([ \t]*)<[\w:.-]+\s+\w+:(?:about|ID)=[^>]*[^/]>\s*?^([ \t]*)<\w")


def add_to_xml(file: TextFile, descriptions: Descriptions) -> bytes:
    writer = _Writer(file.text)
    elements = "".join(writer.element(subject, pairs) for subject, pairs in descriptions.items())
    if not file.encoding.startswith("utf") or re.match(
        r"""\s*<\?xml[^>]*encoding=["'](?i:(?!utf))""", file.text
    ):
        elements = elements.encode("ascii", "xmlcharrefreplace").decode()
    end = _END.search(file.text, max(0, len(file.text) - 100_000))
    if end is None:
        raise BadFileError("its closing </rdf:RDF> was not found. Remove what follows it.")
    return file.edited([(end.start(), end.start(), elements)])


class _Writer:
    def __init__(self, text: str) -> None:
        self._text = text
        root = check_xml(text)
        self._prefixes = {name[6:]: iri for name, iri in root.items() if name.partition(":")[0] == "xmlns"}
        self._rdf = next((prefix for prefix, iri in self._prefixes.items() if iri == RDF and prefix), "rdf")
        self._base = root.get("xml:base", "") if f'{self._rdf}:about="#' in text else ""
        self._language = root.get("xml:lang", "")
        indents = _FIRST_INDENTS.search(text)
        self._outer, self._inner = indents.groups() if indents else ("  ", "    ")
        self._as_element: dict[str, bool] = {}

    def _name(self, iri: str) -> tuple[str, str]:
        """An element's name, and the declaration that it needs if the file has no prefix for it."""
        short = prefixed(iri, self._prefixes)
        if short and not short[1][0].isdigit():
            return ":".join(filter(None, short)), ""
        namespace, name = split_namespace(iri)
        return name, f' xmlns="{escape(namespace)}"'

    def _reference(self, iri: str) -> str:
        is_local = self._base and iri.startswith(self._base + "#")
        return escape(iri.removeprefix(self._base) if is_local else relative(iri))

    def _names_elements(self, type: str) -> bool:
        """Whether the file writes <skos:Concept> rather than <rdf:Description> with a type."""
        if type not in self._as_element:
            name, declaration = self._name(type)
            self._as_element[type] = not declaration and bool(re.search(rf"<{re.escape(name)}\s", self._text))
        return self._as_element[type]

    def element(self, subject: str, pairs: list[tuple[str, Value]]) -> str:
        type = next(
            (v for p, v in pairs if p == TYPE and isinstance(v, str) and self._names_elements(v)), None
        )
        name = self._name(type or RDF + "Description")[0]
        lines = [
            f'{self._outer}<{name} {self._rdf}:about="{self._reference(subject)}">',
            *(self._inner + self._property(*pair) for pair in pairs if pair != (TYPE, type)),
            f"{self._outer}</{name}>",
        ]
        return "".join(line + "\n" for line in lines)

    def _property(self, predicate: str, value: Value) -> str:
        name, attributes = self._name(predicate)
        if not isinstance(value, Text):
            return f'<{name}{attributes} {self._rdf}:resource="{self._reference(value)}"/>'
        if value.datatype:
            attributes += f' {self._rdf}:datatype="{escape(value.datatype)}"'
        elif value.language or self._language:
            attributes += f' xml:lang="{value.language}"'
        return f"<{name}{attributes}>{escape(value.value, quote=False)}</{name}>"
