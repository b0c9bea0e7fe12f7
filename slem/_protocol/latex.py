"""A table of text that typesets itself."""

from pathlib import Path
from typing import Any

import pandas as pd

MEAN_RANK = "mean rank"

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*"}  # at the start of a row, these would be options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "\n": " ",
    }
)


class Best(str):
    """The text of a cell that is the best in its row."""


def _typeset(cell: object) -> str:
    text = str(cell).translate(_ESCAPES)
    if text.startswith("-") and text[1:2].isdigit():
        text = "$-$" + text[1:]
    return rf"\textbf{{{text}}}" if isinstance(cell, Best) else text


class PaperTable(pd.DataFrame):
    """A DataFrame of text whose `to_latex` escapes every name and sets the best cells in bold."""

    @property
    def _constructor(self) -> type["PaperTable"]:
        return PaperTable

    def to_latex(self, buf: Any = None, **options: Any) -> str | None:
        """Return or write a booktabs table. The options are those of `DataFrame.to_latex`."""
        table = pd.DataFrame(self).map(_typeset).rename(index=_typeset, columns=_typeset)
        if options.get("columns") is not None:
            options["columns"] = [_typeset(name) for name in options["columns"]]
        n_columns = len(options.get("columns") or table.columns)
        options = {"column_format": "l" + "c" * n_columns, **options, "escape": False}
        text = table.rename_axis(index=None, columns=None).to_latex(**options)
        text = text.replace(f"\\\\\n{MEAN_RANK} &", f"\\\\\n\\midrule\n{MEAN_RANK} &")
        if buf is None:
            return str(text)
        if hasattr(buf, "write"):
            buf.write(text)
        else:
            Path(buf).expanduser().write_text(text, encoding="utf-8")
        return None
