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
# # 11. Super-classes and distances
#
# Modelling dependence costs rows, so we should model only what is worth it. Two targets can go
# together merely because both follow from the features, and binary relevance (BR) already handles
# that. How do we find the dependence that is *left over* once the features are known?
#
# This chapter has one idea: **predict each target by itself, and see whether the errors go
# together.** The paper's last two baselines both start there. One merges the targets whose errors
# are correlated. The other uses that correlation to decide which class vector is nearest to a
# prediction.
#
# **After this chapter you can**
#
# - test whether two targets' errors are dependent, with the χ² test;
# - explain a Mahalanobis distance, and draw it as an ellipse;
# - write both baselines, ESC and gMML, and say when each goes wrong.
#
# There are two halves, which make two sittings: the χ² test with ESC, and then the Mahalanobis
# distance with gMML.
#
# **Both are our reconstructions**, and may be weaker than the originals. We could not check gMML's
# details against a source, so trust it least.

# %%
import numpy as np
import pandas as pd
from scipy import stats
from scipy.linalg import fractional_matrix_power as power
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors

from exercises import check
from figures import baselines as draw
from figures.slider import slider
from slem import exact_match, hamming_score
from slem.baselines import GMML, BinaryRelevance, ClassPowerset, SuperClassEnsemble
from slem.datasets import make_mdc
from slem.grouping import pairwise_information
from slem.onehot import one_hot

# %% [markdown]
# ## Errors that go together
#
# Here are twenty more birds that look alike. This time both targets are questions, answered by 0
# for no and 1 for yes. Does the bird dive? Does it eat fish?

# %%
counts = np.array([[8, 0], [3, 9]])
birds = np.repeat(list(np.ndindex(2, 2)), counts.ravel(), axis=0)
draw.bird_counts(counts, **{"dives": ["no", "yes"], "eats fish": ["no", "yes"]})

# %% [markdown]
# Most of them dive, and most do not eat fish. So BR predicts a diver that eats no fish, and is
# wholly right about only three birds. Count its errors, calling the two targets $a$ and $b$:
#
# | | $b$ wrong | $b$ right | total |
# |---|---|---|---|
# | **$a$ wrong** | 0 | 8 | 8 |
# | **$a$ right** | 9 | 3 | 12 |
# | **total** | 9 | 11 | 20 |
#
# BR is wrong about diving for 8 birds of 20, and about fish for 9. If those errors were
# independent, we would expect both at once for $20 \cdot \frac{8}{20} \cdot \frac{9}{20} = 3.6$
# birds. We see none. One error tells us a lot about the other, and that is information which BR has
# left unused.
#
# ## The χ² test
#
# Could a gap of 3.6 birds be luck? A statistical test starts from a
# [**null hypothesis**](glossary.md#null-hypothesis), here that the errors are independent, and asks
# how surprising the data would be if it were true. Pearson's
# [**χ² test**](glossary.md#chi-squared-test) ("chi squared") measures the surprise by adding up
# (observed − expected)² / expected over the four cells.
#
# The expected counts are 3.6 and 4.4 in the first row, and 5.4 and 6.6 in the second. The totals
# are fixed, so a bird that is missing from one cell must turn up in the next, and all four cells
# are off by the same 3.6:
#
# $$ \chi^2 = 3.6^2 \left( \frac{1}{3.6} + \frac{1}{4.4} + \frac{1}{5.4} + \frac{1}{6.6} \right) = 10.9 . $$
#
# Now the same with letters, for $n$ rows. Write $e_a$ and $e_b$ for the two error rates, and
# $e_{ab}$ for the share of rows with both wrong. We observe $n\, e_{ab}$ rows with both wrong and
# expect $n\, e_a e_b$, so every cell is off by $n (e_{ab} - e_a e_b)$. Each expected count is $n$
# times one of $e_a$ and $1 - e_a$, times one of $e_b$ and $1 - e_b$. So the sum of the four
# fractions splits into two factors:
#
# $$ \frac1n \Big( \frac{1}{e_a} + \frac{1}{1 - e_a} \Big) \Big( \frac{1}{e_b} + \frac{1}{1 - e_b} \Big)
#    = \frac{1}{n\, e_a (1 - e_a)\; e_b (1 - e_b)} . $$
#
# Multiply that by the square of what each cell is off by:
#
# $$ \chi^2_{ab} = n \, \frac{(e_{ab} - e_a e_b)^2}{e_a (1 - e_a)\; e_b (1 - e_b)} = n \, r_{ab}^2 . \tag{11.1} $$
#
# For the last step, mark each error with a 1 and each right answer with a 0. A column of such marks
# has the mean $e_a$ and the variance $e_a (1 - e_a)$. The product of two marks is 1 only when both
# are wrong, so the two columns have the covariance $e_{ab} - e_a e_b$. A covariance divided by both
# standard deviations is a correlation. So $r_{ab}$ is simply the **correlation of the errors**.


