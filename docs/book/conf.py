"""Sphinx's settings for the book. `tools/book.py` gathers the pages and runs Sphinx on them."""

import re
from pathlib import Path

from docutils import nodes

project = html_title = "SLEM, step by step"
author = "The slem authors"
language = "en_GB"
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
napoleon_use_ivar = True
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
html_context = {"default_mode": "light"}  # the figures are drawn for a white page
html_copy_source = False
if Path("static/mathjax/tex-svg-full.js").exists():
    mathjax_path = "mathjax/tex-svg-full.js"


def leave_formulas_as_written(app, doctree):
    r"""Stop Sphinx from wrapping formulas of several lines in `split`, which forbids `\tag`."""
    for formula in doctree.findall(nodes.math_block):
        formula.children = [nodes.Text(rf"\[{formula.astext()}\]")]
        formula["no-wrap"] = formula["nowrap"] = True


def escape_fitted_names(app, what, name, value, options, lines):
    """Keep a shape such as `(n_iter_,)` from being read as a reStructuredText link."""
    for number, line in enumerate(lines):
        if ">>>" not in line:
            lines[number] = re.sub(r"(?<=\w)_(?=,\))", r"\\_", line)


def setup(app):
    app.connect("autodoc-process-docstring", escape_fitted_names, priority=600)  # after napoleon
    app.connect("doctree-read", leave_formulas_as_written)
