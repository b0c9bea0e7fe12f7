# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 8. Kernels and landmarks
#
# The slides describe a linear $h$, and chapter 5 showed a linear $h$ losing a whole class. The
# authors' program does something that the slides do not mention: it uses a kernel. How does that
# fit into the objective, and how much of SLEM's accuracy does it account for?
#
# **After this chapter you can**
#
# - write ridge regression in its dual form, with one weight for each training row;
# - use the kernel trick to make it non-linear, inside the joint objective;
# - choose a kernel and a bandwidth, and recognise a bad one;
# - handle many rows with landmarks, in memory that grows linearly.
#
# A first reading may run the cells of the two sections headed *Optional* without reading them.
#
# We build `slem.kernels`:

# %% [markdown] tags=["synopsis"]
# Kernel ridge regression with an intercept, as a replacement for the linear ridge step: exact for
# small training sets, and through Nyström landmarks for large ones.

# %% tags=["export"]
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from sklearn.metrics.pairwise import euclidean_distances, manhattan_distances
from sklearn.utils import check_array
from sklearn.utils.extmath import safe_sparse_dot

from slem._core.matrices import factor_with_ridge, l1_distances, row_blocks
from slem._core.memory import require_memory
from slem._core.types import Features, Matrix
from slem.objective import RidgeFit, RidgeSolver, linear_ridge

# %%
from exercises import check
from figures import kernels as draw
from figures.slider import slider
from slem import exact_match, make_preprocessor
from slem.datasets import load_penguins
from slem.decoding import SparseLabelEncoder
from slem.objective import alternate, ridge_weight
from slem.onehot import one_hot

# %% [markdown]
# ## A curve made of bumps
#
# The middle class needed a score that rises and then falls. Here is a way to get any shape. Put a
# bump on each training row, give each bump a height, and add them up.
#
# Try it with a pencil. Two rows should get the values 1 and 0. Each bump is 1 at its own row and
# has fallen to $\frac12$ at the other. The heights $\beta_1$ and $\beta_2$ must satisfy
#
# $$ \beta_1 + \tfrac12 \beta_2 = 1 , \qquad \tfrac12 \beta_1 + \beta_2 = 0 . $$
#
# So $\beta_1 = \frac43$ and $\beta_2 = -\frac23$. The second bump points down, to cancel what the
# first spills over. With more rows there are more equations, one for each, and they form a square
# matrix that says how much each bump reaches each row. Here are nine rows, of which the middle
# three are in the class.

# %%
nine, in_class = np.linspace(0, 1, 9), np.repeat([0, 1, 0], 3)


def show_bumps(width, alpha=0):  # alpha comes later
    def bumps(at):  # one column for each training row
        return np.exp(-((at[:, None] - nine) ** 2) / (2 * width**2))

    heights = np.linalg.solve(bumps(nine) + alpha * np.eye(9), in_class)
    grid = np.linspace(-0.1, 1.1, 400)
    draw.sum_of_bumps(grid, bumps(grid) * heights, nine, in_class)


# %%
show_bumps(width=0.1)

# %% [markdown]
# The thin curves are the bumps, and their sum rises and falls as we wanted. We chose one thing, the
# width. What goes wrong if the bumps are much narrower, or much wider?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_bumps, "width", [0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3], start=0.1)

# %% [markdown]
# Narrow bumps say nothing about the space between the rows. Wide ones are so alike that they need
# huge heights of opposite signs, and the sum swings wildly at the ends. You saw that in chapter 5:
# it is [overfitting](glossary.md#overfitting), and it calls for
# [regularisation](glossary.md#regularisation).
#
# But ridge regression has a weight for each *feature*, and this model has a height for each *row*.
# They seem to have nothing in common. The next two sections show that they are one method. Put the
# bumps aside until then.

# %% [markdown]
# ## The weights are made of training rows
#
# Take the smallest ridge regression that has two weights: no intercept, and a single training row,
# $x_1 = (2, 1)$. Its prediction for that row is $2 W_1 + W_2$.
#
# Many weights give the same prediction. $(2, 1)$, $(1, 3)$ and $(3, -1)$ all give 5, so the squared
# error cannot choose among them. The penalty can: their squared lengths are 5, 10 and 10. Of all
# the weights that predict 5, which are the shortest?

# %%
draw.shortest_weights(row=np.array([2, 1]), others=np.array([[1, 3], [3, -1]]))

# %% [markdown]
# The weights that predict 5 lie on a line, at right angles to $x_1$. The circles join weights of
# equal penalty, and the smallest circle that reaches the line touches it in the direction of $x_1$.
# So whichever prediction ridge regression settles on, its weights will be a multiple of the
# training row.
#
# The reason carries over to any number of rows. Split the weights into a combination of the
# training rows, and a remainder at right angles to all of them. The remainder changes no training
# prediction, since its inner product with each row is zero. By Pythagoras it does add to the
# penalty. So the best weights have no remainder:
#
# $$ W = \beta_1 x_1 + \beta_2 x_2 + \dots + \beta_m x_m . $$
#
# This is the [**representer theorem**](glossary.md#representer-theorem). The numbers $\beta_i$, one
# for each training row, are the [**dual weights**](glossary.md#dual-weight). (scikit-learn calls
# them `dual_coef_`.)

