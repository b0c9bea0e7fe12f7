"""The classes of slem's warnings. Each is about a right result that may surprise."""


class SLEMWarning(UserWarning):
    """The base of all slem's warnings."""


class IdentifierWarning(SLEMWarning):
    """A column has a different value in nearly every row, so nothing can be learned from it."""


class LeftOutWarning(SLEMWarning):
    """Some rows or columns of a table were left out."""


class DependenceWarning(SLEMWarning):
    """Rows that are held out together leave too few others to judge a model or a target by."""


class LostLabelsWarning(SLEMWarning):
    """A code of the length that was asked for cannot give back some of the training labels."""


class ExtrapolationWarning(SLEMWarning):
    """Rows to predict lie beyond the range of the training rows."""


class ComparisonWarning(SLEMWarning):
    """Some folds of a comparison failed, were not cached, or have no sizes on record."""


class NoPromiseWarning(SLEMWarning):
    """`Triage` can promise nothing for a target, or for most rows, and leaves them to a person."""


class SlowFitWarning(SLEMWarning):
    """A fit may take minutes, and another option would be quicker."""


class StoredModelWarning(SLEMWarning):
    """A model from an earlier release lacks something that a new fit would have."""
