"""Which of a taxonomy's concepts a document's term stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.labels import readable, stems
from taxograft.taxonomy.language import primary_language
from taxograft.text.variants import term_key

# Ontologies write "portion of blood" for what cannot be counted, and thesauri "Mercury (metal)".
_FRAME = re.compile(r"^portion of | \([^()]+\)$", re.IGNORECASE)
_INVERTED = re.compile(r"([^,]+), ([^, ]+)")


class KnownNames:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._by_language: dict[str, dict[str, list[str]]] = {}
        # In an ontology of plants, what a writer calls a "cell" is its "plant cell".
        tops = (readable(taxonomy.label(root)).lower().split() for root in taxonomy.roots())
        self._fields = {words[0] for words in tops if len(words) > 1 and words[1] not in ("and", "&")}

    def concept(self, name: str, language: str, context: str = "") -> str | None:
        """Of several, the one whose path has most in common with the context, and then the highest."""

        def fit(id: str) -> tuple[int, int]:
            path = self._taxonomy.path_labels(id)
            above = {stem for label in path[:-1] for stem in stems(label)}
            return len(above.intersection(stems(context))), -len(path)

        named: Sequence[str] = self._taxonomy.named(name) or self._keys(language).get(
            term_key(name, language), ()
        )
        return max(named, key=fit) if len(named) > 1 else next(iter(named), None)

    def _keys(self, language: str) -> dict[str, list[str]]:
        if language not in self._by_language:
            whole: dict[str, list[str]] = defaultdict(list)
            shortened: dict[str, list[str]] = defaultdict(list)
            related: dict[str, list[str]] = defaultdict(list)
            for concept in self._taxonomy:
                for name in (n.text for n in concept.names if n.scope == "related" and not n.language):
                    related[term_key(name, language)].append(concept.id)
                own = (
                    n.text
                    for n in concept.names
                    if n.means_the_same and primary_language(n.language or language) == language
                )
                for name in (concept.label, *own):
                    whole[term_key(name, language)].append(concept.id)
                for name in self._as_writers_put_it(readable(concept.label)):
                    shortened[term_key(name, language)].append(concept.id)
            unshared = {key: ids for key, ids in related.items() if len(set(ids)) == 1}
            self._by_language[language] = unshared | shortened | whole
        return self._by_language[language]

    def _as_writers_put_it(self, label: str) -> Iterator[str]:
        yield (bare := _FRAME.sub("", label))
        first, _, rest = bare.partition(" ")
        if rest and first.lower() in self._fields:
            yield rest
        if inverted := _INVERTED.fullmatch(bare):
            yield f"{inverted[2]} {inverted[1]}"
