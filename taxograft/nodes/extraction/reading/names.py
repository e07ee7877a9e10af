"""Which stretches of a passage may name a concept, and what speaks for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from taxograft.nodes.extraction.reading.classifiers import Numbers
from taxograft.nodes.extraction.reading.passage import Name, Passage, Span
from taxograft.nodes.extraction.reading.phrases import role_of, word_set
from taxograft.nodes.extraction.reading.sentences import Token
from taxograft.nodes.extraction.reading.tagging import MODIFIERS, NOMINAL, classes, is_common
from taxograft.taxonomy.triples import IS_A

_LONGEST = 18
_OPENS = NOMINAL | MODIFIERS | {"verb"}
_INSIDE = word_set("of in and or with for per to by the a an from on without - other")
_OF_KINDS = word_set("kind kinds type types subclass subclasses subtype subtypes example examples form forms")
_LEAST_ODDS = -4.0


class Spans:
    """Every candidate mention of a passage, grouped by name."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.spans = list(_candidates(passage))
        self.keys = [passage.key(span) for span in self.spans]
        self._counts = Counter(self.keys)
        self._phrases = set(passage.phrases)
        self._starts, self._ends = ({span[side] for span in passage.phrases} for side in (0, 1))

    def clues(self) -> Iterator[list[str]]:
        passage, tokens = self.passage, self.passage.tokens
        left = {start: _surroundings(passage, start, -1) for start, _ in self.spans}
        right = {end: _surroundings(passage, end - 1, 1) for _, end in self.spans}
        for (start, end), key in zip(self.spans, self.keys, strict=True):
            inner = tokens[start + 1 : end - 1]
            yield [
                *left[start],
                *right[end],
                f"length {min(end - start, 8)}",
                f"count {min(self._counts[key], 4)} {min(end - start, 3)}",
                f"phrase {start in self._starts} {end in self._ends} {(start, end) in self._phrases}",
                f"between {passage.word(start - 1, start)} {passage.word(end, start)}",
                "tags " + " ".join(dict.fromkeys(token.tag for token in tokens[start:end])),
                *{f"verb-like {t.lower[-1] == 's'}" for t in inner if "VERB" in classes(t.lower)},
                *{f"inner {t.lower if t.tag not in _OPENS else t.tag}" for t in inner},
            ]

    def names(self, odds: Numbers) -> tuple[list[Name], Numbers]:
        """The names that have a likely mention, and a row of features for each."""
        passage = self.passage
        members: dict[str, list[int]] = defaultdict(list)
        for number, key in enumerate(self.keys):
            members[key].append(number)
        members = {key: numbers for key, numbers in members.items() if odds[numbers].max() > _LEAST_ODDS}
        starts, ends = np.array(self.spans or np.zeros((0, 2)), dtype=int).T
        best = {key: odds[numbers].max() for key, numbers in members.items()}
        name_odds = np.array([best.get(key, _LEAST_ODDS) for key in self.keys])
        counts = np.array([self._counts[key] for key in self.keys])
        stated = _stated(passage)
        likely = {key: self.spans[numbers[0]] for key, numbers in members.items() if best[key] > -1}
        heads = Counter(passage.tokens[end - 1].key for _, end in likely.values())
        openings = Counter(passage.tokens[start].key for start, _ in likely.values())
        names, rows = [], []
        for key, numbers in members.items():
            spans = [self.spans[number] for number in numbers]
            start, end = self.spans[numbers[odds[numbers].argmax()]]
            words = passage.tokens[start:end]
            around = (starts <= start) & (ends >= end) & (ends - starts > end - start)
            within = (starts >= start) & (ends <= end) & (ends - starts < end - start)
            across = (starts < end) & (ends > start) & ~within & ((starts != start) | (ends != end)) & ~around
            rivals = (around, within, within & (ends == end), within & (starts == start), across)
            before = [passage.word(a - 1, a) for a, _ in spans]
            after = [passage.word(b, a) for a, b in spans]
            names.append(Name(key, spans))
            rows.append(
                [
                    best[key],
                    odds[numbers].mean(),
                    np.logaddexp(0, odds[numbers]).sum(),
                    len(spans),
                    *(best[key] - name_odds[rival].max(initial=-8) for rival in rivals),
                    *(len(spans) - counts[rival].max(initial=0) for rival in rivals[:4]),
                    len(set(before)),
                    len(set(after)),
                    sum(span in self._phrases for span in spans),
                    np.mean([a in self._starts for a, _ in spans]),
                    np.mean([b in self._ends for _, b in spans]),
                    end - start,
                    bool(role_of(words[0].lower)),
                    bool(role_of(words[-1].lower)),
                    np.mean([bool(role_of(word)) for word in before]),
                    np.mean([bool(role_of(word)) for word in after]),
                    np.mean([passage.tag(a - 1, a) in _OPENS for a, _ in spans]),
                    np.mean([passage.tag(b, a) in NOMINAL for a, b in spans]),
                    sum(odds[number] > -1 for number in numbers),
                    len(key),
                    np.mean([not is_common(token.text) for token in words if token.key]),
                    words[-1].tag == "nouns",
                    np.mean([passage.tokens[b - 1].tag == "nouns" for _, b in spans]),
                    sum(token.tag == "name" for token in words),
                    sum(token.tag not in _OPENS for token in words),
                    words[-1].text == ")",
                    spans[0][0] / len(passage.tokens),
                    passage.sentence_of[spans[0][0]],
                    passage.sentence_of[spans[-1][0]] - len(passage.sentences),
                    heads[words[-1].key] - (key in likely),
                    openings[words[0].key] - (key in likely),
                    sum(other != key and other.endswith(key) for other in likely),
                    sum(other != key and other.startswith(key) for other in likely),
                    sum(other != key and key.endswith(other) for other in likely),
                    *stated.get(key, (0, 0)),
                    sum(other > best[key] for other in best.values()) / len(passage.sentences),
                    len(likely) / len(passage.sentences),
                ]
            )
        return names, np.array(rows, dtype=float)


