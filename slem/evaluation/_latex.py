"""A table that typesets itself, whatever the names in it."""

import html
import re
import unicodedata
from numbers import Number
from pathlib import Path
from typing import Any

import pandas as pd

MEAN_RANK = "mean rank"
MARKS = {"win": " •", "loss": " ◦"}

_MATHS_SIGNS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ±≤≥≠≈∞•◦"
_MATHS_COMMANDS = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "pm leq geq neq approx infty bullet circ"
)
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*"}  # at the start of a row, these would be options
    | {s: f"$\\{name}$" for s, name in zip(_MATHS_SIGNS, _MATHS_COMMANDS.split(), strict=True)}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\N{MINUS SIGN}": "$-$",
    }
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[!?`])(?=`)|(?<=')(?=')")  # TeX would join these


class Best(str):
    """The text of a cell that is the best in its row."""


def _escape(name: object) -> str:
    text = unicodedata.normalize("NFC", str(name))
    text = _CONTROL.sub(" ", text).translate(_ESCAPES)
    return re.sub(r"^-(?=\d)", "$-$", _LIGATURE.sub("{}", text))


def _typeset(cell: object) -> object:
    if isinstance(cell, Number):
        return cell  # for pandas to format
    text = _escape(cell)
    for mark in map(_escape, MARKS.values()):
        if text.endswith(mark):  # it takes no width, so that the digits stay in line
            text = text.removesuffix(mark) + rf"\rlap{{\,{mark.strip()}}}"
    return rf"\textbf{{{text}}}" if isinstance(cell, Best) else text


def _escape_axis(axis: pd.Index) -> pd.Index:
    levels = [axis.get_level_values(level).map(_escape) for level in range(axis.nlevels)]
    names = [None if name is None else _escape(name) for name in axis.names]
    escaped = pd.MultiIndex.from_arrays(levels, names=names)
    return escaped if axis.nlevels > 1 else escaped.get_level_values(0)


class PaperTable(pd.DataFrame):
    """A DataFrame whose `to_latex` escapes all text and sets the best cells in bold.

    Any `attrs["note"]` is shown beneath it.
    """

    @property
    def _constructor(self) -> type["PaperTable"]:
        return PaperTable

    def __repr__(self) -> str:
        note = self.attrs.get("note")
        return super().__repr__() + (f"\n{note}" if note else "")

    def _repr_html_(self) -> str | None:
        page, note = super()._repr_html_(), self.attrs.get("note")
        return f"{page}<p>{html.escape(note)}</p>" if page and note else page

    def to_latex(self, buf: Any = None, **options: Any) -> str | None:
        """Return or write a booktabs table. The options are those of `DataFrame.to_latex`."""
        text = self._latex(**options)
        if buf is None:
            return text
        if hasattr(buf, "write"):
            buf.write(text)
        else:
            Path(buf).expanduser().write_text(text, encoding="utf-8")
        return None

    def _latex(self, columns: Any = None, formatters: Any = None, **options: Any) -> str:
        table = pd.DataFrame(self if columns is None else self[list(columns)]).map(_typeset)
        table.index, table.columns = _escape_axis(table.index), _escape_axis(table.columns)
        if isinstance(formatters, dict):
            formatters = {_escape(name): function for name, function in formatters.items()}
        n_labels = table.index.nlevels if options.get("index", True) else 0
        alignment = "l" * n_labels + "c" * table.shape[1]
        # Cells that span rows would need another package.
        options = {"column_format": alignment, "multirow": False, **options, "escape": False}
        text = str(table.to_latex(formatters=formatters, **options))
        text = text.replace(f"\\\\\n{MEAN_RANK} &", f"\\\\\n\\midrule\n{MEAN_RANK} &")
        if note := self.attrs.get("note"):
            foot = rf"\multicolumn{{{len(alignment)}}}{{l}}{{\footnotesize {_escape(note)}}} \\"
            text = text.replace("\\bottomrule\n", f"\\bottomrule\n{foot}\n")
        return text
