"""Tell which texts are no label at all, and which are one label spelt in several ways."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

SPREADSHEET_ERRORS = frozenset(
    ["#CALC!", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"]
)


def is_no_answer(text: str | bytes) -> bool:
    """Recognise blank text, which is how SPSS and Stata store a gap, and a spreadsheet's errors."""
    return not text.strip() or text.strip() in SPREADSHEET_ERRORS


def look_alikes(texts: Iterable[str]) -> list[list[str]]:
    """Return each set of distinct texts that differ only in outer spaces, or in a word's case.

    Case is part of a code such as the genotypes AA, Aa and aa, so those are not alike.
    """
    by_letters = defaultdict(lambda: defaultdict(list))  # type: ignore[var-annotated]
    for text in texts:
        trimmed = unicodedata.normalize("NFC", text.strip())
        by_letters[trimmed.casefold()][trimmed].append(text)
    alike = []
    for by_case in by_letters.values():
        if all(map(_is_cased_like_a_word, by_case)):
            alike.append([text for spellings in by_case.values() for text in spellings])
        else:
            alike.extend(by_case.values())
    return [spellings for spellings in alike if len(spellings) > 1]


def _is_cased_like_a_word(text: str) -> bool:
    """Accept no, No and NO, and refuse aa, which repeats one letter, and AaBb."""
    letters = {letter for letter in text.casefold() if letter.isalpha()}
    usual = all(word in (word.lower(), word.upper(), word.title()) for word in text.split())
    return len(letters) > 1 and usual