# %% [markdown]
# ## The dual form
#
# So we may look for the $\beta_i$ in place of $W$. We go in three steps, with one value $t_i$ to
# predict for each row, and still no intercept.
#
# **What are the dual weights?** At the minimum of $\sum_i (W^\top x_i - t_i)^2 + \alpha \|W\|^2$,
# the gradient in $W$ is zero. Write $h_i$ for the prediction $W^\top x_i$, and solve for the $W$
# that came from the penalty:
#
# $$ 2 \sum_i (h_i - t_i)\, x_i + 2 \alpha W = 0 \quad \Longrightarrow \quad W = \sum_i \frac{t_i - h_i}{\alpha}\, x_i . $$
#
# That is a combination of the rows, as promised, with $\beta_i = (t_i - h_i) / \alpha$. A row's
# dual weight is its residual, over $\alpha$. We cannot compute it yet, because $h_i$ depends on
# $W$.
#
# **What is a prediction?** Put the combination into $h(x) = W^\top x$:
#
# $$ h(x) = \sum_{i=1}^{m} \beta_i \, (x_i^\top x) . $$
#
# $W$ has gone. Each training row adds its dual weight, times its inner product with the new row.
# Collect the inner products of the training rows with each other in the $m \times m$ matrix
# $\mathbf K = XX^\top$. Their own predictions are then $h = \mathbf K \beta$.
#
# **Put the two together.** The first step says $\alpha \beta = t - h$, and the second
# $h = \mathbf K \beta$. So $\alpha \beta = t - \mathbf K \beta$, or
#
# $$ (\mathbf K + \alpha I)\, \beta = t . $$
#
# Everything here is known but $\beta$. This is the [**dual form**](glossary.md#duality) of ridge
# regression, and chapter 5's is the *primal form*.

# %% [markdown]
# ## Both forms, with a pencil
#
# Take two rows, $x_1 = (1, 0)$ and $x_2 = (1, 1)$, with the values 4 and 7, and let $\alpha = 1$.
# The primal form has an equation for each feature:
#
# $$ (X^\top X + I)\, W = X^\top t : \qquad \begin{pmatrix} 3 & 1 \\ 1 & 2 \end{pmatrix} W = \begin{pmatrix} 11 \\ 7 \end{pmatrix} , \qquad W = \begin{pmatrix} 3 \\ 2 \end{pmatrix} . $$
#
# The dual form has an equation for each row. The inner products are $x_1^\top x_1 = 1$,
# $x_1^\top x_2 = 1$ and $x_2^\top x_2 = 2$, so
#
# $$ (\mathbf K + I)\, \beta = t : \qquad \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix} \beta = \begin{pmatrix} 4 \\ 7 \end{pmatrix} , \qquad \beta = \begin{pmatrix} 1 \\ 2 \end{pmatrix} . $$
#
# They agree: $1 \cdot x_1 + 2 \cdot x_2 = (3, 2)$. The predictions are 3 and 5, so the residuals
# are 1 and 2, which are the dual weights. Now predict the new row $(0, 2)$ both ways, before you
# run the cell.

# %%
rows, t, new = np.array([[1, 0], [1, 1]]), np.array([4, 7]), np.array([0, 2])
W = np.linalg.solve(rows.T @ rows + np.eye(2), rows.T @ t)
beta = np.linalg.solve(rows @ rows.T + np.eye(2), t)
print(f"primal: W = {W}, and the prediction is {W @ new:.1f}")
print(f"dual:   β = {beta}, and the prediction is {beta @ (rows @ new):.1f}")

# %% [markdown]
# | | Primal form | Dual form |
# |---|---|---|
# | One unknown for each | feature | training row |
# | Matrix to solve with | $X^\top X + \alpha I$, of size $d \times d$ | $XX^\top + \alpha I$, of size $m \times m$ |
# | To predict, it needs | the new row's features | the new row's inner products with the training rows |

# %% [markdown]
# A code has $s'$ entries, and each is a regression of its own. So a row has $s'$ dual weights, and
# together they make a matrix $B$ of size $m \times s'$. With $H$ for the training predictions, our
# first step reads
#
# $$ W = X^\top B , \qquad B = (T - H) / \alpha . \tag{8.1} $$

