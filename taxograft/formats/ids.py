"""New ids in the scheme of a file's own."""

import hashlib
import re
import string
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count

from taxograft.errors import InputError
from taxograft.formats.codes import Padding, span_of
from taxograft.formats.conventions import commonest, sample, shared_start
from taxograft.formats.iris import split_namespace
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable

Scheme = Callable[[str, str], Iterator[str]]
"""From a parent's id and a label, the ids to try, best first."""

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})")
_STEP = re.compile(r"([-._/: ]?)([0-9]+)")
_UUID = re.compile(r"(.*?)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NO_RANGE = "This file's codes say where a concept stands, so leave out the id range."
NAME_STYLES: list[Callable[[list[str]], str]] = [
    lambda words: "".join(word[0].upper() + word[1:] for word in words),
    lambda words: "-".join(words).lower(),
    lambda words: "_".join(words).lower(),
    lambda words: "_".join(words).upper(),
    "_".join,
    lambda words: "".join(words).lower(),
    lambda words: words[0].lower() + "".join(word[0].upper() + word[1:] for word in words[1:]),
    " ".join,
]


def parse_range(id_range: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,18})\s*[-–]\s*([0-9]{1,18})\s*", id_range)
    if not found or int(found[1]) > int(found[2]):
        raise InputError(f'Cannot use the id range "{id_range}". Give two rising numbers, as in 9000-9999.')
    return range(int(found[1]), int(found[2]) + 1)


