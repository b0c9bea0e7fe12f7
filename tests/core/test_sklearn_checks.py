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

# The base class turns all these forms of input into one, and the quick classifiers check that.
FORMS_OF_INPUT = {
    "check_classifier_data_not_an_array",
    "check_classifiers_classes",
    "check_classifiers_multilabel_representation_invariance",
    "check_dtype_object",
    "check_estimator_sparse_matrix",
    "check_estimators_dtypes",
}


def is_repeated(case):
    """Tell the checks of the slow tuned model that another check makes needless."""
    model, check = getattr(case, "values", case)
    name = check.func.__name__
    # Of the three runs of this check, the one on read-only single precision is the hardest.
    is_easier = name == "check_classifiers_train" and "X_dtype" not in check.keywords
    return isinstance(model, SLEMClassifierCV) and (name in FORMS_OF_INPUT or is_easier)


CASES = [case for case in CHECKS.args[1] if not is_repeated(case)]


@pytest.mark.parametrize(CHECKS.args[0], CASES, **CHECKS.kwargs)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_check(estimator, check):
    check(estimator)
