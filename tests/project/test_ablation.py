"""The sums behind the table of `make ablation`, on scores that can be worked by hand."""

import pandas as pd
import pytest

from tools.bench.ablation import WHOLE, changes, noise

SCORES = pd.DataFrame(
    [
        ("a", WHOLE, 0, 0.9, 0.9),
        ("a", WHOLE, 1, 0.7, 1.1),
        ("a", "linear", 0, 0.7, 1.5),
        ("a", "linear", 1, 0.7, 1.5),
        ("b", WHOLE, 0, 0.6, 3.6),
        ("b", WHOLE, 1, 0.4, 4.4),
        ("b", "linear", 0, 0.5, 4.4),
        ("b", "linear", 1, 0.5, 4.4),
    ],
    columns=["table", "without", "seed", "exact_match", "log_loss"],
)


def test_a_score_changes_by_its_difference_and_log_loss_by_its_percentage():
    linear = changes(SCORES).loc["linear"]
    assert linear["exact_match"] == pytest.approx((-0.1 + 0) / 2)
    assert linear["log_loss"] == pytest.approx((50 + 10) / 2)
    assert (linear["most"], linear["where"]) == (pytest.approx(50), "a")


def test_the_noise_is_that_of_a_difference_between_two_means_of_four_fits():
    # The seeds' variance is .02 in exact match, and 200 in percent of log loss.
    expected = {"exact_match": (2 * 0.02 / 4) ** 0.5, "log_loss": (2 * 200 / 4) ** 0.5}
    assert noise(SCORES).to_dict() == pytest.approx(expected)