def _stated(passage: Passage) -> dict[str, list[float]]:
    """The best score of a pattern that has each name as its narrower end, and as its broader end."""
    scores: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for match in passage.matches:
        for side, piece in enumerate((match.subject, match.object) if match.relation == IS_A else ()):
            known = scores["".join(token.key for token in piece.tokens)]
            known[side] = max(known[side], match.score)
    return scores


def _candidates(passage: Passage) -> Iterator[Span]:
    tokens = passage.tokens
    for start, first in enumerate(tokens):
        if first.tag not in _OPENS or not first.key:
            continue
        depth = joints = 0
        for at in range(start, min(start + _LONGEST, len(tokens))):
            token = tokens[at]
            if passage.sentence_of[at] != passage.sentence_of[start]:
                break
            depth += (token.text in "([") - (token.text in ")]")
            if not depth and token.text not in ")]" and token.tag not in _OPENS:
                joints += 2 if token.text == "," else token.lower not in ("a", "the")
                if token.lower not in _INSIDE and token.text != ",":
                    break
            if depth < 0 or joints > 3:
                break
            talk = all(role_of(word.lower) for word in tokens[start : at + 1]) and token.lower in _OF_KINDS
            if not depth and not talk and (token.tag in _OPENS or token.text in ")]"):
                yield start, at + 1


def _surroundings(passage: Passage, at: int, step: int) -> list[str]:
    """Clues at one end of a span: its outermost token, and those beyond it in the direction `step`."""
    token = passage.tokens[at]
    one, two, three = (passage.word(at + step * distance, at) for distance in (1, 2, 3))
    tag, next_tag = passage.tag(at + step, at), passage.tag(at + 2 * step, at)
    clues = [
        f"end {token.lower}",
        f"ending {token.lower[-3:]}",
        f"shape {_shape(token)} {token.tag}",
        f"classes {sorted(classes(token.lower))} {token.tag}",
        f"next classes {sorted(classes(one))} {tag}",
        f"roles {role_of(token.lower)} {role_of(one)}",
        f"roles beyond {role_of(two)} {one}",
        f"roles far {role_of(three)} {two}",
        f"next {one}",
        f"next {one} {two}",
        f"next {one} {two} {three}",
        f"second {two}",
        f"third {three}",
        f"tags {token.tag} {tag}",
        f"tags {token.tag} {tag} {next_tag}",
        f"mixed {one} {next_tag}",
        f"mixed {tag} {two}",
        *{f"near {passage.word(at + step * distance, at)}" for distance in range(1, 8)},
    ]
    return [f"{'<' if step < 0 else '>'}{clue}" for clue in clues]


def _shape(token: Token) -> str:
    shape = re.sub(r"\d+", "0", re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", token.text)))
    return shape[:4] + ("" if is_common(token.text) else "?")