# %%
def chi_squared(wrong):
    """Return equation 11.1 for each two columns of `wrong` (n, q)."""
    return len(wrong) * np.corrcoef(wrong.T) ** 2


ours = chi_squared(birds != [1, 0])[0, 1]
assert np.isclose(ours, stats.chi2_contingency([[0, 8], [9, 3]], correction=False).statistic)
print(f"χ² = {ours:.1f}")

# %% [markdown]
# SciPy agrees with us. Is 10.9 a lot? Let us see what luck can do. We make up many studies in which
# the two targets' errors really are independent, and compute χ² for each.

# %%
rng = np.random.default_rng(0)
by_luck = np.array([chi_squared(rng.random((200, 2)) < [0.4, 0.45])[0, 1] for _ in range(4000)])
critical = stats.chi2.isf(0.05, df=1)
print(f"luck passes {critical:.2f} in {np.mean(by_luck > critical):.0%} of the studies")

# %%
draw.lucky_chi_squared(by_luck, critical, ours)

# %% [markdown]
# Under the null hypothesis, χ² is usually small. Whatever the error rates, given enough rows, its
# values follow a known curve, the *χ² distribution*. That has one *degree of freedom* here
# (`df=1`), because with the totals fixed, one cell of the table decides the other three. The point
# that luck passes one time in twenty, 3.84, is called the *critical value*. Our birds are far
# beyond it, so we reject the null hypothesis. Chapter 12 says more about such tests.
#
# ## Dependent labels, and dependent errors
#
# The birds had no features to explain anything. Let us plant both kinds of dependence among six
# targets. Targets 0 and 1 both tell which cluster a row is in, each with slips of its own. Targets
# 2 and 4 are the two answers of one of our twenty birds, drawn at random. Targets 3 and 5 are those
# of a second bird.

# %%
rng = np.random.default_rng(0)
X = rng.normal(size=(5000, 2))
X[:, 0] += rng.choice([-4, 4], size=5000)  # two clusters, far apart
Y = np.empty((5000, 6), dtype=int)
cluster, slips = X[:, [0]] > 0, rng.random((5000, 2)) < 0.05
Y[:, [0, 1]] = np.where(slips, ~cluster, cluster)  # a slip gives the opposite answer
Y[:, [2, 4]], Y[:, [3, 5]] = rng.choice(birds, size=(2, 5000))  # two birds for each row

# %% [markdown]
# We fit BR to some rows, and mark its errors on others, since a model errs too seldom on its own
# training rows. Then we call $\chi^2_{ab} - 3.84$ the *gain* of two targets. It is positive when
# the test finds their errors dependent.

# %%
wrong = BinaryRelevance().fit(X[:2000], Y[:2000]).predict(X[2000:3000]) != Y[2000:3000]
gains = chi_squared(wrong) - critical
np.fill_diagonal(gains, 0)
draw.labels_and_errors(pairwise_information(Y), gains)


# %% [markdown]
# By their labels, on the left, all three pairs are about equally dependent. By their errors, on the
# right, the pair of targets 0 and 1 has vanished. The features explain it, so merging it would only
# waste rows.
#
# Target 1 also shows a small gain with targets 2 and 4, which we did not plant. That is luck.
# Thirteen of the fifteen pairs have independent errors, and the test of each raises a false alarm
# one time in twenty.
#
# ## ESC: merge the targets whose errors go together
#
# A *super-class* is a group of targets that is learnt as one, by the class powerset. We want to
# split the targets into groups, a *partition*, with the most gain inside them:
#
# $$ \max_{\text{partitions}} \; \sum_{a < b \text{ in one group}} \mathrm{gain}_{ab} . \tag{11.2} $$
#
# A pair with a negative gain lowers the sum, which is what keeps us from merging everything. There
# are far too many partitions to try them all, so we search by *hill climbing*, which makes one
# small improvement at a time. Start with every target alone. Pick a target, move it to the group
# where it gains most, and repeat.


