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
# - build a curve from bumps, and say what a kernel is;
# - derive kernel ridge regression with an intercept, and use it in the joint objective;
# - choose a kernel and a bandwidth, and recognise a bad one;
# - handle many rows with landmarks, in memory that grows linearly.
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


def show_bumps(width):
    def bumps(at):  # one column for each training row
        return np.exp(-((at[:, None] - nine) ** 2) / (2 * width**2))

    heights = np.linalg.solve(bumps(nine), in_class)
    grid = np.linspace(-0.1, 1.1, 400)
    draw.sum_of_bumps(grid, bumps(grid) * heights, nine, in_class)


show_bumps(width=0.1)

# %% [markdown]
# The thin curves are the bumps, and their sum rises and falls as we wanted. We chose one thing, the
# width. What goes wrong if the bumps are much narrower, or much wider?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_bumps, "width", [0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3], start=0.1)


# %% [markdown]
# Narrow bumps say nothing about the space between the rows. Wide ones are so alike that they need
# huge heights of opposite signs, and the sum swings wildly at the ends. You saw that in chapter 5:
# it is [overfitting](glossary.md#overfitting), and it calls for a ridge penalty. To see where the
# penalty goes, we will find that ridge regression has been a sum over the training rows all along.
#
# ## Ridge regression from inner products
#
# Return to the ridge problem of equation 5.2, with predictions $H$ for the training rows. Its
# gradient in $W$ is zero when $X^\top (H - T) + \alpha W = 0$. Solve that for $W$:
#
# $$ W = X^\top B , \qquad B = (T - H) / \alpha . \tag{8.1} $$
#
# So the weights are a combination of the training rows, and a row counts for more the larger its
# error. Row $i$ of $B$, written $\beta_i$, holds that example's
# [**dual weights**](glossary.md#dual-weight). A prediction is then
#
# $$ h(x) = W^\top x + b = \sum_{i=1}^{m} (x_i^\top x)\, \beta_i + b . $$
#
# There is our sum. The dual weights are the heights, and the inner product $x_i^\top x$ stands
# where the bump stood. It remains to find $B$ without knowing $H$ first.
#
# **The equations for the heights.** Collect the training rows' inner products in the $m \times m$
# matrix $\mathbf K = XX^\top$. Then $H = \mathbf K B + \mathbf{1} b^\top$, where $\mathbf{1}$ is a
# column of ones. Put that into $\alpha B = T - H$, and gather the terms in $B$. The gradient in $b$
# gives one more equation: the errors sum to zero, and therefore so do the dual weights.
#
# $$ (\mathbf K + \alpha I)\, B = T - \mathbf{1} b^\top , \qquad \mathbf{1}^\top B = 0 . \tag{8.2} $$
#
# Leave out $\alpha$ and $b$, and these are the pencil's equations. The whole ridge penalty is an
# $\alpha$ added along the diagonal.
#
# **The intercept.** For any $b$, the first equation gives $B$. We need the $b$ for which those dual
# weights sum to zero. Their sum is
# $\mathbf{1}^\top (\mathbf K + \alpha I)^{-1} (T - \mathbf{1} b^\top)$. With the short name
# $g = (\mathbf K + \alpha I)^{-1} \mathbf{1}$, that is $g^\top T - (g^\top \mathbf{1})\, b^\top$.
# Set it to zero:
#
# $$ b = \frac{T^\top g}{\mathbf{1}^\top g} , \qquad B = (\mathbf K + \alpha I)^{-1} (T - \mathbf{1} b^\top) . \tag{8.3} $$
#
# So the intercept is a mean of the rows of $T$, weighted by $g$. The objective also needs
# $\|W\|_F^2$, which is the *trace*, or sum of the diagonal, of $W^\top W$. By equation 8.1 that
# matrix is $B^\top X X^\top B = B^\top \mathbf K B$. Here is a solver with the same form as
# chapter 5's.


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
# On the penguins, the new solver must agree with the old one.

# %%
features, labels = load_penguins(return_X_y=True)
X = make_preprocessor().fit_transform(features.to_numpy())
Z = SparseLabelEncoder(random_state=0).fit_transform(labels)
dual, primal = kernel_ridge(X @ X.T, 0.25)(Z), linear_ridge(X, 0.25)(Z)
assert np.allclose(X.T @ dual.weights, primal.weights)
assert np.allclose(dual.fitted, primal.fitted)
assert np.isclose(dual.squared_norm, primal.squared_norm)


