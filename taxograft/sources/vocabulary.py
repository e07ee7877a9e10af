"""The documents' terms, and which of them the taxonomy has."""

from collections.abc import Iterator, Sequence
from typing import Any

from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import primary_language
from taxograft.taxonomy.triples import Triple
from taxograft.text.definitions import DESCRIBED
from taxograft.text.glossary import Glossary, Term
from taxograft.text.known_names import KnownNames
from taxograft.text.variants import heads_of, term_key
from taxograft.workspace.store import Item


class Vocabulary:
    def __init__(self, taxonomy: Taxonomy, passages: Sequence[Item]) -> None:
        noted = [item for item in passages if item.result.get("terms")]
        self.glossary = Glossary((i.payload["id"], i.payload["text"], i.result["terms"]) for i in noted)
        self._known = KnownNames(taxonomy)
        self._language = primary_language(taxonomy.language)
        self._recognised = {
            self.key(name, item.payload["id"]): id
            for item in passages
            for name, id in item.result.get("recognised", {}).items()
        }

    def key(self, name: str, document: str) -> str:
        return term_key(self.glossary.spelled_out(name, document), self.language(document))

    def language(self, document: str) -> str:
        return self.glossary.languages.get(document, self._language)

    def concept(self, name: str, document: str, context: str = "") -> str | None:
        """By its name, or as a believed model has recognised it."""
        long = self.glossary.spelled_out(name, document)
        named = self._known.concept(long, self.language(document), context)
        return named or self._recognised.get(self.key(name, document))

    def heads(self, name: str, document: str) -> Iterator[str]:
        return heads_of(self.glossary.spelled_out(name, document), self.language(document))

    def link(self, triple: Triple) -> None:
        """Give its ends their ids. A description, as "a short, thick root", gives way to its concept."""
        document, quote = triple.document, triple.quote
        triple.subject_id, triple.object_id = (self.concept(n, document, quote) for n in triple.edge[::2])
        if triple.object_id or (triple.source, triple.score) != ("pattern", DESCRIBED):
            return
        term = self.glossary.terms.get(self.key(triple.object, document))
        for head in () if term and len(term.documents) > 1 else self.heads(triple.object, document):
            if (id := self.concept(head, document, quote)) and id != triple.subject_id:
                triple.object, triple.object_id = head, id
                return

    def concept_of(self, term: Term) -> str | None:
        quote, document = term.quotes[0]
        return self.concept(term.name, document, quote)

    def listed(self) -> list[dict[str, Any]]:
        return [
            {
                "name": term.name,
                "variants": [
                    spelling for spelling, _ in term.spellings.most_common() if spelling != term.name
                ],
                "documents": len(term.documents),
                "score": term.chance,
                "concept_id": self.concept_of(term),
            }
            for term in self.glossary.characteristic().values()
        ]
