"""Turn free text into TF-IDF weights of its words, pairs of words and fragments of words."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from slem._core.numerals import Notation, notation_of
from slem._core.spelling import fold
from slem._preprocessing.encoder import MISSING, Encoder

MOST_TERMS = 40_000  # of words and pairs, and as many fragments; bounds a model's memory
_FRAGMENT = 4  # characters; adding those of 3 and 5 trebles the work, and gains nothing
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, and are split by letter.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{_UNSPACED}]|[^\s,;|{_UNSPACED}]+")


@cache
def _word_pattern() -> re.Pattern[str]:
    r"""Match a word with its marks, which \w leaves out, and with a closing sign, as in C++."""
    marks = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
    word = rf"[^\W{_UNSPACED}](?:[^\W{_UNSPACED}]|[{marks}])*(?:\+\+|[+#](?!\w))?"
    return re.compile(rf"[{_UNSPACED}][{marks}]*|{word}")


def count_words(cell: str) -> int:
    """Count the words or tags of a text. An address or a code such as 4f2a-77b1 is one word."""
    return len(_PIECE.findall(cell))


def _split(column: pd.Series) -> list[list[str]]:
    """List the words of each cell. A gap has none."""
    if column.dtype.kind == "f":  # a reader took a few texts, such as "911 operator", for numbers
        unit = (notation_of(column) or Notation()).unit
        column = column.map(lambda number: f"{number:.15g} {unit}", na_action="ignore")
    cells = zip(column, column.isna(), strict=True)
    return [[] if gap else _word_pattern().findall(fold(str(cell))) for cell, gap in cells]


def _words_and_pairs(words: list[str]) -> list[str]:
    """The first word is also paired with ^ and the last with $, since their places tell much."""
    return [*words, *map(" ".join, pairwise(["^", *words, "$"]))] if words else []


def _fragments(words: list[str]) -> list[str]:
    """Cut "<gas>" into "<gas" and "gas>". Another spelling of a word shares most of them."""
    return [
        f"<{word}>"[start : start + _FRAGMENT]
        for word in words
        for start in range(max(1, len(word) + 3 - _FRAGMENT))
    ]


def _checksum(term: str) -> str:
    return f"#{zlib.crc32(term.encode(errors='replace')):08x}"


@dataclass
class Vocabulary:
    """Terms with their inverse document frequencies.

    A term that only one training row has may be a name or a number, so only its checksum is kept.
    """

    columns: dict[str, int]  # by term, or by checksum
    idf: NDArray[np.float64]

    @classmethod
    def learn(cls, texts: Iterable[list[str]], n_texts: int) -> Self:
        """Keep the terms that most texts have."""
        counts = Counter(term for terms in texts for term in dict.fromkeys(terms))
        kept = {t if n > 1 else _checksum(t): n for t, n in counts.most_common(MOST_TERMS)}
        idf = 1 + np.log((1 + n_texts) / (1 + np.array(list(kept.values()))))
        return cls({term: column for column, term in enumerate(kept)}, idf)

    def weigh(self, texts: Iterable[list[str]]) -> Any:
        """Return a sparse matrix whose rows would have length 1, with the unknown terms.

        New texts have more of those. If they did not count, the known terms would swell there.
        """
        unknown = len(self.idf)  # one more column, which is dropped at the end
        columns, counts, ends = [], [], [0]
        for terms in texts:
            for term, count in Counter(terms).items():
                column = self.columns.get(term)
                columns.append(
                    self.columns.get(_checksum(term), unknown) if column is None else column
                )
                counts.append(count)
            ends.append(len(columns))
        weights = (1 + np.log(counts)) * np.append(self.idf, self.idf.max())[columns]
        squares = sparse.csr_matrix((weights**2, columns, ends), shape=(len(ends) - 1, unknown + 1))
        squares.sum_duplicates()
        return normalize(squares.sqrt())[:, :unknown]


@dataclass
class Words(Encoder):
    """A column of free text, which gives a sparse output for each word, pair and fragment."""

    kind = "text"
    words: Vocabulary
    fragments: Vocabulary
    has_gaps: bool

    @classmethod
    def learn(cls, column: pd.Series) -> Self | None:
        """Learn the terms. Return None unless some word is in several rows, but not in all."""
        texts = _split(column.dropna())
        counts = Counter(word for words in texts for word in set(words))
        if not any(1 < count < len(texts) for count in counts.values()):
            return None
        words = Vocabulary.learn(map(_words_and_pairs, texts), len(texts))
        return cls(words, Vocabulary.learn(map(_fragments, texts), len(texts)), column.hasnans)

    def transform(self, column: pd.Series) -> Any:
        """Give the words and the fragments equal shares of a row of length 1."""
        texts = _split(column)
        words = self.words.weigh(map(_words_and_pairs, texts))
        parts = [words / np.sqrt(2), self.fragments.weigh(map(_fragments, texts)) / np.sqrt(2)]
        if self.has_gaps:
            parts.append(sparse.csr_matrix(column.isna().to_numpy(float)[:, None]))
        return sparse.hstack(parts, format="csr")

    def endings(self) -> list[str]:
        words = [f":{term}" for term in self.words.columns]
        fragments = [f"~{term}" for term in self.fragments.columns]
        return words + fragments + [f"={MISSING}"] * self.has_gaps

    def unknown(self, column: pd.Series) -> NDArray[np.bool_]:
        return np.asarray(self.words.weigh(_split(column)).getnnz(axis=1) == 0)
