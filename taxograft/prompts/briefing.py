"""What a strong model is told of the taxonomy and of its owner's wishes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from taxograft.models.protocol import guess_tokens
from taxograft.prompts.context import first_sentence
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import language_name

MORE_BELOW = " …"
# Every concept costs two prompts, so beyond this only the top of the tree is worth its price.
_WHOLE_TREE_TOKENS = 5000
_TOP_TOKENS = 500
_BRANCH_TOKENS = 1500
_MOST_DEFINITIONS = 12


@dataclass(frozen=True)
class Outline:
    text: str
    cut: frozenset[str]
    """The concepts that are shown without all of their children."""
    whole: bool


def outline(taxonomy: Taxonomy, tops: Sequence[str], tokens: int) -> Outline:
    """Level by level from the tops, as far as the tokens go."""
    shown: set[str] = set()
    queue = [(id, 0) for id in tops]
    for id, depth in queue:
        tokens -= guess_tokens(taxonomy.label(id)) + 1 + depth // 2
        if tokens < 0:
            break
        if id not in shown:
            shown.add(id)
            queue += ((child, depth + 1) for child in taxonomy.children(id))
    cut = frozenset(id for id in shown if not shown.issuperset(taxonomy.children(id)))
    lines, opened, stack = [], set(), [(id, 0) for id in reversed(tops) if id in shown]
    while stack:
        id, depth = stack.pop()
        lines.append(f"{'  ' * depth}{taxonomy.label(id)}{MORE_BELOW * (id in cut)}")
        # A concept with several parents stands under each, and is opened under the first.
        if id not in opened:
            opened.add(id)
            stack += ((child, depth + 1) for child in reversed(taxonomy.children(id)) if child in shown)
    return Outline("\n".join(lines), cut, tokens >= 0)


def whole_or_top(taxonomy: Taxonomy, tops: Sequence[str], tokens: int, top_tokens: int) -> Outline:
    """A tree that cannot be shown whole is not worth showing in depth."""
    shown = outline(taxonomy, tops, tokens)
    return shown if shown.whole else outline(taxonomy, tops, top_tokens)


def described(taxonomy: Taxonomy, id: str, name: str) -> str:
    definition = first_sentence(taxonomy[id].definition)
    return f"{name} ({definition})" if definition else name


@dataclass(frozen=True)
class Briefing:
    seed: Taxonomy
    window: int
    guidance: str = ""
    precedents: Sequence[str] = ()
    """What the owner decided in earlier reviews."""

    @cached_property
    def overview(self) -> str:
        """The same in every prompt of a run, so that a server reads it once."""
        title = (
            "The whole taxonomy"
            if self._tree.whole
            else f"The top of a taxonomy of {len(self.seed):,} concepts"
        )
        return f"{title}:\n{self._tree.text}{self.wishes}"

    @property
    def shows_all(self) -> bool:
        return self._tree.whole

    @property
    def wishes(self) -> str:
        parts = {
            "The taxonomy's language, in which names must be: ": language_name(self.seed.language),
            "The owner's house rules: ": self.guidance,
            "What the owner decided on earlier suggestions:\n": "\n".join(self.precedents),
        }
        return "".join(f"\n\n{title}{text}" for title, text in parts.items() if text)

    def family(self, taxonomy: Taxonomy, id: str) -> str:
        """A concept and its children today, after its branch where the overview lacks that."""
        text, children = "", taxonomy.children(id)
        if not self._tree.whole:
            around = outline(
                taxonomy, [taxonomy.main_parent(id) or id], min(_BRANCH_TOKENS, self.window // 8)
            )
            text = f"This part of it:\n{around.text}\n\n"
        text += f"Path: {taxonomy.path_text(id)}\nConcept: {taxonomy.label(id)}\n"
        if definition := first_sentence(taxonomy[id].definition):
            text += f"Meaning: {definition}\n"
        lines, tokens = [], min(_WHOLE_TREE_TOKENS, self.window // 8)
        for number, child in enumerate(children):
            label = taxonomy.label(child)
            lines.append(described(taxonomy, child, label) if number < _MOST_DEFINITIONS else label)
            if (tokens := tokens - guess_tokens(lines[-1])) < 0:
                lines[-1] = f"and {len(children) - number:,} more"
                break
        return f"{text}Its children now: {'; '.join(lines) or 'none'}"

    @cached_property
    def _tree(self) -> Outline:
        tokens = min(_WHOLE_TREE_TOKENS, self.window // 5), min(_TOP_TOKENS, self.window // 16)
        return whole_or_top(self.seed, self.seed.roots(), *tokens)
