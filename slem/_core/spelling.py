"""Tell which texts are gaps, and which are one word or one column's name spelt in several ways."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

_SPREADSHEET_ERROR = re.compile(r"#N/[AD]|#NV|#[¡¿]?[\w/]+[!?]")  # such as #REF!, in any language
_BLANKS = {"?", "NaN", "nan", "<NA>", "NaT", r"\N"}  # the last is a database's NULL
_NO_NUMBER = {"na", "n/a", "n.a.", "nan", "null", "none", "."}
GENOTYPE = re.compile(r"(?:([a-z])\1+)+", re.IGNORECASE)
_AS_TYPED = str.maketrans("‘’“”–—−", "''\"\"---", "\u200b")  # undoes an editor's typography
_LONGEST_SYMBOL = 4  # letters


def is_no_answer(text: str | bytes) -> bool:
    """Recognise blank text, which is how SPSS and Stata store a gap, and a spreadsheet's errors."""
    text = text.strip()
    return not text or (text.isupper() and bool(_SPREADSHEET_ERROR.fullmatch(str(text))))


def is_blank(cell: str) -> bool:
    """Say whether a file's cell is a gap in any column."""
    return cell in _BLANKS or is_no_answer(cell)


def means_no_number(cell: str) -> bool:
    """Say whether a cell is a gap among numbers or dates. Among words, NA may be Namibia."""
    return cell.lower() in _NO_NUMBER or is_blank(cell)


def fold(text: str) -> str:
    """Return one spelling for all cases and widths. Turkish has two i's, which become one."""
    dotless = "\N{LATIN SMALL LETTER DOTLESS I}"
    return re.sub(f"i\u0307|{dotless}", "i", unicodedata.normalize("NFKC", text).casefold())


def is_code(text: str) -> bool:
    """Say whether case may carry the meaning, as in a genotype (Aa), unit (mM) or key (x7Fk)."""
    is_usual = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    is_key = len(text) <= _LONGEST_SYMBOL or (text.isalnum() and not text.isalpha())
    is_letter = len(text) == 1 and text.isascii() and text.isalpha()
    return is_letter or bool(GENOTYPE.fullmatch(text)) or (is_key and not is_usual)


def trim(text: str) -> str:
    """Remove typography, spare spaces, and a closing full stop or the .0 of a whole number."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_AS_TYPED).split())
    return re.sub(r"^(-?\d+)\.0+$|(?<=\w)\.$", r"\1", text)


def look_alikes(texts: Iterable[str]) -> list[list[str]]:
    """Return each set of texts that differ only in what `trim` removes, or in a word's case."""
    trimmed = {text: trim(text) for text in texts}
    codes = {fold(text) for text in trimmed.values() if is_code(text)}
    alike = defaultdict(list)
    for text, key in trimmed.items():
        alike[key if fold(key) in codes else fold(key)].append(text)
    return [spellings for spellings in alike.values() if len(spellings) > 1]


def simplify(name: str) -> str:
    """Remove what does not count as a difference between two names of columns."""
    return re.sub(r"[\s_\u200b]", "", fold(name))


def find_columns(names: Sequence[str], columns: Sequence[str], asker: str) -> list[str]:
    """Return the column that each name means. An exact match wins over a loose one."""
    exact, loose = set(columns), defaultdict(list)
    for column in columns:
        loose[simplify(column)].append(column)
    matches = [[name] if name in exact else loose[simplify(name)] for name in names]
    if absent := [name for name, found in zip(names, matches, strict=True) if not found]:
        which = "is not a column" if len(absent) == 1 else "are not columns"
        raise ValueError(
            f"{asker} names {listing(absent)}, which {which}. The columns are {listing(columns)}."
        )
    for name, found in zip(names, matches, strict=True):
        if len(found) > 1:
            raise ValueError(f"{asker} names {name!r}, which could mean any of {listing(found)}.")
    if twice := repeated(found[0] for found in matches):
        raise ValueError(f"{asker} names {listing(twice)} more than once.")
    return [found[0] for found in matches]


def repeated(names: Iterable[str]) -> list[str]:
    """Return the names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def listing(items: Iterable[object], limit: int = 60) -> str:
    """Join items for a message, keeping both ends of a long list and the start of a long item."""
    shown = [text if len(text) <= 100 else text[:80] + "..." for text in map(repr, items)]
    if len(shown) > limit:
        half = limit // 2
        shown[half:-half] = [f"... {len(shown) - 2 * half} more ..."]
    return ", ".join(shown)
