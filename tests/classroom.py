"""What the tests of the assignments share: students' notebooks, and their mistakes."""

import csv

import nbformat

SEED = 86420135

# For each coding task, one edit that turns the solution into a mistake that students make.
MISTAKES = {
    "1_metrics_and_grouping": {
        "tolerance_curve": ("Y_true.shape[1] + 1", "wrong.max() + 1"),
        "balanced_hamming": ("predicted[true == c]", "true[predicted == c]"),
        "deal_groups": ("*reversed(range(k))", "*range(k)"),
        "grouping_cost": ("lost |= [", "lost[:] = ["),
    },
    "2_encoding_and_the_rip": {
        "coherence": ("unit_columns(A).T @ unit_columns(A)", "A.T @ A"),
        "cumulative_coherence": ("[:, :p].sum(axis=1).max()", "[:, :p].max(axis=0).sum()"),
        "local_delta": ("product(*groups)", "combinations(range(A.shape[1]), len(groups))"),
        "spread": ("np.sqrt(np.maximum(values, 0))", "np.maximum(values, 0)"),
    },
    "3_the_objective": {
        "best_coordinate": ("gamma2 / 2", "gamma2"),
        "sweep": ("Delta = Delta.copy()", "pass"),
        "violation": ("np.abs(P - gamma2 * np.sign(Delta))", "at_zero"),
        "train": ("2 * lam * (1 + gamma1)", "2 * (1 + gamma1)"),
    },
    "4_pursuit_and_decoding": {
        "residual": ("np.linalg.lstsq(columns, z)[0]", "columns.T @ z"),
        "extensions": ("np.abs(residual(z, A, support) @", "np.abs(z @"),
        "beam_lomp": ("sorted(found,", "sorted([*found, *found],"),
        "sub_exact_decode": ("lines - (P.ndim - 1) * P", "lines"),
    },
    "5_an_experiment": {
        "paired_scores": ("Y.iloc[train]", "Y.loc[train]"),
        "corrected_interval": ("ddof=1", "ddof=0"),
    },
}


def name_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def cell_named(notebook, name):
    return next(cell for cell in notebook.cells if name_of(cell) == name)


def built(course, part, assignment):
    """Read an assignment from the course's "source" or "release" folder."""
    return nbformat.read(course / part / assignment / f"{assignment}.ipynb", 4)


def solved(course, assignment, mistakes=()):
    """Fill in the student version with the solutions, mistaken in the named tasks."""
    notebook, master = built(course, "release", assignment), built(course, "source", assignment)
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = cell_named(master, name_of(cell)).source
        if name_of(cell) in mistakes:
            right, wrong = MISTAKES[assignment][name_of(cell)]
            assert right in cell.source
            cell.source = cell.source.replace(right, wrong)
    return notebook


def hand_in(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