# %%
def best_partition(gains, n_sweeps=5):
    targets = np.arange(len(gains))
    group_of = targets.copy()
    for target in np.tile(targets, n_sweeps):
        group_of[target] = np.argmax([gains[target, group_of == g].sum() for g in targets])
    return sorted(tuple(targets[group_of == g].tolist()) for g in np.unique(group_of))


groups = best_partition(gains)
for group in groups:
    print(f"targets {group}: {len(np.unique(Y[:, group], axis=0))} classes")
print(f"all six as one: {len(np.unique(Y, axis=0))} classes")


# %% [markdown]
# Both planted pairs are together, and the false alarm has swept target 1 in with one of them. It
# remains to fit chapter 10's class powerset (CP) inside each.


# %%
def super_classes(groups, X, Y, X_new):
    predicted = np.empty((len(X_new), Y.shape[1]), dtype=int)
    for group in groups:
        predicted[:, group] = ClassPowerset().fit(X, Y[:, group]).predict(X_new)
    return predicted


# %% [markdown]
# The *ensemble of super-classes* (ESC) adds two safeguards. Our climb can stop at a partition that
# no single move improves, although a better one exists. So ESC searches by
# [simulated annealing](glossary.md#simulated-annealing), which also accepts some bad moves, at
# first often and then ever more rarely. And one sample of errors is noisy, as we saw. So it repeats
# everything on ten random halves of the rows, and lets the ten models vote on each target.


# %%
def table_of_scores(true, predictions):
    metrics = {"Hamming score": hamming_score, "exact match": exact_match}
    rows = {name: [f(true, p) for f in metrics.values()] for name, p in predictions.items()}
    return pd.DataFrame(rows, list(metrics)).round(3)


X_train, Y_train, X_test, Y_test = X[:3000], Y[:3000], X[3000:], Y[3000:]
esc = SuperClassEnsemble(random_state=0).fit(X_train, Y_train)
for a, b in [(2, 4), (3, 5), (0, 1), (1, 2)]:
    together = [any({a, b} <= set(group) for group in found) for found in esc.partitions_]
    print(f"{sum(together):2} of the package's 10 models merge targets {a} and {b}")

# %%
predictions = {
    "BR": BinaryRelevance().fit(X_train, Y_train).predict(X_test),
    "CP": ClassPowerset().fit(X_train, Y_train).predict(X_test),
    "ours": super_classes(groups, X_train, Y_train, X_test),
    "ESC": esc.predict(X_test),
}
table_of_scores(Y_test, predictions)

# %% [markdown]
# BR keeps predicting the rare diver that eats no fish, and seldom has a whole row right. Our
# partition wins all of CP's exact match with far fewer classes, and the package's ensemble does the
# same. Its models agree on the planted pairs, and the vote outweighs any one's false alarm.
#
# BR still has the best Hamming score. That is the trade of chapter 10: the diver that eats no fish
# has the likelier answer to each question, although it is an unlikely bird.
#
# ## The Mahalanobis distance
#
# There is a second way to use correlated errors, and it needs no merging. Go back to the twenty
# birds, and predict their two answers by *regression*. With no features to go on, a regression
# predicts the mean: $h = (0.6, 0.45)$. The four class vectors are the corners of a square, and $h$
# lies inside it.
#
# Which corner should we answer with? The nearest is $(1, 0)$, which is BR's rare bird again. But
# look at the errors $h - y$ that this regression makes. Nearly every bird is at $(0, 0)$ or
# $(1, 1)$, so nearly every error points along the diagonal. Their *covariance matrix* $C$ records
# this. It has the two errors' variances on its diagonal, and their covariance off it.

# %%
h = birds.mean(axis=0)
C = (h - birds).T @ (h - birds) / len(birds)
print("h =", h)
print(C.round(4))

