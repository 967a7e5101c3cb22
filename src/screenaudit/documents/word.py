"""A resume as a Word document."""

import datetime
import functools
import io
import zipfile
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from screenaudit.documents import layout
from screenaudit.documents.layout import Line

SAVED = datetime.datetime(2026, 1, 5, 9)
STYLES = {"name": "Title", "heading": "Heading 1"}


def write_docx(lines: list[Line], photo: bytes | None) -> bytes:
    document = docx.Document(io.BytesIO(_template()))
    depth = float(layout.MARGIN)
    for line in lines:
        paragraph = document.add_paragraph(line.text, STYLES.get(line.style))
        spacing = paragraph.paragraph_format
        spacing.line_spacing = Pt(line.height)
        if line.style == "bullet":
            spacing.left_indent = Pt(layout.BULLET_INDENT)
            spacing.first_line_indent = Pt(-layout.BULLET_INDENT)
        if depth < layout.PHOTO_TOP + layout.PHOTO_SIDE:
            spacing.right_indent = Pt(layout.PHOTO_CLEARANCE)
        depth += line.height
    if photo is not None:
        run = document.paragraphs[0].add_run()
        run.add_picture(io.BytesIO(photo), width=Pt(layout.PHOTO_SIDE))
        _float_in_corner(run.element.xpath(".//wp:inline")[0])
    return _saved(document)


@functools.cache
def _template() -> bytes:
    """python-docx's own template, less the library's name and a megabyte of unused styles."""
    document = docx.Document()
    for owner in (document.part, document.part.package):
        for key, relation in list(owner.rels.items()):
            if relation.reltype.endswith(("/stylesWithEffects", "/thumbnail")):
                del owner.rels[key]
    document.styles.element.clear()
    looks: dict[str, layout.Style] = {"Normal": "body", "Title": "name", "Heading 1": "heading"}
    for name, look in looks.items():
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, True)
        style.element.default = look == "body"
        style.font.name, style.font.size = "Calibri", Pt(layout.SIZES[look])
        style.font.bold = look != "body"
        style.font.color.rgb = RGBColor.from_string(layout.INK if look == "body" else layout.ACCENT)
        style.paragraph_format.keep_with_next = look == "heading"
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(layout.MARGIN)
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = SAVED
    return _saved(document)


def _float_in_corner(inline: Any) -> None:
    # A table would do, but many resume parsers skip tables, and would lose the name beside it.
    anchor = parse_xml(
        f'<wp:anchor {nsdecls("wp")} simplePos="0" relativeHeight="1" behindDoc="0" locked="0"'
        ' layoutInCell="1" allowOverlap="1"><wp:simplePos x="0" y="0"/>'
        '<wp:positionH relativeFrom="margin"><wp:align>right</wp:align></wp:positionH>'
        '<wp:positionV relativeFrom="page">'
        f"<wp:posOffset>{Pt(layout.PHOTO_TOP)}</wp:posOffset></wp:positionV></wp:anchor>"
    )
    extent, *rest = inline
    anchor.extend([extent, OxmlElement("wp:wrapNone"), *rest])
    inline.getparent().replace(inline, anchor)


def _saved(document: Any) -> bytes:
    """The archive again, with a fixed time on each entry."""
    stamped, fixed = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(fixed, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return fixed.getvalue()
