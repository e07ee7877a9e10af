"""Codes that say where their concept stands, such as 1.2.3 or 3112."""

import re
from collections.abc import Collection

from taxograft.formats.ids import span_of

_MARKS = "-._/: "


def parents_by_code(codes: Collection[str]) -> dict[str, str]:
    """For each code that has one, the longest other code that it begins with. `codes` are in file order."""
    # Where the parts are marked off, 1.10 is not below 1.1, nor 10 below 1.
    marked = [code.strip(_MARKS) for code in codes if re.search(r"\w[-._/:]\w", code) and not span_of(code)]
    in_parts = 2 * len(marked) >= len(codes) and _parts_are_numbers(set(codes))
    stems = {code.rstrip(_MARKS): code for code in codes}
    stems |= {part: code for code in codes if not in_parts for part in span_of(code) if part not in stems}
    parents = {}
    for stem, code in stems.items():
        if span_of(code) and not in_parts and not marked:
            continue
        for length in range(len(stem) - 1, 0, -1):
            if stem[:length] in stems and not (in_parts and stem[length] not in _MARKS):
                parents[code] = stems[stem[:length]]
                break
    # Lettered sections hold the numbered divisions that follow them.
    section = None
    for code in codes:
        if code.isalpha():
            section = code
        elif section and code[0].isdecimal():
            parents.setdefault(code, section)
    return parents


def _parts_are_numbers(codes: set[str]) -> bool:
    """True where 1.10 follows 1.9; false where each digit is a level, as in 01.1 and 01.11."""
    doubtful = [
        found for code in codes if code[:-1] in codes and (found := re.fullmatch(r"(.*?)(\d{2,9})", code))
    ]
    unexplained = sum(
        f"{found[1]}{int(found[2]) - 1}" not in codes or found[2][0] == "0" for found in doubtful
    )
    return 5 * unexplained <= len(doubtful)
