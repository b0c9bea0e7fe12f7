import inspect

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from slem import SLEMClassifier, SLEMClassifierCV, make_preprocessor
from slem.baselines import BinaryRelevance
from tests.classifiers import seeded


def exceptions(model):
    """Name each of scikit-learn's checks that a model is known to fail, with the reason."""
    if isinstance(model, SLEMClassifierCV):
        no_counts = "weights have no unit, so a weight of 2 is not the evidence of two rows"
        return {
            "check_sample_weight_equivalence_on_dense_data": no_counts,
            "check_sample_weight_equivalence_on_sparse_data": no_counts,
            "check_class_weight_classifiers": "class_weight is None or 'balanced', never a dict",
        }
    if not isinstance(model, SLEMClassifier):
        return {}
    as_list = "decision_function gives one array a target, since targets differ in class count"
    failing = {
        "check_classifier_multioutput": as_list,
        "check_classifiers_multilabel_output_format_decision_function": as_list,
    }
    if model.decoding == "lomp":
        failing["check_classifiers_train"] = "LOMP need not pick the class with the highest score"
    return failing


# One compared method stands for the others, whose own code test_contract.py tries.
MODELS = [
    *map(seeded, (SLEMClassifier, SLEMClassifierCV, BinaryRelevance)),
    SLEMClassifier(kernel="linear", decoding="marginal", random_state=0),
    make_preprocessor(),
]

# Older versions of scikit-learn cannot report a known failure that has started to pass.
CAN_BE_STRICT = "xfail_strict" in inspect.signature(parametrize_with_checks).parameters
STRICT = {"xfail_strict": True} if CAN_BE_STRICT else {}
# They also give the checks as a generator, which pytest deprecates.
CHECKS = parametrize_with_checks(MODELS, expected_failed_checks=exceptions, **STRICT)


@pytest.mark.parametrize(CHECKS.args[0], list(CHECKS.args[1]), **CHECKS.kwargs)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_check(estimator, check):
    check(estimator)
