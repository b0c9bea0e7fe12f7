"""Turn free text into TF-IDF weights."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from slem._preprocessing.numbers import MISSING

MOST_TERMS = 20_000
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # in Thai, Japanese and Chinese, by letter
_INDIC = "\u0900-\u0dff"  # \w leaves out their vowel signs
_TOKEN = rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[{_INDIC}])+"


def count_words(cell: str) -> int:
    """Count the words of a text. The parts of a code such as 4f2a-77b1 are not words."""
    return max(len(cell.split()), sum(word.isalpha() for word in re.findall(_TOKEN, cell)))


@dataclass
class Text:
    """A column of free text, which gives a sparse column for each word and pair of words."""

    vectoriser: TfidfVectorizer
    has_gaps: bool
    unknown_weight: float = 0.0  # of a term that the vectoriser lacks

    @classmethod
    def learn(cls, column: pd.Series) -> Self | None:
        """Learn the terms that occur in two rows or more. Return None if none tells rows apart."""
        vectoriser = TfidfVectorizer(
            token_pattern=_TOKEN,
            ngram_range=(1, 2),
            min_df=2,
            max_features=MOST_TERMS,
            sublinear_tf=True,
            norm=None,
        )
        try:
            vectoriser.fit(column.dropna().map(str))
        except ValueError:  # no term is left
            return None
        in_every_row = np.isclose(vectoriser.idf_, 1)
        return (
            None if in_every_row.all() else cls(vectoriser, column.hasnans, vectoriser.idf_.max())
        )

    def read(self, column: pd.Series) -> Any:
        """Return a sparse matrix whose rows would have length 1, with the unknown terms.

        New texts have more of those. If they did not count, the known terms would swell there.
        """
        texts = np.where(column.isna(), "", column.map(str))
        weights = self.vectoriser.transform(texts)
        n_terms = [len(set(terms)) for terms in map(self.vectoriser.build_analyzer(), texts)]
        unknown = self.unknown_weight * np.sqrt(n_terms - weights.getnnz(axis=1))
        weights = normalize(sparse.hstack([weights, unknown[:, None]], format="csr"))[:, :-1]
        if not self.has_gaps:
            return weights
        return sparse.hstack([weights, sparse.csr_array(column.isna().to_numpy(float)[:, None])])

    def endings(self) -> list[str]:
        """Return the endings of the columns' names."""
        terms = [f":{term}" for term in self.vectoriser.get_feature_names_out()]
        return terms + [f"={MISSING}"] * self.has_gaps
