"""Show a student's Markdown and HTML as JupyterLab did, without anything that runs or fetches."""

import base64
import re
from collections.abc import Mapping
from contextlib import suppress
from html import escape
from pathlib import PurePosixPath
from unicodedata import normalize
from urllib.parse import unquote

import mistune
import nh3
from bs4 import BeautifulSoup

from tools.grading.formulas import take_formulas

MATHML = "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub"
MATHML += " msubsup msup mtable mtd mtext mtr munder munderover"
MATH_ATTRIBUTES = "accent columnalign display displaystyle fence form linethickness lspace"
MATH_ATTRIBUTES += " mathcolor mathvariant maxsize minsize movablelimits notation rspace"
MATH_ATTRIBUTES += " scriptlevel stretchy width"
STYLES = "background background-color border border-bottom border-top color font-style"
STYLES += " font-weight text-align text-decoration"
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|^[^\n]*\r(?!\n)", re.MULTILINE)


def _safe_value(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    if attribute == "src":
        return value if value.startswith("data:image/") else None
    return None if attribute == "style" and re.search(r"(?i)url|image|\\", value) else value


CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"font", "tfoot", *MATHML.split()},
    attributes={
        **{tag: set(MATH_ATTRIBUTES.split()) for tag in MATHML.split()},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        "*": {"style"},
        "a": {"href"},
        "font": {"color"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
    },
    attribute_filter=_safe_value,
    filter_style_properties=set(STYLES.split()),
    url_schemes={"http", "https", "data"},
)

# Every address passes here: `clean` judges them, once the pasted pictures are in.
_markdown = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True),
    plugins=["table", "strikethrough", "url"],
)


def _inline_styles(soup: BeautifulSoup) -> None:
    """Move style sheets, such as a pandas table's, onto the elements, so that they stay there."""
    for sheet in soup("style"):
        for rule in sheet.get_text().split("}"):
            selector, _, style = rule.partition("{")
            with suppress(Exception):  # a rule that is not plain CSS is dropped
                for element in soup.select(selector):
                    element["style"] = f"{element.get('style', '')};{style}"


def _plain(name: str) -> str:
    """Spell a file's name one way, whatever a platform or a file system made of it."""
    return re.sub("[+_]", " ", normalize("NFC", name).casefold())


def clean(html: str, pictures: Mapping[str, str]) -> str:
    """Keep the harmless part of some HTML, with the `pictures` that it names put in."""
    soup = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    _inline_styles(soup)
    named = {_plain(name): picture for name, picture in pictures.items()}
    for image in soup("img"):
        address = str(image.get("src", ""))
        name = PurePosixPath(unquote(address).removeprefix("attachment:")).name
        if picture := pictures.get(name) or named.get(_plain(name)):
            image["src"] = picture
        elif not address.startswith("data:image/"):
            image.replace_with(f"[The picture {address} was not handed in with this.]")
    return f'<div class="work">{CLEANER.clean(str(soup))}</div>'


def markdown(text: str, pictures: Mapping[str, str]) -> str:
    """Render Markdown with its formulas and pictures."""
    plain, formulas = take_formulas(text.replace("\r\n", "\n"))
    # JupyterLab names a pasted file as it is, though a space ends an address in Markdown.
    plain = re.sub(r"\]\((attachment:[^)\n\"]+\.\w+)\)", r"](<\1>)", plain)
    try:
        html = str(_markdown(plain))
        return clean(re.sub("\ue000\\d+\ue001", lambda m: formulas.get(m[0], ""), html), pictures)
    except RecursionError:
        return f"<pre>{escape(text)}</pre>"


def output(kind: str, data: str) -> str:
    """Render one output of a cell, given its media type."""
    if kind == "text/plain":
        return f"<pre>{escape(TERMINAL_CODES.sub('', data))}</pre>" if data.strip() else ""
    if kind == "text/html":
        return clean(data, {})
    if kind.startswith("text/"):
        return markdown(data, {})
    encoded = base64.b64encode(data.encode()).decode() if kind == "image/svg+xml" else data
    return f'<img alt="A figure that the cell drew" src="data:{kind};base64,{escape(encoded)}">'