# %% [markdown]
# A long error along the diagonal is ordinary, and even a short one across it is rare. So we should
# measure each difference against the errors that are usual in its direction.
#
# With a single number we would divide by the standard deviation, so that a difference $e$ has the
# squared length $e^2 / \sigma^2$. We can do the same here, one direction at a time. The two
# variances are nearly equal, so for the pencil take both as 0.24. Then $C$ only stretches the two
# diagonals of the square, without turning them:
#
# $$ C \begin{pmatrix} 1 \\ 1 \end{pmatrix} = 0.42 \begin{pmatrix} 1 \\ 1 \end{pmatrix} , \qquad
#    C \begin{pmatrix} 1 \\ -1 \end{pmatrix} = 0.06 \begin{pmatrix} 1 \\ -1 \end{pmatrix} . $$
#
# Such directions are the matrix's [eigenvectors](glossary.md#eigenvector). The two factors are its
# *eigenvalues*, and they are the variances of the errors in those directions. So split a difference
# into a part along the birds' diagonal and a part across it, and divide each square by its own
# variance:
#
# $$ \frac{\text{along}^2}{0.42} + \frac{\text{across}^2}{0.06} . $$
#
# A squared step across now counts seven times as much as one along. We need not find the directions
# each time. The inverse $C^{-1}$ has the same eigenvectors, with the eigenvalues $1 / 0.42$ and
# $1 / 0.06$, so it does the splitting and the dividing at once:
#
# $$ \operatorname{dist}^2(h, y) = (h - y)^\top M \, (h - y) , \qquad M = C^{-1} . \tag{11.3} $$
#
# This is the [**Mahalanobis distance**](glossary.md#mahalanobis-distance). The matrix $M$ gives
# each direction its own weight, and $M = I$ is the ordinary, Euclidean, distance. The points at one
# distance from $h$ form an ellipse, which is long where the weight is small. Grow it until it
# touches a corner.

# %%
metrics = {"Euclidean": np.eye(2), "Mahalanobis": np.linalg.inv(C)}
draw.nearest_corner(metrics, h, counts)

# %%
corners = list(np.ndindex(2, 2))
distances = {name: [(h - y) @ M @ (h - y) for y in corners] for name, M in metrics.items()}
pd.DataFrame({"birds": counts.ravel(), **distances}, map(str, corners)).T.round(2)


# %% [markdown]
# The table has the squared distances. The circle touches the rare bird, but the ellipse touches the
# most common one, which is the best answer for exact match. The regression never looked at two
# targets together. All the dependence is in the distance. This is one example and no law: a
# covariance matrix is only a summary of the joint distribution, so the nearest corner need not
# always be the most probable.
#
# ## gMML: learn the distance
#
# Choosing $M$ from data is called [metric learning](glossary.md#metric-learning), and it is the
# idea of the baseline gMML. That is SLEM's nearest relative. It writes every target in one-hot
# form, without pairing, to make a vector $v$. A [ridge regression](glossary.md#ridge-regression)
# $h$ predicts $v$. It then answers with the training class vector that is nearest to $h(x)$ under
# $M$.
#
# It asks two things of $M$. A prediction $h_i$ should be *near* its own $v_i$, as above. And it
# should be *far* from the $v_j$ of the rows that it might be confused with. Those are row $i$'s
# [nearest neighbours](glossary.md#nearest-neighbours) in $x$ that have another class vector. Each
# demand gives a set of differences, which we sum up in a *scatter matrix*. That is a covariance
# matrix without the division by the number of rows:
#
# $$ \begin{aligned} S &= \sum_i (h_i - v_i)(h_i - v_i)^\top, \\
#    D &= \sum_i \sum_{\text{such } j} (h_i - v_j)(h_i - v_j)^\top . \end{aligned} \tag{11.4} $$


# %%
def scatter_matrices(X, H, V):
    neighbours = NearestNeighbors(n_neighbors=20).fit(X).kneighbors(return_distance=False)
    own = H - V
    others = H[:, None] - V[neighbours]  # row, neighbour, entry of v
    others = others[(V[:, None] != V[neighbours]).any(axis=2)]
    return own.T @ own, others.T @ others


