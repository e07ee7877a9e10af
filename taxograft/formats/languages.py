"""Choose the language in which a multilingual file is read."""

from collections import Counter

from taxograft.formats.bad_file import BadFileError


def same_language(tag: str, other: str) -> bool:
    return tag.lower().partition("-")[0] == other.lower().partition("-")[0]


def other_language(tag: str, language: str | None) -> str:
    """Empty where the tag is that of the language being read, which is English if nothing says."""
    return "" if not tag or same_language(tag, language or "en") else tag


def choose_language(labels: Counter[str], wanted: str | None) -> str | None:
    """One of the file's tags, given how many labels carry each; "" counts the untagged."""
    tags = sorted(labels, key=lambda tag: (-labels[tag], not same_language(tag, "en"), bool(tag)))
    if wanted is None:
        return tags[0] or None if tags else None
    for tag in sorted(tags, key=lambda tag: tag.lower() != wanted.lower()):
        if same_language(tag, wanted):
            return tag
    if tags and "" not in tags:
        raise BadFileError(f'it has no labels in "{wanted}". Give --language one of: {", ".join(tags)}.')
    return None
