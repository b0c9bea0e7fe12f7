"""Turn free text into TF-IDF weights."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from slem._core.spelling import fold
from slem._preprocessing.encoder import MISSING, Encoder

MOST_TERMS = 20_000
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, and are split by letter.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{_UNSPACED}]|[^\s,;|{_UNSPACED}]+")


@cache
def _token_pattern() -> str:
    r"""Match a word with its marks, which \w leaves out, and with a closing sign, as in C++."""
    marks = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
    word = rf"[^\W{_UNSPACED}](?:[^\W{_UNSPACED}]|[{marks}])*(?:\+\+|[+#](?!\w))?"
    return rf"[{_UNSPACED}][{marks}]*|{word}"


def count_words(cell: str) -> int:
    """Count the words or tags of a text. An address or a code such as 4f2a-77b1 is one word."""
    return len(_PIECE.findall(cell))


@dataclass
class Words(Encoder):
    """A column of free text, which gives a sparse output for each word and pair of words."""

    kind = "text"
    vectoriser: TfidfVectorizer
    has_gaps: bool
    unknown_weight: float  # of a term that the vectoriser lacks

    @classmethod
    def learn(cls, column: pd.Series) -> Self | None:
        """Learn the terms that occur in two rows or more. Return None if none tells rows apart."""
        vectoriser = TfidfVectorizer(
            preprocessor=fold,
            token_pattern=_token_pattern(),
            ngram_range=(1, 2),
            min_df=2,
            max_features=MOST_TERMS,
            sublinear_tf=True,
            norm=None,
        )
        try:
            vectoriser.fit(_texts(column.dropna()))
        except ValueError:  # no term is left
            return None
        if np.isclose(vectoriser.idf_, 1).all():  # each is in every row
            return None
        return cls(vectoriser, column.hasnans, vectoriser.idf_.max())

    def transform(self, column: pd.Series) -> Any:
        """Return a sparse matrix whose rows would have length 1, with the unknown terms.

        New texts have more of those. If they did not count, the known terms would swell there.
        """
        texts = _texts(column)
        weights = self.vectoriser.transform(texts)
        n_terms = [len(set(terms)) for terms in map(self.vectoriser.build_analyzer(), texts)]
        unknown = self.unknown_weight * np.sqrt(n_terms - weights.getnnz(axis=1))
        weights = normalize(sparse.hstack([weights, unknown[:, None]], format="csr"))[:, :-1]
        if not self.has_gaps:
            return weights
        return sparse.hstack([weights, sparse.csr_array(column.isna().to_numpy(float)[:, None])])

    def endings(self) -> list[str]:
        terms = [f":{term}" for term in self.vectoriser.get_feature_names_out()]
        return terms + [f"={MISSING}"] * self.has_gaps

    def unknown(self, column: pd.Series) -> NDArray[np.bool_]:
        return np.asarray(self.vectoriser.transform(_texts(column)).getnnz(axis=1) == 0)


def _texts(column: pd.Series) -> list[str]:
    return ["" if gap else str(cell) for cell, gap in zip(column, column.isna(), strict=True)]