# %% [markdown]
# How do we meet both demands? Suppose first that $v$ has only one entry, so that $S$, $D$ and the
# weight $M$ are plain numbers. The squared distances that should be small add up to $MS$, which
# asks for a small weight. The squared distances that should be large add up to $MD$. We could
# subtract those, but $MS - MD$ is a straight line, and has no minimum. So gMML measures them with
# the *inverse* weight, and makes that small. The result, $D / M$, asks for a large weight, since it
# shrinks as $M$ grows. The total $MS + D/M$ has the derivative $S - D / M^2$, and so is least at
#
# $$ M = \sqrt{D / S} . $$
#
# Read that for any one direction. The weight is large where rows with different labels lie far
# apart, since a difference in that direction is evidence. It is small where the regression merely
# errs.
#
# The square root is the *geometric mean* of $1/S$ and $D$, which gives gMML its g. To favour one
# demand over the other, weight the mean by a [hyperparameter](glossary.md#hyperparameter) $t$ from
# 0 to 1:
#
# $$ M = (1 / S)^{1 - t} \, D^{\,t} = \frac{(S D)^t}{S} . \tag{11.5} $$
#
# At $t = 0$ only the errors count, and we have the Mahalanobis distance of equation 11.3. At
# $t = 1$ only the neighbours count.
#
# For vectors we need powers of a matrix. Like $C^{-1}$, each of our matrices describes an ellipse:
# it has axes, its eigenvectors, and a weight along each, its eigenvalues. To take a power of it,
# keep the axes, and take that power of each weight. So $S^{1/2}$ is the matrix whose square is $S$.
# We quote the solution for matrices, without proof. It is equation 11.5 with each $S$ split into
# two halves, one on either side, which keeps $M$ symmetric:
#
# $$ M = S^{-1/2} \big( S^{1/2} D \, S^{1/2} \big)^{t} \, S^{-1/2} . \tag{11.6} $$


# %%
def geometric_mean(S, D, t):
    root, inverse_root = power(S, 0.5), power(S, -0.5)
    return inverse_root @ power(root @ D @ root, t) @ inverse_root


print(geometric_mean(S=np.diag([9, 1]), D=np.diag([4, 4]), t=0.5).round(2))

# %% [markdown]
# With diagonal matrices each axis is a problem of its own, and the weights are $\sqrt{4/9}$ and
# $\sqrt{4/1}$, as they should be.
#
# ### Optional: a picture of equation 11.6
#
# A first reading may skip to the next heading. Each demand alone has its ellipse, with the matrix
# $S^{-1}$ or $D$, and we want one in between. We know how to take the mean axis by axis, but the
# two ellipses have different axes. The way out is to squeeze the plane until the first is a circle,
# for which any axes will do.

# %%
S, D = np.diag([4.0, 1.0]), np.array([[1.25, 2.0], [2.0, 5.0]])
draw.between_ellipses(S, D, t=0.5)

# %% tags=["slider", "nbval-ignore-output"]
slider(lambda t: draw.between_ellipses(S, D, t), "t", [0, 0.25, 0.5, 0.75, 1], start=0.5)

# %% [markdown]
# As $t$ grows, the blue ellipse travels from one to the other. Here is its midpoint in numbers,
# which is equation 11.6 from the inside out.
#
# 1. **Squeeze** the plane sideways by 2. That multiplies the first row and the first column of each
#    matrix by 2, which is what the two $S^{1/2}$ do. So $S^{-1}$ becomes the identity, and $D$
#    becomes $\left(\begin{smallmatrix} 5 & 4 \\ 4 & 5 \end{smallmatrix}\right)$.
# 2. **Take the mean along each axis.** That ellipse's axes are the two diagonals. Its weights along
#    them are 9 and 1, and the circle's are 1 and 1. The geometric means are 3 and 1, which makes
#    $\left(\begin{smallmatrix} 2 & 1 \\ 1 & 2 \end{smallmatrix}\right)$.
# 3. **Stretch back.** Halve the first row and the first column.

# %%
assert np.allclose(geometric_mean(S, D, 0.5), [[0.5, 0.5], [0.5, 2]])


# %% [markdown]
# ### The whole method
#
# One detail is left. Each one-hot block sums to 1, and so do its predictions. So the errors in a
# block always add up to 0. In that direction they have no variance, and we would divide by zero:
# $S$ has no inverse. We add a small number to both diagonals, as ridge regression does.


# %%
def gmml(X, Y, X_new, t):
    sizes = Y.max(axis=0) + 1
    V, vectors = one_hot(Y, sizes), np.unique(Y, axis=0)
    regression = Ridge(alpha=10).fit(X, V)
    S, D = scatter_matrices(X, regression.predict(X), V)
    small = 0.1 * np.eye(len(S))
    M = geometric_mean(S + small, D + small, t).real
    distances = cdist(regression.predict(X_new), one_hot(vectors, sizes), "mahalanobis", VI=M)
    return vectors[distances.argmin(axis=1)]


assert np.array_equal(
    gmml(X_train, Y_train, X_test, 0.5), GMML().fit(X_train, Y_train).predict(X_test)
)

# %% [markdown]
# The package's `GMML` predicts the same for every test row.
#
# ## Where it fails: a distance that stresses the noise
#
# Take chapter 10's four targets that share all their noise, and vary $t$.