# %% [markdown]
# ## The kernel trick
#
# So far this is the same straight line by another route, and with more rows than features a slower
# one. But look at the table's last column. The dual form never needs a row's features. It needs
# only inner products between rows.
#
# We can bend a linear model by giving it expanded features $\phi(x)$, as chapter 5 did with powers
# of $x$. The dual form would then ask only for $\phi(x)^\top \phi(x')$. And that can be far cheaper
# than the features themselves. For $\phi(x) = (1, \sqrt2\, x, x^2)$,
#
# $$ \phi(x)^\top \phi(x') = 1 + 2xx' + x^2 x'^2 = (1 + xx')^2 . $$
#
# The right side never forms $\phi$. With 100 features and all their products up to the fifth power,
# $\phi$ would have tens of millions of entries, and the inner product would still be just
# $(1 + x^\top x')^5$.
#
# A function $\kappa(x, x')$ that is the inner product of some expanded features is a
# [**kernel**](glossary.md#kernel). Putting a kernel wherever a method has an inner product is the
# [**kernel trick**](glossary.md#kernel-trick). Applied to our dual form, it gives
# [**kernel ridge regression**](glossary.md#kernel-ridge-regression):
#
# $$ h(x) = \sum_{i=1}^{m} \beta_i \, \kappa(x_i, x) , \qquad (\mathbf K + \alpha I)\, \beta = t , \qquad \mathbf K_{ij} = \kappa(x_i, x_j) . $$
#
# Now bring back the bumps. A bump is a kernel too, as we check below. So this $h$ is a sum of
# bumps, the dual weights are their heights, and the *kernel matrix* $\mathbf K$ says how much each
# bump reaches each row. Leave out $\alpha$, and these are the equations that opened the chapter.
# **To regularise the bumps, add $\alpha$ along the diagonal.**
#
# Why is a bump a kernel? Take one feature and the width 1. Multiply out the square, and write
# $e^{xx'}$ as its power series:
#
# $$ e^{-(x - x')^2 / 2} = e^{-x^2/2}\, e^{-x'^2/2}\, e^{xx'} = \sum_{n=0}^{\infty} \frac{x^n e^{-x^2/2}}{\sqrt{n!}} \cdot \frac{x'^n e^{-x'^2/2}}{\sqrt{n!}} . $$
#
# Each term is a function of $x$ times the same function of $x'$. So this is an inner product, of a
# $\phi$ with one entry for every power of $x$. The kernel trick lets us fit infinitely many
# features, and never compute one.

# %% [markdown]
# ## The bumps, regularised
#
# Here are some of the slider's wide bumps again, first as they were, and then with $\alpha = 0.3$.
# In the first picture they are so tall that only their tails fit on the page.

# %%
show_bumps(width=0.2)

# %%
show_bumps(width=0.2, alpha=0.3)


# %% [markdown]
# The huge heights are gone, and so are the swings. In return the curve no longer passes through
# every row: as in chapter 5, we accept some training error for a steadier fit.
#
# SLEM needs two more things of this regression. One is the penalty $\|W\|^2$, though with a kernel
# we have no $W$. But $W = X^\top \beta$, so it is
# $\beta^\top X X^\top \beta = \beta^\top \mathbf K \beta$, which needs only inner products again.
# Summed over the entries of the code, that is the *trace* of $B^\top \mathbf K B$, the sum of its
# diagonal. The other is an intercept. It turns out to be a weighted mean of the rows of $T$, as the
# next section derives.

# %% [markdown]
# ## Optional: the intercept
#
# SLEM's regression also has an intercept, which is not penalised. Its training predictions are
# $H = \mathbf K B + \mathbf{1} b^\top$, where $\mathbf{1}$ is a column of ones. Equation 8.1 still
# holds, so $\alpha B = T - H$ gives our dual form again, with $b$ taken off every row of $T$.

# %% [markdown]
# One more unknown needs one more equation. As in chapter 5, the gradient in $b$ is zero when the
# residuals sum to zero. The dual weights are the residuals over $\alpha$, so they sum to zero too:
#
# $$ (\mathbf K + \alpha I)\, B = T - \mathbf{1} b^\top , \qquad \mathbf{1}^\top B = 0 . \tag{8.2} $$

# %% [markdown]
# For any $b$, the first equation gives $B$. We need the $b$ for which those dual weights sum to
# zero. Their sum is
#
# $$ \mathbf{1}^\top B = \mathbf{1}^\top (\mathbf K + \alpha I)^{-1} (T - \mathbf{1} b^\top) = g^\top T - (g^\top \mathbf{1})\, b^\top , $$

# %% [markdown]
# where $g$ is short for $(\mathbf K + \alpha I)^{-1} \mathbf{1}$, and we used that the matrix is
# symmetric. Set the sum to zero, and solve for $b$:
#
# $$ b = \frac{T^\top g}{\mathbf{1}^\top g} , \qquad B = (\mathbf K + \alpha I)^{-1} (T - \mathbf{1} b^\top) . \tag{8.3} $$

# %% [markdown]
# So the intercept is a mean of the rows of $T$, weighted by $g$.
#
# The function has the form of chapter 5's `linear_ridge`. It factors the matrix once, and returns a
# *solver* that fits any $T$.


# %% tags=["export"]
def kernel_ridge(K: Matrix, alpha: float) -> RidgeSolver:
    """Factor the ridge problem for a kernel matrix K (m, m), and return its solver.

    A fit's weights are the dual weights B (m, s'), one row for each training row (equation 8.3).
    """
    factor = factor_with_ridge(K, alpha)
    g = linalg.cho_solve(factor, np.ones(len(K)))

    def solve(T: Matrix) -> RidgeFit:
        b = g @ T / g.sum()
        B = linalg.cho_solve(factor, T - b, check_finite=False)
        fitted = T - alpha * B  # equation 8.1 says so, which saves a product with K
        return RidgeFit(B, b, fitted, float(np.vdot(B, fitted - b)))

    return solve