class Minter:
    """Learns the scheme of `ids`, and gives new ones that differ from them and from `reserved`."""

    def __init__(
        self,
        taxonomy: Taxonomy,
        ids: Sequence[str],
        reserved: Iterable[str] = (),
        id_range: str | None = None,
        *,
        codes_give_parents: bool = False,
    ) -> None:
        self._taxonomy = taxonomy
        self._ids = sample(ids)
        self._own = [*ids, *(concept.id for concept in taxonomy.deprecated)]
        self._taken = {*self._own, *reserved}
        self._folded = {id.casefold() for id in self._taken}
        self._range = None if id_range is None else parse_range(id_range)
        self._codes_give_parents = codes_give_parents
        hierarchical = self._padded() or self._hierarchical()
        self.is_hierarchical = hierarchical is not None
        numbered = hierarchical or self._numbered()
        if self._range and not numbered:
            raise InputError(f"Ids such as {ids[0]} are not numbers, so leave out the id range.")
        self._scheme = numbered or self._random() or self._named()

    def mint(self, parent: str, label: str) -> str:
        for id in self._scheme(parent, label):
            if id.casefold() not in self._folded:
                self._folded.add(id.casefold())
                return id
        if self._range:
            raise InputError(f"No id is left in {self._range[0]}-{self._range[-1]}. Give a wider id range.")
        raise InputError(f"No code is left under {parent}. Add fewer concepts there.")

    def _most(self, found: Sequence[object], among: Sequence[object] | None = None) -> bool:
        return 2 * len(found) > len(self._ids if among is None else among)

    def _edges(self) -> list[tuple[str, str]]:
        return [(parent, id) for id in self._ids if (parent := self._taxonomy.main_parent(id))]

    def _padded(self) -> Scheme | None:
        """Codes such as 03110000, below 03100000."""
        edges, padding = self._edges(), Padding.of(self._own)
        if not padding:
            return None
        steps = [a for a, b in edges if padding.above(padding.stem(b))[:1] == [padding.stem(a)]]
        if not self._codes_give_parents and not self._most(steps, edges):
            return None
        if self._range:
            if self._codes_give_parents:
                raise InputError(_NO_RANGE)
            return None
        stems = set(map(padding.stem, self._taken))
        taken = stems.union(*map(padding.above, stems))
        return lambda parent, label: padding.below(parent, taken)

    def _hierarchical(self) -> Scheme | None:
        """Codes such as 1.2.3, fb-1-2 or 010121, each of which extends its parent's."""
        edges = self._edges()
        steps = [
            (len(self._taxonomy.path(parent)), step[1], step[2])
            for parent, id in edges
            if id.startswith(parent) and (step := _STEP.fullmatch(id, len(parent)))
        ]
        if not self._codes_give_parents and not self._most(steps, edges):
            return None
        separated = bool(steps) and all(separator for _, separator, _ in steps)
        if self._range and not separated:
            if self._codes_give_parents:
                raise InputError(_NO_RANGE)
            return None
        styles: dict[int, tuple[str, int]] = {}
        for depth in {depth for depth, _, _ in steps}:
            level = [(separator, len(digits)) for at, separator, digits in steps if at == depth]
            styles[depth] = commonest((mark for mark, _ in level), ""), min(width for _, width in level)
        unextended: dict[int, list[str]] = {}
        for parent, id in edges:
            if parent.isalpha() and id.isdecimal():
                unextended.setdefault(len(self._taxonomy.path(parent)), []).append(id)
        # A code that began another would become its parent.
        beginnings = set() if separated else {id[:n] for id in self._taken for n in range(1, len(id))}

        def scheme(parent: str, label: str) -> Iterator[str]:
            depth = len(self._taxonomy.path(parent))
            separator, width = styles[min(styles, key=lambda at: abs(at - depth))] if styles else ("", 1)
            siblings = self._taxonomy.children(parent)
            if depth not in styles and (cousins := unextended.get(depth)):
                # Below lettered sections, the divisions are numbered through.
                last = max((int(id) for id in siblings if id.isdecimal()), default=int(max(cousins)))
                yield from (f"{number:0{len(cousins[0])}}" for number in _slots(last, len(cousins[0])))
            span = [] if separator else span_of(parent)
            for stem in span[::-1] or [parent]:
                stem += separator
                ends = [id.removeprefix(stem) for id in siblings if id.startswith(stem)]
                last = max((int(end) for end in ends if end.isdecimal()), default=0)
                numbers = self._range or (count(last + 1) if separated else _slots(last, width))
                codes = (f"{stem}{number:0{width}}" for number in numbers)
                yield from (code for code in codes if code not in beginnings)
            if not self._range:
                spare = (stem + letter.rjust(width, "0") for letter in string.ascii_uppercase)
                yield from (code for code in spare if code not in beginnings)

        return scheme

    def _numbered(self) -> Scheme | None:
        """A fixed prefix and a running number, such as 17 or PO:0000017."""
        prefix = commonest((found[1] for id in self._ids if (found := _NUMBERED.fullmatch(id))), "")

        def digits_of(ids: Iterable[str]) -> list[str]:
            ends = (id[len(prefix) :] for id in ids if id.startswith(prefix))
            return [end for end in ends if end.isascii() and end.isdecimal() and len(end) <= 18]

        numbered = [id for id in self._ids if _NUMBERED.fullmatch(id)]
        if not self._most(numbered) or 5 * len(digits_of(self._ids)) <= len(self._ids):
            return None
        digits = digits_of(self._own)
        width = commonest((len(end) for end in digits if end[0] == "0" and len(end) > 1), 0)
        last = max(map(int, digits))
        numbers = iter(self._range or chain(_slots(last, width), count(last + 1)))
        return lambda parent, label: (f"{prefix}{number:0{width}}" for number in numbers)

    def _random(self) -> Scheme | None:
        """UUIDs and hashes. Ours derive from the concept, so that a rerun writes the same file."""

        def digests(parent: str, label: str) -> Iterator[bytes]:
            return (hashlib.sha512(f"{parent}\n{label}\n{n}".encode()).digest() for n in count())

        uuids = [found[1] for id in self._ids if (found := _UUID.fullmatch(id))]
        if self._most(uuids):
            start = commonest(uuids, "")
            return lambda *concept: (
                f"{start}{uuid.UUID(bytes=d[:16], version=4)}" for d in digests(*concept)
            )
        namespace = commonest((split_namespace(id)[0] for id in self._ids), "")
        length = commonest((len(id) for id in self._ids if id.startswith(namespace)), 0)
        alike = [id for id in self._ids if id.startswith(namespace) and len(id) == length]
        prefix = shared_start(alike or [""])
        ends = [id[len(prefix) :] for id in alike]
        if length - len(prefix) < 4 or not self._most([end for end in ends if re.search(r"\d", end)]):
            return None
        alphabet = sorted(set("".join(ends)) - set(string.punctuation))
        return lambda *concept: (
            prefix + "".join(alphabet[byte % len(alphabet)] for byte in digest[: length - len(prefix)])
            for digest in digests(*concept)
        )

    def _named(self) -> Scheme:
        """Ids made from labels, such as ex:HotDrink, hot-drink or drinks/hot-drink."""
        edges = self._edges()
        joints = [id[len(p)] for p, id in edges if id.startswith(p) and id[len(p)] in "./:"]
        joint = commonest(joints, "") if self._most(joints, edges) else ""
        names = [(id, id_words(self._taxonomy.label(id))) for id in self._ids]
        signs = set("".join(split_namespace(id)[1] for id in self._ids))

        def fit(style: Callable[[list[str]], str]) -> tuple[int, bool, bool]:
            """Where no id spells out its label, their case and their marks still show a style."""
            written = style(["two", "words"])
            has_case = any(map(str.isupper, signs)) != written.islower()
            has_mark = written[3] in signs & {"-", "_"}
            return sum(id.endswith(style(words)) for id, words in names), has_case, has_mark

        style = max(NAME_STYLES, key=fit)
        starts = [id.removesuffix(style(words)) for id, words in names if id.endswith(style(words))]
        if not self._most(starts):
            marks = [id[: mark.end()] for id in self._ids for mark in re.finditer("[-_.:/#]", id)]
            shared = [start for start, times in Counter(marks).items() if 5 * times > 4 * len(self._ids) > 4]
            starts = [max(shared, key=len)] if shared else [split_namespace(id)[0] for id in self._ids]
        namespace = commonest(starts, "")

        def scheme(parent: str, label: str) -> Iterator[str]:
            start, words = parent + joint if joint else namespace, id_words(label)
            yield start + style(words)
            yield from (start + style([*words, str(number)]) for number in count(2))

        return scheme


def _slots(last: int, width: int) -> Iterator[int]:
    """The numbers of this width: those after the last, then the gaps before it."""
    return chain(range(last + 1, 10**width), range(1, min(last, 10**width)))


def id_words(label: str) -> list[str]:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", readable(label)) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", letters).replace("'", "")) or ["concept"]
