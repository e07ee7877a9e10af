"""Cut a document into passages that are read one at a time."""

import re

PASSAGE_CHARACTERS = 2400
_FENCE = re.compile(r"^[ \t]*(```|~~~)", re.MULTILINE)
_BREAKS = [r"\n(?=#{1,6} )", r"(?<!:)\n\n(?![-*+] )", r"(?<=[.!?])\s+", r"\n", r"(?<=[。！？])", " ", ""]


def passages_of(text: str) -> list[str]:
    if len(text) <= PASSAGE_CHARACTERS:
        return [text]
    from langchain_text_splitters.character import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        _BREAKS, is_separator_regex=True, chunk_size=PASSAGE_CHARACTERS, chunk_overlap=0
    )
    passages, fence = [], ""
    for passage in splitter.split_text(text):
        # A passage that begins inside a block of code must say so.
        passages.append(f"{fence}\n{passage}" if fence else passage)
        for mark in _FENCE.findall(passage):
            fence = "" if mark == fence else fence or mark
    return passages