# %% [markdown]
# With plain inner products for $\mathbf K$, it must agree with the primal form. We check that on
# the penguins.

# %%
features, labels = load_penguins(return_X_y=True)
X = make_preprocessor().fit_transform(features.to_numpy())
Z = SparseLabelEncoder(random_state=0).fit_transform(labels)
dual, primal = kernel_ridge(X @ X.T, 0.25)(Z), linear_ridge(X, 0.25)(Z)
assert np.allclose(X.T @ dual.weights, primal.weights)
assert np.allclose(dual.fitted, primal.fitted)
assert np.isclose(dual.squared_norm, primal.squared_norm)


# %% [markdown]
# ## Three kernels
#
# The [**RBF kernel**](glossary.md#rbf-kernel) (for *radial basis function*), or Gaussian kernel, is
# the bump that we drew. Its width $\sigma$ is a [hyperparameter](glossary.md#hyperparameter),
# called the [**bandwidth**](glossary.md#bandwidth). scikit-learn's `gamma` is $1 / 2\sigma^2$.
#
# $$ \kappa_{\text{rbf}}(x, x') = \exp\!\big( -\|x - x'\|^2 / 2\sigma^2 \big) \tag{8.4} $$

# %% [markdown]
# The authors' program averages it with the linear kernel, which gives a trend with bumps on it:
#
# $$ \kappa_{\text{linear+rbf}}(x, x') = \tfrac12 \big( x^\top x' + \kappa_{\text{rbf}}(x, x') \big) \tag{8.5} $$

# %% [markdown]
# We add the **Laplacian** kernel, which uses the L1 distance. It has a sharp peak and long tails,
# so it can follow an abrupt change and still draw on distant rows.
#
# $$ \kappa_{\text{laplacian}}(x, x') = \exp\!\big( -\|x - x'\|_1 / \sigma \big) \tag{8.6} $$


# %% tags=["export"]
@dataclass(frozen=True)
class Kernel:
    """The "linear", "rbf", "linear+rbf" or "laplacian" kernel (equations 8.4 to 8.6)."""

    name: str
    bandwidth: float = 1.0

    def __call__(self, X1: Features, X2: Features) -> Matrix:
        """Return the kernel of each row of X1 (n1, d) with each of X2 (n2, d), as (n1, n2)."""
        if self.name == "linear":
            return safe_sparse_dot(X1, X2.T, dense_output=True)
        if self.name == "laplacian":
            X1, X2 = (check_array(X, accept_sparse="csr") for X in (X1, X2))
            return np.exp(l1_distances(X1, X2) / -self.bandwidth)
        rbf = np.exp(euclidean_distances(X1, X2, squared=True) / (-2 * self.bandwidth**2))
        return rbf if self.name == "rbf" else (Kernel("linear")(X1, X2) + rbf) / 2


# %% [markdown]
# A bandwidth must suit the distances in the data. The authors' program takes the standard deviation
# of the distances among the first 2,000 rows. For the Laplacian kernel we take their median, a
# common rule that is known as the *median heuristic*.

# %% tags=["export"]
_BANDWIDTH_ROWS = 2000


def default_bandwidth(name: str, X: Features) -> float:
    """Measure a bandwidth from the distances between the first 2,000 rows of X.

    It is the median L1 distance between unequal rows for the Laplacian kernel, else the standard
    deviation of the Euclidean distances. Where the rows give no such scale it is 1.
    """
    sample = X[:_BANDWIDTH_ROWS]
    distances = (manhattan_distances if name == "laplacian" else euclidean_distances)(sample)
    distances = distances[np.tri(len(distances), k=-1, dtype=bool)]  # each pair once
    if not distances.any():
        return 1.0
    scale = np.median(distances[distances > 0]) if name == "laplacian" else distances.std()
    return float(scale) if scale > 1e-9 * distances.max() else 1.0


def kernel_for(X: Features, name: str, bandwidth: float | None) -> Kernel:
    """Return the named kernel, measuring a bandwidth from X if it needs one and none is given."""
    if name == "linear":
        return Kernel(name)
    return Kernel(name, bandwidth or default_bandwidth(name, X))


# %% [markdown]
# A prediction is a row of kernel values times the dual weights. The training rows that carry
# weights are called [*landmarks*](glossary.md#landmark). For now, all of them are.


# %% tags=["export"]
def kernel_product(kernel: Kernel, X: Features, landmarks: Features, weights: Matrix) -> Matrix:
    """Return kernel(X, landmarks) @ weights, holding only a block of the kernel at a time."""
    product = np.empty((X.shape[0], weights.shape[1]))
    for rows in row_blocks(X.shape[0], landmarks.shape[0]):
        product[rows] = kernel(X[rows], landmarks) @ weights
    return product


# %% [markdown]
# ## The middle class returns
#
# Chapter 5's [masked](glossary.md#masking) class is the first test. `kernel_ridge(K, alpha)`
# prepares the dual form with an intercept, and calling the result on $T$ solves it.

