"""Check an RDF/XML file before it is parsed."""

import re
from typing import Any
from xml.parsers import expat

from taxograft.formats.bad_file import BadFileError
from taxograft.formats.limits import MAX_ENTITY_CHARACTERS
from taxograft.formats.rdf.terms import RDF


def check_xml(text: str) -> dict[str, str]:
    """The root element's attributes.

    The RDF parser itself neither bounds entities nor says on which line the XML breaks.
    """
    parser = expat.ParserCreate("utf-8")
    sizes: dict[str, int] = {}
    root: dict[str, str] = {}

    def on_entity(name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if value is None or is_parameter:
            raise BadFileError(
                f'the entity "{name}" is outside the file, and is not fetched. Spell it out.',
                parser.CurrentLineNumber,
            )
        sizes[name] = len(value) + sum(sizes.get(inner, 0) for inner in re.findall(r"&([^;&]+);", value))
        if sizes[name] > MAX_ENTITY_CHARACTERS:
            cause = (
                f'the entity "{name}" expands to more than {MAX_ENTITY_CHARACTERS:,} characters, the limit.'
            )
            raise BadFileError(cause, parser.CurrentLineNumber)

    def on_root(name: str, attributes: dict[str, str]) -> None:
        if RDF not in attributes.values() or name.rpartition(":")[2] != "RDF":
            raise BadFileError(
                f"it is XML with the root <{name}>, not <rdf:RDF>. Save it as RDF/XML or Turtle."
            )
        root.update(attributes)
        parser.StartElementHandler = None

    parser.EntityDeclHandler, parser.StartElementHandler = on_entity, on_root
    content = text.lstrip()
    try:
        parser.Parse(content.encode(), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(content))
        raise BadFileError(f"this is not valid XML: {expat.ErrorString(error.code)}.", line) from None
    return root
