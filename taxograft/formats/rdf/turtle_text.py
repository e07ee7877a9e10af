"""Add statements to the end of a Turtle or N-Triples file."""

import json
import re
from collections.abc import Callable

from taxograft.formats.rdf.terms import TYPE, Descriptions, Text, Value, prefixed, relative
from taxograft.formats.text_file import TextFile


def _term(value: Value, name: Callable[[str], str]) -> str:
    if not isinstance(value, Text):
        return name(value)
    # JSON's escapes are Turtle's too.
    quoted = json.dumps(value.value, ensure_ascii=False)
    return quoted + (
        f"@{value.language}" if value.language else f"^^{name(value.datatype)}" if value.datatype else ""
    )


def _appended(file: TextFile, text: str) -> bytes:
    end = len(file.text)
    return file.edited([(end, end, text if file.text.endswith(("\n", "\r")) else "\n" + text)])


def add_to_ntriples(file: TextFile, descriptions: Descriptions) -> bytes:
    lines = (
        f"<{subject}> <{predicate}> {_term(value, '<{}>'.format)} .\n"
        for subject, pairs in descriptions.items()
        for predicate, value in pairs
    )
    return _appended(file, "".join(lines))


def add_to_turtle(file: TextFile, descriptions: Descriptions, prefixes: dict[str, str]) -> bytes:
    def name(iri: str) -> str:
        return ":".join(short) if (short := prefixed(iri, prefixes)) else f"<{relative(iri)}>"

    continuation = re.search(r"( ?);[ \t]*[\r\n]+([ \t]+)", file.text)
    gap, indent = continuation.groups() if continuation else (" ", "    ")
    comma = re.search(r'"@[\w-]+( ?),[ \t]*[\r\n]+([ \t]+)', file.text)
    blocks = []
    for subject, pairs in descriptions.items():
        clauses: list[str] = []
        for number, (predicate, value) in enumerate(pairs):
            if comma and number and predicate == pairs[number - 1][0]:
                clauses[-1] += f"{comma[1]},\n{comma[2]}{_term(value, name)}"
            else:
                clauses.append(f"{'a' if predicate == TYPE else name(predicate)} {_term(value, name)}")
        blocks.append(f"{name(subject)} " + f"{gap};\n{indent}".join(clauses) + f"{gap or ' '}.\n")
    if file.text.endswith(file.newline * 2):
        return _appended(file, "".join(block + "\n" for block in blocks))
    return _appended(file, "".join("\n" + block for block in blocks))
