"""What a model is shown of the taxonomy, fitted to its window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from zlib import crc32

from taxograft.settings import ContextName
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.language import language_name

_LONGEST_DEFINITION = 200
_MOST_CHILDREN = 300
_MOST_OUTLINE_LINES = 2000


@dataclass(frozen=True)
class Context:
    path: Sequence[str]
    """Labels from the root to the concept itself."""
    children: Sequence[str]
    siblings: Sequence[str] = ()
    """The concept's own siblings, itself among them."""
    example: Sequence[str] = ()
    """For a leaf: a sibling and then that sibling's children, which show how fine the level below is."""
    definition: str = ""
    language: str = ""
    """Its name; empty for English."""
    outline: Sequence[str] = ()
    """Indented lines of the wider taxonomy; empty in the local context."""
    id: str = ""

    @property
    def label(self) -> str:
        return self.path[-1]


def context_of(taxonomy: Taxonomy, id: str, name: ContextName = "local") -> Context:
    parent = taxonomy.main_parent(id)
    tops = {"local": [], "subtree": [id], "full": taxonomy.roots() if name == "full" else []}[name]
    siblings = [] if parent is None else taxonomy.children(parent)[:_MOST_CHILDREN]
    models = (other for other in siblings if len(taxonomy.children(other)) > 1)
    model = None if taxonomy.children(id) else next(models, None)
    return Context(
        path=taxonomy.path_labels(id),
        children=taxonomy.labels(taxonomy.children(id)[:_MOST_CHILDREN]),
        siblings=taxonomy.labels(siblings),
        example=[] if model is None else taxonomy.labels([model, *taxonomy.children(model)[:_MOST_CHILDREN]]),
        definition=first_sentence(taxonomy[id].definition),
        language=language_name(taxonomy.language),
        outline=_outline(taxonomy, tops),
        id=id,
    )


def fitted(context: Context, fits: Callable[[Context], bool]) -> Context:
    """Give up the least useful part first: the outline's deepest lines, children, the path's top."""
    while not fits(context):
        if context.outline:
            context = replace(context, outline=_shallower(context.outline))
        elif len(context.children) > 3:
            context = replace(context, children=shuffled(context.children)[: len(context.children) * 3 // 4])
        elif len(context.path) > 1:
            context = replace(context, path=context.path[len(context.path) // 2 :])
        else:
            return Context(context.path, children=(), language=context.language, id=context.id)
    return context


def shuffled(labels: Sequence[str]) -> list[str]:
    """A fixed order without a pattern: after a sorted list, a model offers only later letters."""
    return sorted(labels, key=lambda label: crc32(label.encode()))


def first_sentence(text: str) -> str:
    sentence = " ".join(text.split()).partition(". ")[0].rstrip(".")
    return (
        sentence
        if len(sentence) <= _LONGEST_DEFINITION
        else sentence[:_LONGEST_DEFINITION].rpartition(" ")[0]
    )


def _outline(taxonomy: Taxonomy, tops: Sequence[str]) -> list[str]:
    """Whole levels from the top, as many as a prompt could ever hold."""
    level, shown = list(tops[:_MOST_OUTLINE_LINES]), set(tops[:_MOST_OUTLINE_LINES])
    while level:
        below = (child for id in level for child in taxonomy.children(id) if child not in shown)
        level = list(islice(below, _MOST_OUTLINE_LINES - len(shown)))
        shown.update(level)
    lines = []
    stack = [(id, 0) for id in reversed(tops[:_MOST_OUTLINE_LINES])]
    while stack:
        id, depth = stack.pop()
        if id in shown:
            shown.remove(id)
            lines.append(f"{'  ' * depth}- {taxonomy.label(id)}")
            stack.extend((child, depth + 1) for child in reversed(taxonomy.children(id)))
    return lines


def _shallower(outline: Sequence[str]) -> list[str]:
    by_depth = sorted(range(len(outline)), key=lambda i: outline[i].index("-"))
    return [outline[i] for i in sorted(by_depth[: len(outline) * 3 // 4])]
