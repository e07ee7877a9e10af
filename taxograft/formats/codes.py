"""Codes that say where their concept stands, such as 1.2.3, 3112 or 03110000."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_MARKS = "-._/: "
_PADDED = re.compile(r"([0-9]{3,12})(-[0-9])?")
_CHECK_WEIGHTS = (3, 7, 1) * 4


@dataclass(frozen=True)
class Padding:
    """Codes of one width that end in zeros where a concept has no more levels."""

    lengths: tuple[int, ...]
    """How many digits matter at each level."""
    has_check_digit: bool

    @classmethod
    def of(cls, codes: Collection[str]) -> "Padding | None":
        digits = {found[1] for code in codes if (found := _PADDED.fullmatch(code))}
        if len(set(map(len, digits))) != 1 or 10 * len(digits) < 9 * len(codes):
            return None
        width = len(min(digits))
        checked = 2 * sum(code[width:] == _check_digit(code[:width]) for code in codes) > len(codes)
        # The first level has one digit only if each such head is there, and never in the long codes of trade.
        first = 1 if width < 8 and all(code[0].ljust(width, "0") in digits for code in digits) else 2
        plans = [cls((*range(start, width, step), width), checked) for start, step in ((first, 1), (2, 2))]

        def skips(plan: Padding) -> float:
            """The share of codes that skip a level. With two digits a level, 1011 is not below 1010."""
            stems = set(map(plan.stem, digits))
            above = [(stem, plan.above(stem)) for stem in stems if len(stem) > plan.lengths[0]]
            return sum(parents[0] not in stems for _, parents in above) / len(above) if above else 1

        return plans[0] if skips(plans[0]) <= max(0.1, skips(plans[1])) else plans[1]

    def stem(self, code: str) -> str:
        digits = len(code.partition("-")[0].rstrip("0"))
        return code[: next((length for length in self.lengths if length >= digits), None)]

    def above(self, stem: str) -> list[str]:
        return [stem[:length] for length in reversed(self.lengths) if length < len(stem)]

    def below(self, parent: str, taken: Collection[str]) -> Iterator[str]:
        """The free codes, those after the last child first. `taken` are stems."""
        stem, width = self.stem(parent), self.lengths[-1]
        for length in (length for length in self.lengths if length > len(stem)):
            size = min(length - len(stem), length - max(n for n in self.lengths if n < length))
            slots = [stem + str(number).zfill(length - len(stem)) for number in range(1, 10**size)]
            last = max((at for at, slot in enumerate(slots) if slot in taken), default=0)
            for code in (slot.ljust(width, "0") for slot in slots[last:] + slots[:last] if slot not in taken):
                yield code + _check_digit(code) * self.has_check_digit


def _check_digit(digits: str) -> str:
    """As the Common Procurement Vocabulary has it."""
    weighted = (int(digit) * weight for digit, weight in zip(digits, _CHECK_WEIGHTS, strict=False))
    return f"-{sum(weighted) % 10}" if digits.isdecimal() else ""


def span_of(code: str) -> list[str]:
    """The codes that a span such as 31-33 stands for; none if it is no span."""
    found = re.fullmatch(r"([0-9]{2,6}) ?[-–] ?([0-9]{2,6})", code)
    if not found or len(found[1]) != len(found[2]) or not 0 < int(found[2]) - int(found[1]) < 100:
        return []
    return [f"{number:0{len(found[1])}}" for number in range(int(found[1]), int(found[2]) + 1)]


def parents_by_code(codes: Collection[str]) -> dict[str, str]:
    """For each code that has one, the longest other code that it begins with. `codes` are in file order."""
    if padding := Padding.of(codes):
        padded = {padding.stem(code): code for code in codes}
        nearest = (
            (code, next(filter(None, map(padded.get, padding.above(s))), "")) for s, code in padded.items()
        )
        return {code: parent for code, parent in nearest if parent}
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
    if any(re.search(r"[-._/:]\d[-._/:]\d", code) for code in codes):
        return True
    doubtful = [
        found for code in codes if code[:-1] in codes and (found := re.fullmatch(r"(.*?)(\d{2,9})", code))
    ]
    unexplained = sum(
        f"{found[1]}{int(found[2]) - 1}" not in codes or found[2][0] == "0" for found in doubtful
    )
    return 5 * unexplained <= len(doubtful)
