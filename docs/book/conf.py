"""Sphinx's settings for the book. `tools/book` gathers the pages and runs Sphinx on them."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.search.en import SearchEnglish

project = html_title = "SLEM, step by step"
author = "The slem authors"
language = "en"  # with "en_GB", the search page asks for a stemmer that does not exist
smartquotes = False  # they would curl the quotes of default values
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

# The chapters are shown with their stored outputs, which the tests keep fresh.
nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

default_role = "literal"  # docstrings put names between single backticks
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"  # "SLEMClassifier.predict" is wider than the sidebar
# Napoleon's own style for attributes loses a trailing underscore, and garbles "a_, b_".
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = napoleon_use_rtype = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "navbar_persistent": [],  # the sidebar has the search box
    "use_download_button": False,
    "footer_content_items": [],
}
html_static_path = ["static"]
html_css_files = ["book.css"]
html_js_files = ["drawers.js", "search.js"]
html_context = {"default_mode": "auto"}  # light or dark, as the device is set
html_copy_source = False
# A centred formula is padded by its number's width on both sides, which a phone cannot spare.
mathjax3_config = {"svg": {"displayAlign": "left"}}
if Path("static/mathjax/tex-svg-full.js").exists():
    mathjax_path = "mathjax/tex-svg-full.js"


class WholeWords(SearchEnglish):
    """Index "t-test" and "p-value" as one word each. A lone letter would match everywhere."""

    def split(self, text):
        return re.findall(r"(?:[^\W\d_]-)?\w+", text)


def leave_formulas_as_written(app, doctree):
    r"""Stop Sphinx from wrapping formulas of several lines in `split`, which forbids `\tag`."""
    for formula in doctree.findall(nodes.math_block):
        formula.children = [nodes.Text(rf"\[{formula.astext()}\]")]
        formula["no-wrap"] = formula["nowrap"] = True


def keep_formulas_out_of_search(app, doctree):
    """Keep LaTeX's commands out of the search index."""
    for formula in doctree.findall(lambda node: isinstance(node, nodes.math | nodes.math_block)):
        formula["classes"].append("no-search")


def keep_punctuation_with_formulas(app, doctree):
    """A typeset formula is a picture, so a line could otherwise begin with the comma after it."""
    for formula in list(doctree.findall(nodes.math)):
        line, at = formula.parent, formula.parent.index(formula)
        after = line[at + 1] if at + 1 < len(line) else None
        if isinstance(after, nodes.Text) and (marks := re.match(r"[.,:;?)]+|'s", after)):
            kept = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["unbroken"])
            line[at : at + 2] = [kept, nodes.Text(after[marks.end() :])]


def link_pictures_to_full_size(app, doctree):
    """Give the manual's pictures a width. Sphinx links such a picture to its file."""
    for picture in doctree.findall(nodes.image):
        picture["width"] = "100%"


def set_dashes(app, doctree):
    """Sphinx writes "--" after a parameter, and counts on smart quotes to make it a dash."""
    for field in doctree.findall(nodes.field_body):
        for text in list(field.findall(nodes.Text)):
            if not isinstance(text.parent, nodes.literal | nodes.FixedTextElement):
                text.parent.replace(text, nodes.Text(re.sub(r" --(?!\S)", " –", text)))


def setup(app):
    app.add_search_language(WholeWords)
    app.connect("doctree-read", set_dashes)
    app.connect("doctree-read", leave_formulas_as_written)
    app.connect("doctree-read", keep_formulas_out_of_search)
    app.connect("doctree-read", keep_punctuation_with_formulas)
    app.connect("doctree-read", link_pictures_to_full_size)