# %%
x, u = np.linspace(0, 1, 90)[:, None], np.repeat([0, 1, 2], 30)
curves = {}
for name in ("linear+rbf", "laplacian"):
    kernel = kernel_for(x, name, bandwidth=None)
    solve = kernel_ridge(kernel(x, x), alpha=0.25)
    curves[name] = solve(one_hot(u[:, None], [3])).fitted

# %%
draw.unmasked(x[:, 0], u, curves)


# %% [markdown]
# With either kernel the middle class's score rises and falls, and we did not have to say which
# curve to use.

# %% [markdown]
# ## SLEM with a kernel
#
# The second test has two targets on a plane: a ring inside a ring, and a chessboard of four
# squares. No straight line is any use for either.


# %%
def rings_and_squares(n, rng):
    points = rng.random((n, 2))
    blurred = points - 0.5 + rng.normal(scale=0.02, size=(n, 2))
    ring = np.digitize(np.hypot(*blurred.T), [0.25, 0.45])
    return points, np.column_stack([ring, blurred.prod(axis=1) > 0])


rng = np.random.default_rng(0)
X, Y = rings_and_squares(600, rng)
X_test, Y_test = rings_and_squares(2000, rng)

# %% [markdown]
# This time we run the whole method. Chapter 5's training loop, `alternate`, takes turns between a
# ridge step and a lasso step. The lasso sees only the regression's errors, and never the features.
# So to put a kernel into the joint objective, we just hand the loop our new ridge solver.
#
# We decode jointly, so that the pictures show the regression and not LOMP's
# [cross-talk](glossary.md#cross-talk).

# %%
alpha = ridge_weight(lam=1, gamma1=1)
encoder = SparseLabelEncoder(decoding="joint", random_state=0)
Z, A = encoder.fit_transform(Y), encoder.matrix_


def fit_slem(kernel, ridge, landmarks):
    """Train on the plane, and return the function that predicts."""
    fit, _ = alternate(ridge, Z, A, lam=1, gamma1=1, gamma2=2 / A.shape[1], max_iter=50, tol=1e-3)

    def predict(X_new):
        codes = kernel_product(kernel, X_new, landmarks, fit.weights) + fit.intercept
        return encoder.inverse_transform(codes)

    return predict


def fit_exact(kernel):
    return fit_slem(kernel, kernel_ridge(kernel(X, X), alpha), landmarks=X)


models = {}
for name in ("linear", "linear+rbf", "laplacian"):
    predict = fit_exact(kernel_for(X, name, bandwidth=None))
    models[f"{name}\nexact match {exact_match(Y_test, predict(X_test)):.2f}"] = predict

# %%
draw.regions(X, Y, models)

# %% [markdown]
# Colour shows the ring and shade the square. The labels, the code and the decoder are the same in
# all three fits. Only the kernel differs. The smooth kernel draws clean rings but blurs the fine
# pattern in the middle; the Laplacian one finds that pattern, with more ragged edges.

# %% [markdown]
# ## Why the authors' results need the kernel
#
# That example was built to defeat straight lines. What about the paper's data? Those files cannot
# be shipped with the course, so we read the stored results of the experiments that chapter 13
# describes. Jura asks for the land use and the rock under a soil sample, and Rf1 for the coming
# flow at eight sites on a river network. Each score is a mean over ten [folds](glossary.md#fold).

# %%
import pandas as pd

stored = pd.read_csv("../data/results/folds.csv")
columns = {"SLEM linear": "SLEM, linear", "BR": "linear SVMs", "SLEM": "SLEM, kernel"}
means = stored.pivot_table("hamming_score", index="dataset", columns="model")
means.loc[["Jura", "Rf1", "Adult"], list(columns)].rename(columns=columns).round(2)

# %% [markdown]
# These are Hamming scores on the three data sets for which we have the authors' own files. The
# middle column is one of the paper's baselines, a linear classifier (a
# [support vector machine](glossary.md#support-vector-machine)) for each target. SLEM as the slides
# describe it is behind that baseline on all three. On Jura and Rf1 the kernel lifts it well above;
# on Adult it adds little. So on these three, SLEM has no lead without the kernel, and a fair
# comparison must give the baselines a kernel too. Chapter 13 does. The table does not say *why* the
# linear form is behind. Part of that may be LOMP, which reads unsure predictions badly.

# %% [markdown]
# ## Landmarks
#
# The dual form has a drawback. $\mathbf K$ has $m^2$ entries, and factoring it takes time
# proportional to $m^3$.

# %%
for m in (2_000, 18_419, 200_000):
    whole, part = 8 * m * m / 1e9, 8 * m * 2000 / 1e9
    print(f"{m:7,} rows: K takes {whole:6.2f} GB, and 2,000 columns {part:.2f} GB")

# %% [markdown]
# Adult, with its 18,419 rows, is already too much for Binder, the free notebook service that gives
# a reader 2 GB at most. But neighbouring bumps are nearly alike, so we hardly need them all. The
# [**Nyström method**](glossary.md#nystrom-method) puts bumps on a random subset $L$ of the rows
# only, and still fits every row. Other books call these landmarks *centres* or *inducing points*.

