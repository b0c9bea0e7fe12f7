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
# # SLEM in an hour
#
# You have four measurements of a penguin. What species is it, which island does it live on, and is
# it female or male? Each question is a choice among several classes, and the answers hang together:
# in our data every Gentoo lives on Biscoe island. Predicting several such *targets* at once is
# called [multi-dimensional classification](glossary.md#multi-dimensional-classification).
#
# SLEM, for *sparse label encoding* ([Jia and Zhang, ICML
# 2021](https://proceedings.mlr.press/v139/jia21c.html)), turns that problem into a regression. It
# writes a penguin's three classes as one vector of real numbers, the *code*. It learns to predict
# the code from the measurements, and turns each predicted code back into classes.
#
# ![One penguin's classes are paired, made one-hot and encoded. A regression predicts the code, and LOMP decodes it.](../docs/pipeline.png)
#
# In this notebook you build all of that in about eighty lines of NumPy, check it against the `slem`
# package, and find out which of its parts matter. You need matrix products, least squares and, in
# two places, a gradient. The chapter numbers in the picture belong to the
# [full course](00_start_here.ipynb), which takes each stage slowly. You do not need it here.
#
# In JupyterLab, Shift+Enter runs a cell and moves to the next. If you meet a `NameError`, choose
# *Run All Above Selected Cell* in the Run menu: Binder forgets its variables after ten idle minutes.
#
# ## The penguins
#
# We keep 100 penguins aside as a test set. Each measurement is scaled so that it runs from 0 to 1
# in the training set. This step matters: we will compute distances between penguins, and unscaled
# grams would drown out millimetres.

# %%
import numpy as np
from sklearn.model_selection import train_test_split

from exercises import check
from figures import hour as draw
from slem.datasets import load_penguins

measurements, labels = load_penguins(return_X_y=True)
X, X_test, Y, Y_test = train_test_split(
    measurements.to_numpy(float), labels.to_numpy(str), test_size=100, random_state=0
)
low, high = X.min(axis=0), X.max(axis=0)
X, X_test = (X - low) / (high - low), (X_test - low) / (high - low)

print(f"X has shape {X.shape}, Y has shape {Y.shape}, and Y begins\n{Y[:3]}")
draw.penguins(measurements, labels)

# %% [markdown]
# The three panels show the same birds, by two of their four measurements. The species form three
# clusters, and within each the males have the larger bills. But the upper left cluster, the Adelies,
# is a mixture of all three islands. Expect island to be the hard target.
#
# A row of $Y$, with one class for each target, is called a *class vector*. The first five steps turn
# class vectors into codes and back. They do not use the measurements at all.
#
# ## 1. Pair the targets
#
# One classifier for each target would ignore how the targets depend on each other. One classifier
# for whole class vectors would see all of that dependence, but the number of its classes multiplies
# with each target, and soon most of them have hardly any examples.
#
# SLEM takes a middle way, and merges the targets two at a time into *groups*. It sorts them by their
# number of classes, and pairs the smallest with the largest, then the second smallest with the
# second largest, and so on. That keeps any one group from growing very large. If the number of
# targets is odd, the largest is first set aside as a group by itself.
#
# A group's classes are the combinations that occur in the training set. We list them in a table.