# %% [markdown]
# ## Kernels
#
# So far this is the same straight line by another route. But the features now appear only in inner
# products, and that is an opening.
#
# We could bend a linear model by giving it expanded features $\phi(x)$, as chapter 5 did with
# powers of $x$. The new solver would only ask for the inner products
# $\kappa(x, x') = \phi(x)^\top \phi(x')$. A function of that form is a
# [**kernel**](glossary.md#kernel), and it is often far cheaper than the features themselves. For
# $\phi(x) = (1, \sqrt2\, x, x^2)$ it is $1 + 2xx' + x^2 x'^2$, which is just $(1 + xx')^2$.
#
# Our bump is a kernel too. Its $\phi$ has infinitely many entries, a fact that we quote, and we
# never need to compute one. So fill the *kernel matrix* $\mathbf K$ with bumps, and equation 8.3
# gives a sum of bumps with a ridge penalty. This is
# [**kernel ridge regression**](glossary.md#kernel-ridge-regression).
#
# The **RBF** kernel (for *radial basis function*) is the bump that we drew. Its width
# $\sigma$ is called the [*bandwidth*](glossary.md#bandwidth):
#
# $$ \kappa_{\text{rbf}}(x, x') = \exp\!\big( -\|x - x'\|^2 / 2\sigma^2 \big) \tag{8.4} $$
#
# The authors' program averages it with the linear kernel, which gives a trend with bumps on it:
#
# $$ \kappa_{\text{linear+rbf}}(x, x') = \tfrac12 \big( x^\top x' + \kappa_{\text{rbf}}(x, x') \big) \tag{8.5} $$
#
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
# of the distances among the first 2,000 rows. For the Laplacian kernel we take their median.


# %% tags=["export"]
def default_bandwidth(name: str, X: Features) -> float:
    """Measure a bandwidth from the distances between the first 2,000 rows of X.

    It is the median L1 distance between unequal rows for the Laplacian kernel, else the standard
    deviation of the Euclidean distances. Where the rows give no such scale it is 1.
    """
    sample = X[:2000]
    distances = (manhattan_distances if name == "laplacian" else euclidean_distances)(sample)
    distances = distances[np.tri(len(distances), k=-1, dtype=bool)]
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
# Chapter 5's [masked](glossary.md#masking) class is the first test.

# %%
x, u = np.linspace(0, 1, 90)[:, None], np.repeat([0, 1, 2], 30)
curves = {}
for name in ("linear+rbf", "laplacian"):
    kernel = Kernel(name, default_bandwidth(name, x))
    curves[name] = kernel_ridge(kernel(x, x), 0.25)(one_hot(u[:, None], [3])).fitted
draw.unmasked(x[:, 0], u, curves)


# %% [markdown]
# The middle class is back. The second test has two targets on a plane: a ring inside a ring, and a
# chessboard of four squares. No straight line is any use for either.
#
# This time we run the whole method. `alternate` neither knows nor cares which ridge solver it is
# given. We decode jointly, so that the pictures show the regression and not LOMP's
# [cross-talk](glossary.md#cross-talk).


# %%
def rings_and_squares(n, rng):
    points = rng.random((n, 2))
    blurred = points - 0.5 + rng.normal(scale=0.02, size=(n, 2))
    ring = np.digitize(np.hypot(*blurred.T), [0.25, 0.45])
    return points, np.column_stack([ring, blurred.prod(axis=1) > 0])


def fit_slem(kernel, ridge, landmarks, Y):
    encoder = SparseLabelEncoder(decoding="joint", random_state=0)
    Z = encoder.fit_transform(Y)
    prices = {"lam": 1, "gamma1": 1, "gamma2": 2 / sum(encoder.group_sizes_)}
    fit, _ = alternate(ridge, Z, encoder.matrix_, **prices, max_iter=50, tol=1e-3)
    return lambda X: encoder.inverse_transform(
        kernel_product(kernel, X, landmarks, fit.weights) + fit.intercept
    )


def fit_exact(kernel, X, Y):
    return fit_slem(kernel, kernel_ridge(kernel(X, X), alpha), X, Y)


# %%
alpha = ridge_weight(lam=1, gamma1=1)
rng = np.random.default_rng(0)
(X, Y), (X_test, Y_test) = rings_and_squares(600, rng), rings_and_squares(2000, rng)

models = {}
for name in ("linear", "linear+rbf", "laplacian"):
    predict = fit_exact(Kernel(name, default_bandwidth(name, X)), X, Y)
    score = exact_match(Y_test, predict(X_test))
    models[f"{name}\nexact match {score:.2f}"] = predict