# %% [markdown]
# Write $\mathbf K_{XL}$ for the kernel between all rows and the landmarks, and $\mathbf K_{LL}$ for
# that among the landmarks. $B$ now has one row for each landmark, and the penalty $\|W\|_F^2$ is
# the trace of $B^\top \mathbf K_{LL} B$:
#
# $$ \min_{B, b} \; \|\mathbf K_{XL} B + \mathbf{1} b^\top - T\|_F^2 + \alpha \operatorname{tr}(B^\top \mathbf K_{LL} B) \tag{8.7} $$

# %% [markdown]
# This is nearly chapter 5's ridge regression, with one feature for each bump. Only the penalty
# differs. The next section mixes those features so that it *is* ridge regression, which is what
# scikit-learn's `Nystroem` does.

# %% [markdown]
# ## Optional: from landmarks to linear ridge
#
# To see how the penalty differs, take the opening's two bumps as the landmarks. Each is $\frac12$
# at the other, so the heights $(\beta_1, \beta_2)$ have the penalty
# $\beta_1^2 + \beta_1 \beta_2 + \beta_2^2$. That is 3 for the heights $(1, 1)$, and only 1 for
# $(1, -1)$. A plain sum of squares would be 2 for both.

# %%
draw.two_bumps(overlap=0.5)


# %% [markdown]
# The picture shows why. The penalty measures the size of the curve, and not of the heights. Bumps
# that pile up make a large curve, and bumps that cancel a small one.
#
# It also shows the way out. Use the sum and the difference as the features, each scaled to have the
# penalty 1. The heights are then $W_1 (1, 1) / \sqrt3 + W_2 (1, -1)$. Put that into the penalty,
# and the cross terms cancel, which leaves $W_1^2 + W_2^2$: the plain ridge penalty.
#
# You met $(1, 1)$ and $(1, -1)$ in chapter 4. They are the [eigenvectors](glossary.md#eigenvector)
# of $\mathbf K_{LL}$, and the same recipe works for any landmarks. Take the eigenvectors of length
# 1, divide each by the root of its eigenvalue, and make them the columns of a matrix $R$. This is
# called *whitening*, and gives $R^\top \mathbf K_{LL} R = I$.

# %% [markdown]
# Put $B = RW$ into equation 8.7, and the penalty becomes $\operatorname{tr}(W^\top W)$. With the
# *Nyström features* $F = \mathbf K_{XL} R$, the problem is
#
# $$ \min_{W, b} \; \|F W + \mathbf{1} b^\top - T\|_F^2 + \alpha \|W\|_F^2 . \tag{8.8} $$

# %% [markdown]
# An eigenvalue near zero belongs to bumps that cancel entirely, so we drop its column.


# %% tags=["export"]
def inverse_root(K: Matrix) -> Matrix:
    """Return an R with RRᵀ = K⁻¹, leaving out the directions in which K is only rounding noise."""
    values, vectors = linalg.eigh(K, driver="evd")
    keep = values > 1e-13 * values[-1]
    keep[-1] = True  # even an all-zero kernel leaves one feature, a constant one
    return vectors[:, keep] / np.sqrt(np.maximum(values[keep], np.finfo(float).eps))


def landmark_ridge(kernel: Kernel, X: Features, landmarks: Features, alpha: float) -> RidgeSolver:
    """Return the solver of ridge regression on the Nyström features of X (equation 8.8).

    A fit's weights are dual weights again, one row for each landmark.
    """
    R = inverse_root(kernel(landmarks, landmarks))
    solve_linear = linear_ridge(kernel_product(kernel, X, landmarks, R), alpha)

    def solve(T: Matrix) -> RidgeFit:
        fit = solve_linear(T)
        return fit._replace(weights=R @ fit.weights)

    return solve


# %% [markdown]
# With every row as a landmark we must get the exact solution. With fewer, we must match
# scikit-learn's `Nystroem` followed by its `Ridge`.

# %%
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

kernel = Kernel("laplacian", 0.5)
exact = kernel_ridge(kernel(X, X), alpha)(Z)
assert np.allclose(landmark_ridge(kernel, X, X, alpha)(Z).fitted, exact.fitted)

theirs = Nystroem("laplacian", gamma=1 / 0.5, n_components=50, random_state=0).fit(X)
F = theirs.transform(X)
ours = landmark_ridge(kernel, X, theirs.components_, alpha)(Z)
assert np.allclose(ours.fitted, Ridge(alpha).fit(F, Z).predict(F))


# %% [markdown]
# We now have three ridge solvers: primal, dual, and through landmarks. One function chooses among
# them. The linear kernel takes the dual form only when there are more features than rows, since
# $\mathbf K$ is then the smaller matrix. A request that cannot fit in memory is refused before
# anything is allocated.