# %%
X, Y = make_mdc(4000, n_features=5, n_classes=[3] * 4, dependence=1, noise=2, random_state=0)
models = {"BR": BinaryRelevance(), "CP": ClassPowerset()}
models |= {f"gMML, t = {t}": GMML(t=t) for t in (0, 0.5, 0.7)}
predictions = {name: m.fit(X[:1000], Y[:1000]).predict(X[1000:]) for name, m in models.items()}
table_of_scores(Y[1000:], predictions)

# %% [markdown]
# At $t = 0$ gMML matches CP's exact match with a single regression, just as it did for the birds.
# At 0.5 the gain is gone, and at 0.7 exact match collapses. Why?
#
# Close neighbours have nearly the same prediction, so $h_i - v_j$ is nearly $h_j - v_j$, which is
# row $j$'s own error. When the labels are noisy, $D$ is therefore made of much the same differences
# as $S$, and is close to a multiple of it. A multiple scales all distances alike, and cannot change
# which class vector is nearest. So put $D = S$ in equation 11.5, which gives
# $M = S^{2t} / S = S^{2t - 1}$. At $t = 0.5$ that is the identity, so gMML uses the Euclidean
# distance and scores like BR. Above 0.5 the usual errors get a *large* weight, and it avoids the
# very class vectors that are common.
#
# We do not know which $t$ the paper's authors used, and we tune no method in chapter 13. So we keep
# the plain geometric mean, 0.5. On data like these that weakens gMML, and so favours SLEM. The
# wider lesson is that one hyperparameter can make a rival look strong or hopeless. When a paper
# beats a baseline, ask how the baseline was set.
#
# ## What you learned
#
# - The dependence that matters is what remains once the features are known. It shows as correlation
#   between the errors of separate models.
# - The χ² statistic of two targets' errors is $n$ times their squared correlation. ESC merges the
#   targets for which it is large.
# - A Mahalanobis distance gives a small weight to the directions in which errors are usual. gMML
#   decodes a regression with such a distance, and much depends on its hyperparameter $t$.
#
# ## Quick questions
#
# **Q11.1** Two targets both follow one feature closely. BR's few errors on them are independent.
# Does ESC merge them?
#
# <details class="choice"><summary>Yes, since their mutual information is high</summary>
#
# **Wrong.** ESC never looks at that. Dependence that the features explain needs no merging.
#
# </details>
#
# <details class="choice"><summary>Yes, since both are right on nearly every row</summary>
#
# **Wrong.** The expected counts allow for that. Only a departure from them raises χ².
#
# </details>
#
# <details class="choice"><summary>Usually not, since their gain is usually negative</summary>
#
# **Right.** Independent errors pass the critical value only one time in twenty.
#
# </details>
#
# **Q11.2** The regression errs a lot in one direction, and $D$ is the same in all. What does gMML
# do with that direction?
#
# <details class="choice"><summary>It gives it a small weight, so the ellipse is long there</summary>
#
# **Right.** The weight is $\sqrt{D / S}$. A large difference says little where large errors are
# usual.
#
# </details>
#
# <details class="choice"><summary>It gives it a large weight, to punish the errors</summary>
#
# **Wrong.** $M$ is learnt after the regression and cannot improve it. It only says how far to trust
# each direction.
#
# </details>
#
# <details class="choice"><summary>It drops the direction</summary>
#
# **Wrong.** The weight is small but never zero, since the term $D / M$ would then be infinite.
#
# </details>
#
# **Q11.3** The errors of two targets have the correlation 0.1. You mark them on 1,000 rows in place
# of 100. What happens to their gain?
#
# <details class="choice"><summary>Nothing, since the correlation is the same</summary>
#
# **Wrong.** Equation 11.1 multiplies by the number of rows.
#
# </details>
#
# <details class="choice"><summary>It turns from negative to positive</summary>
#
# **Right.** χ² goes from 1 to 10. It measures the evidence for a dependence, and not its strength.
# So on a large table ESC merges even weakly related targets, and its groups can grow huge.
#
# </details>
#
# ## Exercises
#
# **11.1** With $S = \operatorname{diag}(16, 1)$, $D = \operatorname{diag}(4, 9)$ and $t = 0.5$,
# find $M$ with a pencil. What are the squared distances of $(2, 0)$ and $(0, 1)$ from a prediction
# at the origin?