draw.regions(X, Y, models)

# %% [markdown]
# Colour shows the ring and shade the square. The labels, the code and the decoder are the same in
# all three fits. Only the kernel differs. The smooth kernel draws clean rings but blurs the fine
# pattern in the middle; the Laplacian one finds that pattern, with more ragged edges.
#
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
# middle column is one of the paper's baselines, a linear classifier for each target. SLEM as the
# slides describe it is behind that baseline on all three. On Jura and Rf1 the kernel lifts it well
# above; on Adult it adds little. On these three, then, any lead comes from the kernel, and a fair
# comparison must give the baselines a kernel too. Chapter 13 does.
#
# ## Landmarks
#
# $\mathbf K$ has $m^2$ entries, and factoring it takes time proportional to $m^3$.

# %%
for m in (2_000, 18_419, 200_000):
    whole, part = 8 * m * m / 1e9, 8 * m * 2000 / 1e9
    print(f"{m:7,} rows: K takes {whole:6.2f} GB, and 2,000 columns {part:.2f} GB")


# %% [markdown]
# Adult, with its 18,419 rows, is already too much for Binder, the free notebook service that gives
# a reader 2 GB at most. But neighbouring bumps are nearly alike, so we hardly need them all. The
# [**Nyström**](glossary.md#nystrom-method) method puts bumps on a random subset $L$ of the rows
# only, and still fits every row.
#
# Write $\mathbf K_{XL}$ for the kernel between all rows and these landmarks, and $\mathbf K_{LL}$
# for that among the landmarks. $B$ now has one row for each landmark, and the penalty is the same
# trace as before:
#
# $$ \min_{B, b} \; \|\mathbf K_{XL} B + \mathbf{1} b^\top - T\|_F^2 + \alpha \operatorname{tr}(B^\top \mathbf K_{LL} B) \tag{8.7} $$
#
# This is nearly chapter 5's ridge regression, with one feature for each bump. Only the penalty
# differs. To see how, take the pencil's two bumps as the landmarks. Each is $\frac12$ at the other,
# so the heights $(\beta_1, \beta_2)$ cost $\beta_1^2 + \beta_1 \beta_2 + \beta_2^2$. The heights
# $(1, 1)$ cost 3, and $(1, -1)$ cost only 1, where plain ridge would charge 2 for both.

# %%
draw.two_bumps(overlap=0.5)


# %% [markdown]
# The picture shows why: bumps that pile up make a large curve, and bumps that cancel a small one.
#
# It also shows the way out. Use the sum and the difference as the features, each scaled to cost 1.
# The heights are then $W_1 (1, 1) / \sqrt3 + W_2 (1, -1)$. Put that into the cost, and the cross
# terms cancel, which leaves $W_1^2 + W_2^2$: the plain ridge penalty.
#
# You met $(1, 1)$ and $(1, -1)$ in chapter 4. They are the [eigenvectors](glossary.md#eigenvector)
# of $\mathbf K_{LL}$, and the same recipe works for any landmarks. Take the eigenvectors of length
# 1, divide each by the root of its eigenvalue, and make them the columns of a matrix $R$. This is
# called *whitening*, and gives $R^\top \mathbf K_{LL} R = I$. With $B = RW$ and the features
# $F = \mathbf K_{XL} R$, the problem is
#
# $$ \min_{W, b} \; \|F W + \mathbf{1} b^\top - T\|_F^2 + \alpha \|W\|_F^2 . \tag{8.8} $$
#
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
Z = SparseLabelEncoder(random_state=0).fit_transform(Y)
exact = kernel_ridge(kernel(X, X), alpha)(Z)
assert np.allclose(landmark_ridge(kernel, X, X, alpha)(Z).fitted, exact.fitted)

theirs = Nystroem("laplacian", gamma=1 / 0.5, n_components=50, random_state=0).fit(X)
F = theirs.transform(X)
ours = landmark_ridge(kernel, X, theirs.components_, alpha)(Z)
assert np.allclose(ours.fitted, Ridge(alpha).fit(F, Z).predict(F))


# %% [markdown]
# We now have three ridge solvers, and one function to choose among them. The linear kernel goes
# through $\mathbf K$ only when there are more features than rows, since $\mathbf K$ is then the
# smaller matrix. A request that cannot fit in memory is refused before anything is allocated.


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
# Here is the plane again, with only 20 of its 600 rows as landmarks.


