"""Small documents of each format, and a taxonomy for them."""

import io

from tests.scripted import ScriptedChat

INSTRUMENTS = """\
instrument
instrument > string instrument
instrument > string instrument > violin
instrument > string instrument > guitar
instrument > string instrument > guitar > bass guitar
instrument > wind instrument
instrument > wind instrument > flute
instrument > wind instrument > oboe
"""


def answering(reply):
    return ScriptedChat(answer=lambda _: reply)


def edges(result):
    return {triple.edge for triple in result.triples}


def pdf(line):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def names(**entries):
        return DictionaryObject(
            {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
        )

    writer = PdfWriter()
    page = writer.add_blank_page(600, 200)
    font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
    page[NameObject("/Resources")] = names(Font=names(F1=font))
    content = DecodedStreamObject()
    content.set_data(f"BT /F1 10 Tf 20 100 Td ({line}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(data := io.BytesIO())
    return data.getvalue()


def docx(paragraph, items):
    import docx

    document = docx.Document()
    document.add_heading("Notes")
    document.add_paragraph(paragraph)
    for item in items:
        document.add_paragraph(item, style="List Bullet")
    document.save(data := io.BytesIO())
    return data.getvalue()