# %% tags=["exercise"]
weights = ...  # the two entries of the diagonal of M
squared_distances = ...

check("11.1", weights, squared_distances)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Both matrices are diagonal, so use equation 11.5 on each axis. Then use equation 11.3 with your
# $M$.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The weights are $\frac12$ and 3, and the squared distances 2 and 3. So $(2, 0)$ is the nearer,
# although by Euclidean distance it is twice as far.
#
# ```python
# weights = np.sqrt([4 / 16, 9 / 1])
# squared_distances = weights * [2**2, 1**2]
# print(weights, squared_distances)
# ```
#
# </details>
#
# **11.2** Can two targets have dependent errors although they are independent given $x$? Think of
# two targets that both ask whether one feature, plus noise of their own, is above zero.
#
# <details><summary>Hint</summary>
#
# For which values of the feature is each classifier likely to be wrong?
#
# </details>
#
# <details><summary>Answer</summary>
#
# Yes. Both classifiers are unsure near zero and sure far from it, so their errors fall on the same
# rows. ESC then merges targets that gain nothing from it. Correlated errors are a sign of
# conditional dependence, and no proof.
#
# </details>
#
# **11.3** ESC changed the classes, and gMML the distance. A third baseline changes the *features*.
# KRAM, an earlier method by SLEM's authors, appends to each row a count for each class of each
# target: how many of the row's $k$ nearest training rows have that class. Every target's classifier
# then sees what is usual nearby for all the targets. (We had only the abstract of that paper.)
#
# Write the counts. Think about which rows may count as a *training* row's neighbours. The check
# then races your KRAM against BR in `compare`, the next chapter's tool, on classes that form rings.


# %% tags=["exercise"]
def neighbour_counts(X, V, k, X_new=None):
    """Add up the one-hot labels V of the k rows of X nearest to each row of X_new, or else of X."""
    raise NotImplementedError


class KRAM(BaseEstimator):
    def fit(self, X, Y):
        self.X_, self.V_ = X, one_hot(Y, Y.max(axis=0) + 1)
        extra = neighbour_counts(X, self.V_, 8)
        self.model_ = BinaryRelevance().fit(np.hstack([X, extra]), Y)
        return self

    def predict(self, X):
        extra = neighbour_counts(self.X_, self.V_, 8, X)
        return self.model_.predict(np.hstack([X, extra]))


points = np.random.default_rng(0).normal(size=(300, 2))
radius = np.hypot(*points.T)
rings = points, np.column_stack([np.digitize(radius, [0.9, 1.5]), np.digitize(radius, [1.2])])
check("11.3", neighbour_counts, KRAM, rings)

# %% [markdown]
# <details><summary>Hint</summary>
#
# A training row is its own nearest neighbour. If it counted itself, its label would be among its
# features, which is never so for a new row. `scatter_matrices` shows how to leave it out.
#
# </details>
#
# <details><summary>Answer</summary>
#
# Given `None`, `kneighbors` finds the neighbours of the training rows, and leaves each row itself
# out.
#
# ```python
# from slem.evaluation import compare
#
#
# def neighbour_counts(X, V, k, X_new=None):
#     nearest = NearestNeighbors(n_neighbors=k).fit(X).kneighbors(X_new, return_distance=False)
#     return V[nearest].sum(axis=1)
#
#
# race = compare({"KRAM": KRAM(), "BR": BinaryRelevance()}, {"rings": rings}, progress=False)
# print(race.groupby("model")["exact_match"].mean().round(2))
# ```
#
# KRAM wins by a wide margin. But is that because it models dependence? The counts also let a linear
# classifier follow a curved boundary. Chapter 13 asks the same question of SLEM.
#
# </details>
#
# ## Further reading
#
# - Read, Bielza and Larrañaga, "Multi-dimensional classification with super-classes", *IEEE
#   Transactions on Knowledge and Data Engineering*, 2014. The source of ESC.
# - Ma and Chen, "Multi-dimensional classification via a metric approach", *Neurocomputing*, 2018.
#   The source of gMML.
# - Zadeh, Hosseini and Sra, "Geometric mean metric learning", ICML 2016. It proves equation 11.6.
# - Jia and Zhang, "Multi-dimensional classification via kNN feature augmentation", AAAI 2019. The
#   source of KRAM.
#
# ## Next
#
# We have all the contestants. [Chapter 12](12_a_fair_comparison.ipynb) sets the rules of the race.