# %%
def make_groups(Y):
    """Return the columns of Y in each group, and each group's table of classes."""
    n_classes = [len(np.unique(column)) for column in Y.T]
    order = np.argsort(n_classes, kind="stable").tolist()
    alone = [[order.pop()]] if len(order) % 2 else []
    groups = [[order[i], order[-1 - i]] for i in range(len(order) // 2)] + alone
    return groups, [np.unique(Y[:, group], axis=0) for group in groups]


groups, tables = make_groups(Y)
sizes = [len(table) for table in tables]
print("groups:", [list(labels.columns[group]) for group in groups], "with sizes", sizes)
draw.groups(Y, groups, tables)

# %% [markdown]
# Sex and species have become one target with 6 classes, and island stays alone with 3. So there are
# $k = 2$ groups, with $s = 9$ classes in all. From here on the first group is blue and the second
# orange.
#
# ## 2. Write the classes as a one-hot vector
#
# A regression needs numbers, but it would not do to number the classes. Halfway between a female
# Adelie (0) and a female Gentoo (2) is not a female Chinstrap (1). Instead we give each of the $s$
# classes an entry of its own in a vector $v$. A penguin has a 1 in the entries of its classes, and 0
# elsewhere. This is [one-hot encoding](glossary.md#one-hot).


# %%
def one_hot(Y, groups, tables):
    """Turn class vectors Y into a matrix V, with a column for each class of each group."""
    columns = []
    for group, table in zip(groups, tables, strict=True):
        columns += [(Y[:, group] == classes).all(axis=1) for classes in table]
    return np.column_stack(columns).astype(float)


V = one_hot(Y, groups, tables)
draw.one_hot_rows(Y[:6], V[:6], tables)

# %% [markdown]
# Each row is one penguin's $v$. It is *sparse*, which means that most of its entries are zero. We
# know more than that: there is exactly one 1 in the blue block and one in the orange. The paper calls
# this *local sparsity*, and step 4 depends on it.
#
# **Exercise H.1** Where are the ones for a female Adelie from Torgersen?
# Replace the dots, and run the cell.

# %% tags=["exercise"]
ones_at = ...  # a list of positions in v, counting from 0

check("H.1", ones_at)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Find the two columns in the picture. The orange block does not start again from 0.
#
# </details>
#
# <details><summary>Answer</summary>
#
# Female Adelie is the first class of the blue block. Torgersen is the last of the orange block,
# which begins at position 6.
#
# ```python
# ones_at = np.flatnonzero(one_hot(np.array([["Adelie", "Torgersen", "female"]]), groups, tables))
# print(ones_at)
# ```
#
# </details>
#
# ## 3. Multiply by a random matrix
#
# The code is the one-hot vector times a fixed matrix $A$, which has $s$ columns:
#
# $$ z = A v . \tag{H.1} $$
#
# Multiplying by a vector of zeros and ones adds up the columns at the ones. So each class owns one
# column of $A$, and **a penguin's code is the sum of the columns of its classes**. Every entry of
# the code now says something about every target. That is the authors' aim: to blend the separate
# targets into one space.
#
# $A$ is not learnt. Its entries are drawn from a standard normal distribution, and each column is
# then scaled to a norm of 1. The idea comes from [compressed sensing](glossary.md#compressed-sensing):
# random vectors with many entries are nearly at right angles to each other, so a sum of a few of them
# can be taken apart again.
#
# The number of rows of $A$ is the *code length*, $s'$. The authors use $s' = s - 1$, which is 8 here.
# Let us encode one test penguin, whom we will follow from now on.


# %%
def random_matrix(length, s, seed):
    """Draw a matrix A with `length` rows and s columns. Each column has a norm of 1."""
    A = np.random.default_rng(seed).standard_normal((length, s))
    return A / np.linalg.norm(A, axis=0)


A = random_matrix(8, 9, seed=0)
PENGUIN = 2  # a row of the test set
v = one_hot(Y_test, groups, tables)[PENGUIN]
z = A @ v
print(Y_test[PENGUIN], "has v =", v)
draw.code(A, v, tables)

# %% [markdown]
# The two outlined columns belong to "male Chinstrap" and to "Dream". Their sum, on the right, is
# this penguin's code.
#
# ## 4. Find the columns again: LOMP
#
# Given only $z$, which columns were added? We cannot solve $Av = z$ in the usual way, since it has
# more unknowns than equations. We could try every possible $v$, but with many targets there are far
# too many. So we search *greedily*, for one column at a time.
#
# The inner product $a_j^\top z$ measures how much of column $a_j$ is in $z$. Ours is $z = a_4 + a_7$, so
#
# $$ a_4^\top z = \underbrace{a_4^\top a_4}_{1} + \underbrace{a_4^\top a_7}_{\text{small}} , \qquad a_2^\top z = \underbrace{a_2^\top a_4}_{\text{small}} + \underbrace{a_2^\top a_7}_{\text{small}} . $$
#
# A column that is in the sum scores about 1, and any other about 0. We take the column with the
# largest score, and subtract from $z$ the part that it explains. What is left is the *residual*, in
# which we look for the next column.

# %%
first = 4  # the first of the two columns with the top score
residual = z - (A[:, first] @ z) * A[:, first]
draw.pursuit(A.T @ z, A.T @ residual, tables)


# %% [markdown]
# On the left, the penguin's two columns share the top score, and we pick the first. (Some other
# scores are far from 0. Step 5 comes back to that.) The blue group can have no second 1, so on the
# right that whole group is closed. The best of the open columns is the penguin's other class.
#
# This search is *orthogonal matching pursuit*, and with the closing of groups it is the paper's
# *local* orthogonal matching pursuit, or **LOMP**. It takes one step for each group:
#
# 1. Among the open columns, pick the one whose inner product with the residual is largest in
#    absolute value. At first the residual is $z$ itself.
# 2. Close every column of that group.
# 3. Fit $z$ by least squares with all the columns picked so far. What they cannot fit is the new
#    residual.
#
# The absolute value comes from ordinary pursuit, where a column may be subtracted as well as added.
# Ours are only ever added, so it can cause mistakes. We keep it because the paper does.


# %%
def lomp(z, A, sizes):
    """Recover a vector v, with one 1 in each group, from an exact or a predicted code z."""
    group_of = np.repeat(np.arange(len(sizes)), sizes)
    is_open = np.full(sum(sizes), True)
    v, residual = np.zeros(sum(sizes)), z
    for _ in sizes:
        scores = np.abs(A.T @ residual).round(12)  # so that rounding errors do not break a tie
        pick = np.where(is_open, scores, -1).argmax()
        v[pick] = 1
        is_open[group_of == group_of[pick]] = False
        picked = A[:, v == 1]
        residual = z - picked @ np.linalg.lstsq(picked, z)[0]
    return v


print(lomp(z, A, sizes))


# %% [markdown]
# That is the $v$ with which we began. To *decode* a code, run LOMP, find the 1 in each block, and
# read the classes from that row of the group's table.


# %%
def decode(Z, A, groups, tables):
    """Turn each row of Z, a code, into a class vector."""
    sizes = [len(table) for table in tables]
    V = np.array([lomp(z, A, sizes) for z in Z])
    blocks = np.split(V, np.cumsum(sizes)[:-1], axis=1)
    Y = np.empty((len(Z), sum(len(group) for group in groups)), dtype=tables[0].dtype)
    for group, table, block in zip(groups, tables, blocks, strict=True):
        Y[:, group] = table[block.argmax(axis=1)]
    return Y


print(decode([z], A, groups, tables))

# %% [markdown]
# ## 5. Make sure that LOMP can read the code
#
# It worked for one penguin. Before we learn anything, let us encode and decode every class vector
# of the training set. Rows are examples, so all the codes together are $Z = V A^\top$.

# %%
seen = np.unique(Y, axis=0)
V_seen = one_hot(seen, groups, tables)
for before, after in zip(seen, decode(V_seen @ A.T, A, groups, tables), strict=True):
    if (before != after).any():
        print(before, "comes back as", after)
print(len(seen), "class vectors were tried")


# %% [markdown]
# Labels are lost, although these codes are exact. Even a perfect regression would get such penguins
# wrong. The codes themselves all differ, so trying every possible $v$ would find the right one. It is
# the greedy search that goes astray, because of the terms that we called small. The inner product of
# two random columns is typically about $1 / \sqrt{s'}$, and with only 8 rows a wrong column can outscore
# a right one. A longer code should help. Here is how much, over many random matrices.


# %%
def survives(V, A, sizes):
    """Tell for each row of V whether LOMP recovers it from its exact code."""
    return np.array([np.array_equal(lomp(A @ v, A, sizes), v) for v in V])


lengths = [4, 8, 12, 16, 24, 32]
share = [
    np.mean([survives(V_seen, random_matrix(length, 9, seed), sizes) for seed in range(100)])
    for length in lengths
]
draw.survival(lengths, share, published=8)


# %% [markdown]
# At the published length, a typical matrix loses a good part of the class vectors. So here we depart
# from the paper, as the package does: we lengthen the code until every training label survives.
# **Do not leave this step out of your own version.** The experiment at the end shows what it is worth.


# %%
def lossless_matrix(V, sizes, seed):
    """Draw ever longer codes, from the published length on, until no row of V is lost."""
    distinct, s = np.unique(V, axis=0), sum(sizes)
    A = random_matrix(s - 1, s, seed)
    while not survives(distinct, A, sizes).all():
        A = random_matrix(len(A) + 1, s, seed)
    return A


A = lossless_matrix(V, sizes, seed=0)
print("A now has shape", A.shape)


# %% [markdown]
# ## 6. Predict codes by kernel ridge regression
#
# Now for the measurements. We want a function $h$ for which $h(x_i)$ is close to the code $z_i$ of
# each training penguin. The simplest is linear, $h(x) = W^\top x + b$.
# [Ridge regression](glossary.md#ridge-regression) fits it to any vectors $t_i$ by minimising
#
# $$ \sum_i \lVert h(x_i) - t_i \rVert^2 + \alpha \lVert W \rVert^2 . \tag{H.2} $$
#
# This is least squares with a *penalty* on the sum of the squared weights, which keeps the fit from
# following noise. The larger $\alpha$, the more the weights shrink.
#
# Put the $t_i$ in the rows of $T$, and the predictions in the rows of $H$. Each column of $W$ is an
# ordinary regression on one column of $T$. Side by side, their gradients make the matrix
# $2 X^\top (H - T) + 2 \alpha W$. At the minimum it is zero, so
# $\alpha W = X^\top (T - H)$. In the same way, the gradient with respect to $b$ is zero when the
# errors $T - H$ sum to zero over the rows.
#
# Give the scaled errors a name, $B = (T - H) / \alpha$. Then $W = X^\top B$, and so
# $H = X X^\top B + \mathbf 1 b^\top$, where $\mathbf 1$ is a column of ones. Write $K$ for $X X^\top$.
# Putting this $H$ into $H + \alpha B = T$ gives the first row of a linear system for $B$ and $b$. Its
# second row says that the errors sum to zero:
#
# $$ \begin{pmatrix} K + \alpha I & \mathbf 1 \\ \mathbf 1^\top & 0 \end{pmatrix} \begin{pmatrix} B \\ b^\top \end{pmatrix} = \begin{pmatrix} T \\ 0 \end{pmatrix} . \tag{H.3} $$


# %%
def ridge(K, T, alpha):
    """Solve equation H.3. Return B, with a row for each training row, and the intercept b."""
    ones = np.ones((len(K), 1))
    system = np.block([[K + alpha * np.eye(len(K)), ones], [ones.T, 0]])
    solution = np.linalg.solve(system, np.vstack([T, np.zeros(T.shape[1])]))
    return solution[:-1], solution[-1]


# %% [markdown]
# Why write it in this way? The measurements now enter only through $K$, whose entries are the inner
# products $x_i^\top x_j$ between penguins. A prediction for a new penguin also needs only inner
# products. With $\beta_i$ for row $i$ of $B$, it is
#
# $$ h(x) = W^\top x + b = \sum_i (x^\top x_i) \, \beta_i + b . $$
#
# To fit curves, we could give the regression more features, such as the squares and products of the
# measurements. But all that it would use is their inner products. A function that gives those
# directly is called a *kernel*, and you can think of it as a measure of how alike two penguins are.
# Put a kernel in place of every inner product, and `ridge` fits curves without any other change. This
# is the [kernel trick](glossary.md#kernel-trick).
#
# The authors' program uses the mean of the inner product and a Gaussian bump:
#
# $$ \kappa(x, x') = \frac12 \left( x^\top x' + e^{-\lVert x - x' \rVert^2 / 2 \sigma^2} \right) . \tag{H.4} $$
#
# The bump's width $\sigma$ is the standard deviation of the distances between training rows.


# %%
def distances(X_new, X):
    return np.linalg.norm(X_new[:, None] - X, axis=2)


def kernel(X_new, X):
    """Compare each row of X_new with each training row in X (equation H.4)."""
    sigma = distances(X, X)[np.triu_indices(len(X), k=1)].std()
    return (X_new @ X.T + np.exp(-(distances(X_new, X) ** 2) / (2 * sigma**2))) / 2


# %% [markdown]
# To see what the kernel adds, try a problem small enough to draw. From body mass alone, predict one
# entry of $v$: the one for "female Gentoo".


# %%
def inner_product(X_new, X):
    return X_new @ X.T


mass, is_female_gentoo, grid = X[:, [3]], V[:, [2]], np.linspace(0, 1, 100)[:, None]
curves = {}
for name, similarity in {"inner product": inner_product, "kernel": kernel}.items():
    B, b = ridge(similarity(mass, mass), is_female_gentoo, alpha=0.25)
    curves[name] = similarity(grid, mass) @ B + b
draw.line_and_curve(mass, is_female_gentoo, grid, curves)


# %% [markdown]
# Female Gentoos are heavier than most penguins, but lighter than male Gentoos. The right prediction
# rises and then falls, which no straight line can do. Notice also that the curve's height is roughly
# the *share* of female Gentoos among birds of that mass. We will come back to that.
#
# ## 7. The joint objective
#
# Ridge regression on the codes would already give a working model. The paper adds one idea: since a
# prediction is going to be decoded, training should favour predictions that decode well. It gives
# each training row an extra unknown $\hat v_i$, which stands for the vector that a decoder would
# recover from $h(x_i)$. Then it minimises, over $W$, $b$ and all the $\hat v_i$ jointly,
#
# $$ \begin{aligned} \tfrac12 \lVert W \rVert^2 + \lambda \sum_i \Big[ & \lVert h(x_i) - z_i \rVert^2 \\ & + \gamma_1 \big( \lVert h(x_i) - A \hat v_i \rVert^2 + \gamma_2 \lVert \hat v_i - v_i \rVert_1 \big) \Big] . \end{aligned} \tag{H.5} $$
#
# | Term | It asks that |
# |---|---|
# | $\lVert W \rVert^2$ | the weights be small, as in ridge regression |
# | $\lVert h(x_i) - z_i \rVert^2$ | the prediction be near the true code |
# | $\lVert h(x_i) - A \hat v_i \rVert^2$ | $\hat v_i$ explain the prediction |
# | $\lVert \hat v_i - v_i \rVert_1$ | $\hat v_i$ be near the true $v_i$, by the sum of the absolute differences |
#
# The [hyperparameters](glossary.md#hyperparameter) $\lambda$, $\gamma_1$ and $\gamma_2$ weigh these
# terms against each other. We use the authors' values: $\lambda = \gamma_1 = 1$ and $\gamma_2 = 2 / s$.
# We call the second line, which is the new idea, the *joint term*.
#
# Write $\Delta_i = \hat v_i - v_i$, so that $A \hat v_i = z_i + A \Delta_i$. The objective is easy to
# minimise over $h$ alone, or over the $\Delta_i$ alone, so we take turns.
#
# **With the $\Delta_i$ fixed**, two squared terms pull $h(x_i)$ towards two points: $z_i$ with weight 1,
# and $z_i + A \Delta_i$ with weight $\gamma_1$. That is the same as one pull towards their weighted mean.
# For any two points $a$ and $c$, multiplying out both sides shows that
#
# $$ \lVert h - a \rVert^2 + \gamma_1 \lVert h - c \rVert^2 = (1 + \gamma_1) \left\lVert h - \frac{a + \gamma_1 c}{1 + \gamma_1} \right\rVert^2 + \text{a constant} . $$
#
# Put in our two points, and divide the objective by $\lambda (1 + \gamma_1)$. What is left is the ridge
# regression of equation H.2, with
#
# $$ t_i = z_i + \frac{\gamma_1}{1 + \gamma_1} A \Delta_i , \qquad \alpha = \frac{1}{2 \lambda (1 + \gamma_1)} . \tag{H.6} $$
#
# **With $h$ fixed**, each row has a known error $e = h(x_i) - z_i$, and its own small problem:
#
# $$ \min_\Delta \; \lVert e - A \Delta \rVert^2 + \gamma_2 \lVert \Delta \rVert_1 . \tag{H.7} $$
#
# Least squares with a penalty on absolute values is called the [lasso](glossary.md#lasso). We solve
# it by repeating two moves. First take a small step down the gradient of the squared term, which is
# $-2 A^\top (e - A \Delta)$. Then let the penalty act: it moves every entry a fixed distance towards
# zero, and stops at zero. That second move is *soft thresholding*.


# %%
def lasso(E, A, gamma2, Delta, n_steps=20):
    """Improve Delta in equation H.7, for all the rows of errors E at once."""
    step = 1 / (2 * np.linalg.norm(A, ord=2) ** 2)  # small enough never to go uphill
    for _ in range(n_steps):
        Delta = Delta + step * 2 * (E - Delta @ A.T) @ A
        Delta = np.sign(Delta) * np.maximum(np.abs(Delta) - step * gamma2, 0)
    return Delta


# %% [markdown]
# Training starts from $\Delta = 0$, and each round takes one turn of each kind. We simply run 30 rounds,
# and record the objective to see that they were enough. With a kernel, $W$ is never formed. But the
# objective needs only $\lVert W \rVert^2$, and putting in $W = X^\top B$ turns that into the sum of the
# entries of $B$ times those of $KB$.


# %%
def train(K, V, A, lam=1.0, gamma1=1.0, n_rounds=30):
    """Minimise equation H.5. Return B, b, and the objective after each round."""
    Z, gamma2 = V @ A.T, 2 / V.shape[1]
    Delta, objective = np.zeros_like(V), []
    for _ in range(n_rounds):
        T = Z + gamma1 / (1 + gamma1) * Delta @ A.T  # equation H.6
        B, b = ridge(K, T, alpha=1 / (2 * lam * (1 + gamma1)))
        E = K @ B + b - Z
        Delta = lasso(E, A, gamma2, Delta)
        recovery = np.sum((E - Delta @ A.T) ** 2) + gamma2 * np.abs(Delta).sum()
        squared_weights = np.sum(B * (K @ B))  # ‖W‖²
        objective.append(squared_weights / 2 + lam * (np.sum(E**2) + gamma1 * recovery))
    return B, b, objective


B, b, objective = train(kernel(X, X), V, A)

error = kernel(X[[2]], X) @ B + b - A @ V[2]  # of one training penguin, an Adelie
v_hat = V[2] + lasso(error, A, gamma2=2 / 9, Delta=np.zeros((1, 9)), n_steps=500)[0]
draw.training(objective, v_hat, V[2], tables)

# %% [markdown]
# Neither turn can raise the objective, and on the left it settles within a few rounds. It is
# [convex](glossary.md#convex), shaped like a single bowl, so there is no better minimum elsewhere.
#
# On the right is one training penguin's $\hat v$. It stays near the true $v$ in the blue block. It gives
# way on the island, which the regression cannot tell for an Adelie. This holds for every row: $\Delta$
# stays at zero while the error is small, and takes up part of a large one. Equation H.6 then moves $t_i$
# towards the prediction. So the joint term makes training care less about large errors, which
# [chapter 5](05_joint_objective.ipynb) makes exact.
#
# ## 8. Predict and decode
#
# The regression has never seen our penguin. Predict his code from his measurements, and decode it.

# %%
Z_hat = kernel(X_test, X) @ B + b
draw.prediction(Z_hat[PENGUIN], A @ v, decode(Z_hat[[PENGUIN]], A, groups, tables)[0])


# %% [markdown]
# The predicted code is close to the true one but not equal to it, and all three classes are right. LOMP
# has only to choose the right columns, so it removes small errors, much as rounding does.
#
# Here is the whole method in one function. We score it by [exact match](glossary.md#exact-match),
# the share of penguins for which all three targets are right.


# %%
def fit_predict(X, Y, X_new, seed=0, make_matrix=lossless_matrix, kernel=kernel, gamma1=1.0):
    """Learn from X and Y, and predict a class vector for each row of X_new."""
    groups, tables = make_groups(Y)
    V = one_hot(Y, groups, tables)
    A = make_matrix(V, [len(table) for table in tables], seed)
    B, b, _ = train(kernel(X, X), V, A, gamma1=gamma1)
    return decode(kernel(X_new, X) @ B + b, A, groups, tables)


def exact_match(predicted):
    return (predicted == Y_test).all(axis=1).mean()


predicted = fit_predict(X, Y, X_test)
for target, accuracy in zip(labels.columns, (predicted == Y_test).mean(axis=0), strict=True):
    print(f"{target:12}{accuracy:.2f}")
print(f"exact match {exact_match(predicted):.2f}")

# %% [markdown]
# As the plots of the bills foretold, island is the hard target, and it holds exact match down.
#
# Is this really SLEM? The package has faster algorithms for the same mathematics. With the same seed
# and code length it draws the same $A$, and a small `tol` makes it train to the minimum, as we did.
# It must then give the same answer for every penguin.

# %%
from slem import SLEMClassifier

package = SLEMClassifier(n_components=len(A), tol=1e-9, random_state=0).fit(X, Y)
assert np.allclose(package.encoder_.matrix_, A)
assert np.isclose(package.objective_[-1], objective[-1])
assert np.array_equal(package.predict(X_test), predicted)
print(f"The same {predicted.size} labels.")

# %% [markdown]
# Left to its defaults, the package tries several matrices at each length, and so ends with another
# $A$. It also stops training sooner. Its score then differs from ours by a few birds.

# %%
default = SLEMClassifier(random_state=0).fit(X, Y)
print(f"With its default settings the package scores {exact_match(default.predict(X_test)):.2f}.")

# %% [markdown]
# ## Why it works
#
# The number with the least squared error from a set of values is their mean. So a regression learns
# to predict the *mean* code of the penguins that look like $x$. The mean of their one-hot vectors
# lists the share of each class among them, as the curve in step 6 did for one class. Call that list
# of probabilities $p(x)$. Multiplying by $A$ is linear, so the mean of the codes is $A$ times the mean
# of the one-hot vectors:
#
# $$ h(x) \approx A \, p(x) . \tag{H.8} $$
#
# A predicted code is therefore a list of class probabilities in disguise. Our lengthened $A$ has no
# more unknowns than equations, so least squares can take the disguise off. Look at our penguin, and
# at an Adelie.

# %%
shown = [PENGUIN, 0]
probabilities = np.linalg.lstsq(A, Z_hat[shown].T)[0].T
draw.probabilities(probabilities, Y_test[shown], tables)

# %% [markdown]
# The bars are only estimates, so some fall below 0. For the Chinstrap, each block has one clear
# winner. For the Adelie the orange block is spread over the islands, because Adelies measure much the
# same on all three. When LOMP looks for the columns that weigh most in $A \, p(x)$, it is making a
# rough search for each group's most probable class.
#
# ## Which parts matter?
#
# If the code is only a disguise, do we need it? The way to find out is an
# [ablation](glossary.md#ablation): change one part, keep the rest, and score again. Each variant
# runs with ten seeds, since the score depends on the draw of $A$. A random forest shows what an
# everyday method does on the same penguins.

# %%
from sklearn.ensemble import RandomForestClassifier


def identity(V, sizes, seed):
    return np.eye(sum(sizes))


variants = {
    "SLEM, as built here": {},
    "published code length": {"make_matrix": lambda V, sizes, seed: random_matrix(8, 9, seed)},
    "no kernel": {"kernel": inner_product},
    "no joint term (γ₁ = 0)": {"gamma1": 0.0},
    "no random matrix (A = I)": {"make_matrix": identity},
    "no kernel, and A = I": {"make_matrix": identity, "kernel": inner_product},
}
scores = {
    name: [exact_match(fit_predict(X, Y, X_test, seed, **change)) for seed in range(10)]
    for name, change in variants.items()
}
forests = [RandomForestClassifier(random_state=seed).fit(X, Y) for seed in range(10)]
scores["random forest"] = [exact_match(forest.predict(X_test)) for forest in forests]

for name, values in scores.items():
    print(f"{name:25} mean {np.mean(values):.2f}, from {min(values):.2f} to {max(values):.2f}")
draw.ablation(scores)

# %% [markdown]
# Each dot is one seed. With only 100 test penguins, a gap of a few hundredths is a few birds, and
# means little. Two changes do much more harm than that: the short code, and the loss of the kernel.
# Leaving out the joint term changes almost nothing. Nor does replacing the random matrix by the
# identity, except that the score no longer depends on luck.
#
# That has a simple reason. Equation H.3 is linear in $T$, so ridge regression on the codes $V A^\top$
# predicts exactly $A$ times what it would predict from $V$. The matrix mixes the entries, and the
# decoder has to unmix them, but the regression learns nothing more from the mixture.
#
# About half of the harm from losing the kernel also goes away with $A = I$. A linear regression's codes
# are less exact, and with a random matrix LOMP misreads more of them.
#
# **Exercise H.2** Write what is left of SLEM without the joint term and the random matrix.
# Fit one kernel ridge regression to
# $V$ itself, and give each group the class with the largest prediction. With $\gamma_1 = 0$,
# equation H.6 gives $\alpha = 0.5$.


# %% tags=["exercise"]
def plain_slem(X, Y, X_new):
    """Predict class vectors with make_groups, one_hot, kernel and ridge, using alpha=0.5."""
    raise NotImplementedError


check("H.2", plain_slem, X, Y, X_test)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Begin as `fit_predict` does, but call `ridge` on `V` in place of `train`. The predictions have a column for
# each class. End as `decode` does, from its line with `np.split`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def plain_slem(X, Y, X_new):
#     groups, tables = make_groups(Y)
#     B, b = ridge(kernel(X, X), one_hot(Y, groups, tables), alpha=0.5)
#     ends = np.cumsum([len(table) for table in tables])
#     blocks = np.split(kernel(X_new, X) @ B + b, ends[:-1], axis=1)
#     predicted = np.empty((len(X_new), Y.shape[1]), dtype=Y.dtype)
#     for group, table, block in zip(groups, tables, blocks, strict=True):
#         predicted[:, group] = table[block.argmax(axis=1)]
#     return predicted
#
#
# print(f"exact match {exact_match(plain_slem(X, Y, X_test)):.2f}")
# ```
#
# It scores as well as the whole method.
#
# </details>
#
# ## The verdict
#
# One small table cannot judge a method. [Chapter 13](13_does_the_paper_hold.ipynb) runs such
# experiments on eleven data sets, six of them from the paper, and finds much the same.
#
# - **Regression on one-hot vectors is sound.** It estimates class probabilities, so one regression
#   can predict many targets at once.
# - **Where SLEM wins, the kernel is the likely reason.** Give the same kernel to one ordinary
#   classifier for each target, and that does at least as well as SLEM on most of the data sets.
# - **We found no gain from the random matrix or the joint term.** On small problems, at the published
#   length, LOMP loses labels before any learning begins. It is safer to decode from the class
#   probabilities, as exercise H.2 does.
# - **Pairing helps LOMP**, since a sum of fewer columns is easier to take apart. With the safer
#   decoder we saw little gain from it.
# - **We found no kind of table on which SLEM is the method to choose.** If you only want a good score,
#   try a random forest first. The package's `SLEMClassifierCV`, which blends several kinds of model,
#   is usually better still, and slower.
#
# The paper reports that SLEM beats its five rivals in most comparisons, and we could reproduce that
# only in part. Our evidence has limits. We worked from the authors' slides and a public third-party
# copy of their program, without the full paper. We lacked five of their data sets, and had to rebuild
# three others and the rival methods.
#
# ## Where to go next
#
# | To | Read |
# |---|---|
# | Take the whole course | [0. Start here](00_start_here.ipynb) |
# | Score predictions of several targets | [1. Many class variables](01_many_class_variables.ipynb) |
# | Choose better pairs (steps 1 and 2) | [2. Pairwise grouping](02_pairwise_grouping.ipynb) and [3. One-hot conversion](03_one_hot.ipynb) |
# | Learn when a random code is safe (steps 3 to 5) | [4. Sparse linear encoding](04_sparse_encoding.ipynb) and [6. From OMP to LOMP](06_omp_to_lomp.ipynb) |
# | Derive the training (steps 6 and 7) | [5. The joint objective](05_joint_objective.ipynb) and [8. Kernels and landmarks](08_kernels.ipynb) |
# | Decode from probabilities (step 8) | [7. Decoding](07_decoding.ipynb) |
# | See the evidence | [13. Does the paper hold?](13_does_the_paper_hold.ipynb) |
# | Predict the columns of your own spreadsheet | [21. Your own data](21_your_own_data.ipynb) |