# %%
def show_landmarks(count):
    kernel, landmarks = Kernel("laplacian", 0.5), X[:count]  # X is in random order
    ridge = landmark_ridge(kernel, X, landmarks, alpha)
    predict = fit_slem(kernel, ridge, landmarks, Y)
    draw.landmarks(landmarks, predict, exact_match(Y_test, predict(X_test)))


show_landmarks(20)

# %% [markdown]
# The rings are taking shape. How many landmarks does it take before more no longer raise the score?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_landmarks, "landmarks", [3, 5, 10, 20, 50, 100, 200, 600], start=20)

# %% [markdown]
# About 200 score as well as all 600, which give the exact solution. Every row still takes part
# in the fit; the landmarks only limit the shapes that $h$ can take. Data with more features need
# more of them than this plane does.
#
# Landmarks are our second safeguard on the published method: the estimator is exact up to 2,000
# rows and uses 2,000 landmarks above that.
#
# ## Where it fails: the wrong bandwidth
#
# Sweep the bandwidth of the RBF kernel on the plane, and score both the training rows and the test
# rows.

# %%
bandwidths = np.geomspace(0.002, 5, 16)
by_bandwidth = {"training rows": [], "test rows": []}
for bandwidth in bandwidths:
    predict = fit_exact(Kernel("rbf", bandwidth), X, Y)
    by_bandwidth["training rows"].append(exact_match(Y, predict(X)))
    by_bandwidth["test rows"].append(exact_match(Y_test, predict(X_test)))
draw.bandwidth_curves(bandwidths, by_bandwidth, default=default_bandwidth("rbf", X))

# %% [markdown]
# Too narrow, and each bump covers only its own row: the model recites the training labels and knows
# nothing between them. Too wide, and all rows look alike. The authors' rule is a little wide here,
# but usable. With many features it does worse. Their distances are all much the same, so their
# *standard deviation* stays put while the distances themselves grow.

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
#
# ## What you learned
#
# - A kernel model is a sum of bumps, one on each training row. The dual weights are their heights.
# - Ridge regression needs only inner products, so a kernel can replace them. The alternation is
#   unchanged.
# - The authors' program uses a linear plus RBF kernel, and its accuracy depends on that.
# - Landmarks turn kernel ridge back into linear ridge, in memory proportional to $m$.
# - The bandwidth matters, and the published rule for it fails with many independent features.
#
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
#
# ## Exercises
#
# **8.1** Could the kernel $(1 + x x')^2$ unmask the middle class? Decide from its features, then
# try.
#
# <details><summary>Answer</summary>
#
# Its features are $(1, \sqrt2\, x, x^2)$. So $h$ can be a parabola, which can rise and fall.
#
# ```python
# parabolas = kernel_ridge((1 + x @ x.T) ** 2, 0.01)(one_hot(u[:, None], [3])).fitted
# print(np.bincount(parabolas.argmax(axis=1)))
# ```
#
# </details>
#
# **8.2** What does an RBF model predict far from every training row? What would it predict without
# the intercept?
#
# <details><summary>Answer</summary>
#
# All the kernel values are zero there, so it predicts $b$. By equation 8.3 that is a weighted mean
# of the training codes, which decodes to a sensible default. Without an intercept it would predict
# the code 0, which ties all the correlations in LOMP.
#
# </details>
#
# **8.3** Solve equation 8.3 for a bandwidth so narrow that $\mathbf K = I$. What are the
# predictions on the training rows?
#
# <details><summary>Answer</summary>
#
# $g$ is constant, so $b = \bar t$ and $\beta_i = (t_i - \bar t) / (1 + \alpha)$. Each prediction is
# $(t_i + \alpha \bar t) / (1 + \alpha)$: its own $t_i$, pulled a little towards the mean. That is
# the left end of the last figure.
#
# ```python
# fitted = kernel_ridge(np.eye(len(Z)), alpha)(Z).fitted
# print(np.allclose(fitted, (Z + alpha * Z.mean(axis=0)) / (1 + alpha)))
# ```
#
# </details>
#
# ## Further reading
#
# - B. Schölkopf and A. Smola, *Learning with Kernels*, MIT Press, 2002. Which functions are
#   kernels, and why.
# - C. Williams and M. Seeger, "Using the Nyström Method to Speed Up Kernel Machines", *Advances
#   in Neural Information Processing Systems* 13, 2001.
# - A. Rudi, R. Camoriano and L. Rosasco, "Less is More: Nyström Computational Regularization",
#   *Advances in Neural Information Processing Systems* 28, 2015. How few landmarks are enough.
#
# ## Next
#
# Every stage is built. [Chapter 9](09_estimator.ipynb) puts them in one estimator.