# %% tags=["export"]
def choose_ridge(
    kernel: Kernel, X: Features, alpha: float, n_landmarks: int | None, rng: np.random.Generator
) -> tuple[RidgeSolver, Features | None]:
    """Pick the form of ridge regression that suits X; return its solver and its landmarks.

    The exact kernel form has every row as a landmark. The linear form has none.
    """
    m, d = X.shape
    if kernel.name == "linear" and d <= m:
        return linear_ridge(X, alpha), None
    if kernel.name == "linear" or n_landmarks is None or m <= n_landmarks:
        way_out = "Use kernel='linear+rbf' or another non-linear one with n_landmarks=2000."
        require_memory(4 * m * m, f"An exact kernel on {m:,} rows", way_out)
        return kernel_ridge(kernel(X, X), alpha), X.copy()
    what = f"A kernel between {m:,} rows and {n_landmarks:,} landmarks"
    require_memory((m + 5 * n_landmarks) * n_landmarks, what, "Lower n_landmarks.")
    landmarks = X[rng.choice(m, n_landmarks, replace=False)]
    return landmark_ridge(kernel, X, landmarks, alpha), landmarks


# %% [markdown]
# ## How many landmarks?
#
# Here is the plane again, with only 20 of its 600 rows as landmarks.


# %%
def show_landmarks(count):
    kernel, landmarks = Kernel("laplacian", 0.5), X[:count]  # X is in random order
    predict = fit_slem(kernel, landmark_ridge(kernel, X, landmarks, alpha), landmarks)
    draw.landmarks(landmarks, predict, exact_match(Y_test, predict(X_test)))


# %%
show_landmarks(20)

# %% [markdown]
# So few bumps can only sketch the pattern. How many landmarks does it take before more no longer
# raise the score?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_landmarks, "landmarks", [3, 5, 10, 20, 50, 100, 200, 600], start=20)

# %% [markdown]
# About 200, shown below, score as well as all 600, which give the exact solution. Every row still
# takes part in the fit; the landmarks only limit the shapes that $h$ can take. Data with more
# features need more of them than this plane does.

# %%
show_landmarks(200)

# %% [markdown]
# Landmarks are our second safeguard on the published method: the estimator is exact up to 2,000
# rows and uses 2,000 landmarks above that.

# %% [markdown]
# ## Where it fails: the wrong bandwidth
#
# Sweep the bandwidth of the RBF kernel on the plane, and score both the training rows and the test
# rows.

# %%
bandwidths = np.geomspace(0.002, 5, 16)
by_bandwidth = {"training rows": [], "test rows": []}
for bandwidth in bandwidths:
    predict = fit_exact(Kernel("rbf", bandwidth))
    by_bandwidth["training rows"].append(exact_match(Y, predict(X)))
    by_bandwidth["test rows"].append(exact_match(Y_test, predict(X_test)))

# %%
draw.bandwidth_curves(bandwidths, by_bandwidth, default=default_bandwidth("rbf", X))

# %% [markdown]
# Too narrow, and the model overfits. Each bump covers only its own row, so it recites the training
# labels and knows nothing between them. Too wide, and it underfits, since all rows look alike. The
# authors' rule is a little wide here, but usable.
#
# At the start of the chapter it was the *wide* bumps that swung wildly. The difference is $\alpha$.
# Wide bumps can follow the rows only with huge heights. Without a penalty they get them, and
# overfit. With one they cannot, and the fit stays too smooth.
#
# With many features the rule does worse. A squared distance is a sum over the features, so
# distances grow as features are added. But the terms' ups and downs average out, so all the
# distances become much the same. This *concentration of distances* is one face of the *curse of
# dimensionality*. The rule takes their standard deviation, which stays put while the rows move
# apart.

# %%
for d in (2, 10, 50):
    points = rng.random((300, d))
    K = Kernel("rbf", default_bandwidth("rbf", points))(points, points)
    np.fill_diagonal(K, 0)
    typical = np.median(K.max(axis=1))
    print(f"{d:2} features: the kernel with the nearest row is typically {typical:.0e}")

# %% [markdown]
# With 50 independent features no row sees any other, and only the linear half of `"linear+rbf"` is
# still learning. Real features are correlated, which softens the effect. Still, a bandwidth is
# better chosen by how well it predicts, as chapter 9 chooses its options.

# %% [markdown]
# ## What you learned
#
# - The weights of ridge regression are a combination of the training rows. Its dual form solves for
#   that combination, from inner products alone.
# - The kernel trick puts a kernel in place of the inner product. The model is then a sum of bumps,
#   and the training loop is unchanged.
# - The authors' program uses a linear plus RBF kernel, and its accuracy depends on that.
# - Landmarks turn kernel ridge back into linear ridge, in memory proportional to $m$.
# - The bandwidth matters, and the published rule for it fails with many independent features.

# %% [markdown]
# ## Quick questions
#
# **Q8.1** Exact kernel ridge is fitted to 500 rows of 4 features. How many dual weights has each
# entry of the code?
#
# <details class="choice"><summary>4</summary>
#
# **Wrong.** That is the linear form, with one weight for each feature.
#
# </details>
#
# <details class="choice"><summary>500</summary>
#
# **Right.** One for each training row, however many features there are.
#
# </details>
#
# <details class="choice"><summary>Infinitely many, for the RBF kernel</summary>
#
# **Wrong.** Its expanded features are infinitely many, but the dual form never computes them.
#
# </details>
#
# **Q8.2** An RBF model is perfect on its training rows, and gives nearly all new rows the same
# answer. What is wrong?
#
# <details class="choice"><summary>The bandwidth is too narrow</summary>
#
# **Right.** No bump reaches a new row, so only the intercept is left.
#
# </details>
#
# <details class="choice"><summary>The bandwidth is too wide</summary>
#
# **Wrong.** That can give a constant answer too, but it would fail on the training rows as well.
#
# </details>
#
# <details class="choice"><summary>There are too few landmarks</summary>
#
# **Wrong.** With few landmarks the model could not recite its training rows.
#
# </details>
#
# **Q8.3** With 2,000 landmarks among 50,000 rows, what happens to the other 48,000?
#
# <details class="choice"><summary>They are left out of training</summary>
#
# **Wrong.** That would be subsampling, which wastes their labels.
#
# </details>
#
# <details class="choice"><summary>Each is replaced by its nearest landmark</summary>
#
# **Wrong.** Each keeps its own kernel values with all the landmarks.
#
# </details>
#
# <details class="choice"><summary>They carry no bump, but help to choose the heights</summary>
#
# **Right.** Every row has its error in equation 8.7.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **8.1** One training row, $x_1 = (2, 1)$, has the value $t = 12$. With $\alpha = 1$ and no
# intercept, find its dual weight, and then the weights $W$. Work on paper.

# %% tags=["exercise"]
dual_weight = ...
weights = ...  # a list of two numbers

check("8.1", dual_weight, weights)


# %% [markdown]
# <details><summary>Hint</summary>
#
# With one row, $\mathbf K$ is a single number.
#
# </details>
#
# <details><summary>Answer</summary>
#
# $\mathbf K = 2^2 + 1^2 = 5$, so $(5 + 1)\, \beta = 12$ and $\beta = 2$. Then $W = 2 x_1 = (4, 2)$.
# The prediction is 10, which leaves a residual equal to $\beta$, as it should. The primal form
# agrees.
#
# ```python
# dual_weight, weights = 2, [4, 2]
# print(Ridge(alpha=1, fit_intercept=False).fit([[2, 1]], [12]).coef_.round(2))
# ```
#
# </details>
#
# **8.2** Write kernel ridge regression without an intercept, in two lines of NumPy. Then try the
# kernel $(1 + x x')^2$ on the masked class. Can you tell beforehand whether it will work?


# %% tags=["exercise"]
def dual_predict(kernel, X, T, X_new, alpha):
    """Fit to X (m, d) and T (m, s'), and predict for X_new (n, d).

    kernel(X1, X2) gives a matrix with a row for each row of X1, and a column for each of X2.
    """
    raise NotImplementedError


check("8.2", dual_predict)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The first line solves for the dual weights, with `np.linalg.solve`. The second needs the kernel
# between the new rows and the training rows.
#
# </details>
#
# <details><summary>Answer</summary>
#
# That kernel's features are $(1, \sqrt2\, x, x^2)$. So $h$ can be a parabola, which can rise and
# fall.
#
# ```python
# def dual_predict(kernel, X, T, X_new, alpha):
#     B = np.linalg.solve(kernel(X, X) + alpha * np.eye(len(X)), T)
#     return kernel(X_new, X) @ B
#
#
# def quadratic(X1, X2):
#     return (1 + X1 @ X2.T) ** 2
#
#
# parabolas = dual_predict(quadratic, x, one_hot(u[:, None], [3]), x, alpha=0.01)
# print("times each class is predicted:", np.bincount(parabolas.argmax(axis=1)))
# ```
#
# </details>
#
# **8.3** What does an RBF model predict far from every training row? What would it predict without
# the intercept?
#
# <details><summary>Answer</summary>
#
# All the kernel values are zero there, so it predicts $b$. That is a weighted mean of the training
# codes, which decodes to a sensible default. Without an intercept it would predict the code 0,
# which ties all the correlations in LOMP.
#
# </details>
#
# **8.4** Take a bandwidth so narrow that $\mathbf K = I$, and no intercept. What are the
# predictions for the training rows? Can a larger $\alpha$ stop SLEM from reciting their labels?
#
# <details><summary>Answer</summary>
#
# The dual form gives $\beta_i = t_i / (1 + \alpha)$, and only a row's own bump reaches it. So each
# prediction is the row's own code, shrunk. LOMP ignores a code's size (exercise 6.3), so it finds
# the row's own label whatever $\alpha$ is. Regularisation cannot make up for bumps that do not
# overlap: the bandwidth needs tuning too.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - B. Schölkopf and A. Smola, *Learning with Kernels*, MIT Press, 2002. Which functions are
#   kernels, and why.
# - C. Williams and M. Seeger, "Using the Nyström Method to Speed Up Kernel Machines", *Advances in
#   Neural Information Processing Systems* 13, 2001.
# - A. Rudi, R. Camoriano and L. Rosasco, "Less is More: Nyström Computational Regularization",
#   *Advances in Neural Information Processing Systems* 28, 2015. How few landmarks are enough.

# %% [markdown]
# ## Next
#
# Every stage is built. [Chapter 9](09_estimator.ipynb) puts them in one estimator.
