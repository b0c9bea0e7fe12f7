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
# # 12. A fair comparison
#
# We have built SLEM and its rivals. Score two of them on the same data, and one will come out
# ahead. Is it better? There are two ways to be fooled. The test rows may not be truly new to the
# models, so that the scores themselves are wrong. Or the scores are right, and the difference
# between them is luck.
#
# **After this chapter you can**
#
# - cross-validate many models on many data sets, by hand and with `compare`;
# - keep the test rows unseen when a subject has several rows, or the rows come in time order;
# - work a paired t-test by hand, and correct it for the overlap between folds.

# %%
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold, RepeatedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from exercises import check
from figures import evaluation as draw
from figures.slider import slider
from slem import SCORERS, SLEMClassifier, exact_match, hamming_score
from slem.baselines import GMML, BayesianChain, BinaryRelevance, ClassPowerset
from slem.datasets import load_penguins
from slem.evaluation import compare, t_tests, win_tie_loss

# %% [markdown]
# ## Cross-validation
#
# One split into training rows and test rows gives one score, which depends on the luck of the
# split. [**Cross-validation**](glossary.md#cross-validation) deals the rows into parts, and lets
# each part be the test set once, for a model trained on all the others. Each such round is a
# [**fold**](glossary.md#fold). The paper has ten. Here are five, on twenty rows.

# %%
draw.folds(list(KFold(5, shuffle=True, random_state=0).split(range(20))))

# %% [markdown]
# Every row is tested once. Notice too how much grey any two folds share. That will matter later.
#
# A model must learn nothing from its test rows, not even the range of a feature. Any information
# that does get through is called [**leakage**](glossary.md#leakage). So we put the scaler in a
# pipeline with the model, and fit both inside each fold. (The authors' files come scaled to
# $[0, 1]$ over *all* rows. That is a small leak, and scaling again inside the fold undoes it.)


# %%
def cross_validate(model, X, Y, folds, metric):
    scores = []
    for train, test in folds:
        fitted = make_pipeline(MinMaxScaler(), clone(model)).fit(X[train], Y[train])
        scores.append(metric(Y[test], fitted.predict(X[test])))
    return np.array(scores)


X, Y = (table.to_numpy() for table in load_penguins(return_X_y=True))
shuffled = KFold(10, shuffle=True, random_state=0)
by_hand = cross_validate(BinaryRelevance(), X, Y, shuffled.split(X), hamming_score)
print("BR's Hamming score in each fold:", by_hand.round(2))

# %% [markdown]
# The package's `compare` is this loop, for every model on every data set. It keeps two more rules.
# Every model gets the same folds, so that an easy fold is easy for all. And each fold gets its own
# seed, since otherwise one lucky matrix $A$ would be counted ten times.
#
# In this chapter and the next two, "SLEM" is the published method, whose code has length $s - 1$
# whether or not that loses labels.

# %%
models = {
    "SLEM": SLEMClassifier(n_components="published"),
    "BR": BinaryRelevance(),
    "CP": ClassPowerset(),
    "BCC": BayesianChain(),
    "gMML": GMML(),
}
penguins = {"Penguins": (X, Y)}
results = compare(models, penguins, progress=False)
assert np.allclose(results.query("model == 'BR'")["hamming_score"], by_hand)
results.groupby("model", sort=False)[list(SCORERS)].mean().round(3)

# %% [markdown]
# `results` has a row for each model and fold, and these are its means. That is a poor start for
# SLEM, and the column `warning` says why.

# %%
print(results["warning"].iloc[0].replace(". ", ".\n"))

# %% [markdown]
# This is the loss of labels from chapter 6. It is worst on small problems, so we should not judge
# SLEM by the penguins alone. [The manual](../docs/evaluation.md) shows how to add a metric of your
# own to `compare`, and how to resume a long run.
#
# ## Rows that depend on each other
#
# Shuffled folds assume that the rows are *independent*: a test row must be no more like the
# training rows than a future row will be. Many real tables break that assumption, in one of two
# ways.
#
# ### Several rows of one subject
#
# Suppose that each penguin was caught three times, and measured a little differently each time. The
# bird is the [**subject**](glossary.md#subject) of its three rows, as a patient is of their visits.
# Now shuffle. Nearly every test row has a near copy among the training rows, with the same labels.
#
# The cure is to deal out whole birds, as scikit-learn's `GroupKFold` does. We try both ways on BR,
# and on a [nearest-neighbour](glossary.md#nearest-neighbours) classifier, which just copies the
# labels of the most similar training row. Predict which of the four scores will stand out.

# %%
rng = np.random.default_rng(0)
bird = rng.permutation(np.repeat(np.arange(len(X)), 3))
X_thrice, Y_thrice = X[bird] * rng.normal(1, 0.002, size=(len(bird), 4)), Y[bird]

nearest = KNeighborsClassifier(1)
pair = {"nearest neighbour": nearest, "BR": BinaryRelevance()}
ways = {
    "rows shuffled": list(shuffled.split(X_thrice)),
    "birds kept whole": list(GroupKFold(10).split(X_thrice, groups=bird)),
}
table = pd.DataFrame(index=list(ways), columns=list(pair), dtype=float)
for way, folds in ways.items():
    for name, model in pair.items():
        table.loc[way, name] = cross_validate(model, X_thrice, Y_thrice, folds, exact_match).mean()
table.round(2)

# %% [markdown]
# With shuffled rows the nearest neighbour wins by a mile, because it remembers each bird. On birds
# that it has never met, it is no better than BR. So a leak does not just raise every score. It
# favours the models with the best memory, and can change the winner. No statistical test would have
# saved us, since the leak is in every fold.
#
# ### Rows in time order
#
# The second way needs no subjects. Today's weather is much like yesterday's, which is called
# *autocorrelation*. Here are four imaginary instruments that drift slowly, and a label that follows
# the first of them and a fifth, which nobody measured. We have 600 days, and keep a long future to
# learn the truth from.

# %%
noise = pd.DataFrame(rng.normal(size=(8000, 5)))
drift = noise.rolling(30).mean().dropna().to_numpy()
readings, label = drift[:, :4], (drift[:, 0] + drift[:, 4] > 0).astype(int)
X_days, y_days = readings[:600], label[:600]

ways = {
    "days shuffled": list(shuffled.split(X_days)),
    "blocks of days": list(KFold(10).split(X_days)),
}
draw.days(X_days[:, 0], {way: folds[3][1] for way, folds in ways.items()})

# %% [markdown]
# The blue points are the test rows of one fold. Above, each stands between two training days, so
# the model need only fill a gap. Below, it must predict a stretch that it has not seen, as it will
# have to in use.

# %%
for way, folds in ways.items():
    accuracy = cross_validate(nearest, X_days, y_days, folds, exact_match).mean()
    print(f"{way:15} {accuracy:.2f}")
truth = (
    make_pipeline(MinMaxScaler(), nearest).fit(X_days, y_days).score(readings[700:], label[700:])
)
print(f"{'the future':15} {truth:.2f}")

# %% [markdown]
# The blocks come close to the future's score, and the shuffled days do not. Blocks still train on
# days *after* the test block, which no forecaster can. If the world itself changes over time, train
# only on the past, as scikit-learn's `TimeSeriesSplit` does.
#
# ### What `compare` does about it
#
# Unless you give it folds or `groups`, `compare` looks for such rows itself. It holds out together
# any copies, near copies, or *runs* of consecutive rows that resemble each other, and says which it
# found.

# %%
tables = {
    "penguins": (X, Y),
    "caught three times": (X_thrice, Y_thrice),
    "the same, with groups": {"data": X_thrice, "target": Y_thrice, "groups": bird},
    "days": (X_days, y_days),
}


def what_compare_finds(tables):
    found = compare({"nearest neighbour": nearest}, tables, progress=False)
    means = found.groupby(["dataset", "held_out_together"], sort=False)["exact_match"].mean()
    return means.reset_index(level=1).round(2)


what_compare_finds(tables)

# %% [markdown]
# It finds both leaks unaided, and leaves the ordinary penguins shuffled. Still, if you know the
# subjects, give them as `groups`: knowledge is better than a search. To say that the rows are
# independent, give each a group of its own, with `groups=range(n)`.
#
# ## The paired t-test
#
# Now the scores are honest, and we turn to luck. On the ordinary penguins, BR's mean Hamming score
# was above gMML's. Look at the folds one by one.

# %%
by_fold = results.pivot(index="fold", columns="model", values="hamming_score")
differences = by_fold["BR"] - by_fold["gMML"]
draw.paired_folds(by_fold[["BR", "gMML"]])

# %% [markdown]
# The two lines rise and fall together, because some folds are harder than others. Subtracting one
# from the other removes what they share. That is the *paired* in the name of the
# [**paired t-test**](glossary.md#paired-t-test).
#
# When is a mean difference convincing? Take two studies of three folds each. Both have a mean of 2.
#
# | Differences | Standard deviation | Standard error | Mean / standard error |
# |---|---|---|---|
# | 1, 2, 3 | 1 | $1 / \sqrt 3 = 0.58$ | 3.46 |
# | −4, 2, 8 | 6 | $6 / \sqrt 3 = 3.46$ | 0.58 |
#
# The first is steady, and the second could be anything. The
# [**standard error**](glossary.md#standard-error) says how much the mean itself would vary if we
# repeated the study. The mean of $n$ independent numbers has $1/n$ of their variance, so we divide
# the standard deviation by $\sqrt n$. The last column is the **t statistic**: the mean's distance
# from zero, in standard errors. For $n$ folds whose differences have the mean $\bar d$ and the
# sample variance $\hat\sigma^2$ (the sum of their squared distances from $\bar d$, divided by
# $n - 1$),
#
# $$ t = \frac{\bar d}{\sqrt{\hat\sigma^2 / n}} . \tag{12.1} $$
#
# ## The null hypothesis and the p-value
#
# Is 3.46 far from zero? To find out, we suppose the opposite of what we hope to show: that neither
# model is better, so that the true mean difference is 0. This is the
# [**null hypothesis**](glossary.md#null-hypothesis). Then we make up many studies in which it is
# true, and count how often luck alone gets as far as we did.

# %%
luck = rng.normal(size=(100_000, 3))  # three differences a study, with a true mean of zero
t_by_luck = luck.mean(axis=1) / (luck.std(axis=1, ddof=1) / np.sqrt(3))
print(f"luck gets as far as 3.46 in {np.mean(abs(t_by_luck) >= 3.46):.1%} of the studies")

# %%
draw.lucky_t(t_by_luck, observed=3.46, freedom=2)


# %% [markdown]
# The blue share is the [**p-value**](glossary.md#p-value): the probability, if the null hypothesis
# is true, of a result at least as extreme as ours. It counts both tails, since either model might
# have won.
#
# We reject the null hypothesis when the p-value is below a
# [**significance level**](glossary.md#significance-level) that we chose beforehand. The paper's is
# the usual 0.05, which accepts a false alarm between equal models one time in twenty. It calls a
# significant difference a **win** or a **loss**, and anything else a **tie**. So even the steady
# study is a tie. That does not say that the models are equal, only that these folds cannot tell
# them apart.
#
# We need not simulate every time. The curve in the figure is *Student's t distribution*, which t
# follows if the differences are independent and normal. It has heavier tails than the normal curve,
# because a few differences can lie close together by chance, and we then divide by too small a
# standard error. More differences make that rarer. So its shape depends on $n - 1$, which is called
# its *degrees of freedom*.


# %%
def paired_t_test(d):
    t = np.mean(d) / np.sqrt(np.var(d, ddof=1) / len(d))
    return 2 * stats.t.sf(abs(t), df=len(d) - 1)


assert np.isclose(
    paired_t_test(differences), stats.ttest_rel(by_fold["BR"], by_fold["gMML"]).pvalue
)
print(f"1, 2 and 3:      p = {paired_t_test([1, 2, 3]):.3f}")
print(f"BR against gMML: p = {paired_t_test(differences):.3f}")


# %% [markdown]
# The first is close to our simulation, and SciPy agrees with the second. By this test, which is the
# paper's, BR beats gMML.
#
# ## The corrected t-test
#
# We divided the variance by $n$, and that holds only for *independent* differences. Ours are not.
# Recall the grey in the first figure: any two folds share most of their training rows. If our 333
# penguins happen to suit BR, they suit it in all ten folds, and the test takes that for
# consistency.
#
# Think of each fold's difference as holding two kinds of luck. One is the fold's own, from its test
# rows. The other is shared by all the folds, and comes from the sample that we happen to have.
# Averaging shrinks the first kind and leaves the second untouched:
#
# $$ \operatorname{Var}(\bar d) = \frac{\sigma^2_\text{own}}{n} + \sigma^2_\text{shared} . $$
#
# The shared luck moves all the folds together, so the scatter between them, $\hat\sigma^2$,
# measures only $\sigma^2_\text{own}$. One data set cannot tell us the other term. But we can guess
# its size, as Nadeau and Bengio did.
#
# The variance of an average falls with the number of rows behind it. A fold's own luck comes from
# its test rows, so it is about $c / n_\text{test}$, for some constant $c$. The shared luck comes
# from the training rows, so guess that it is about $c / n_\text{train}$, with the same constant.
# Divide one by the other, and $c$ drops out:
#
# $$ \sigma^2_\text{shared} \approx \frac{n_\text{test}}{n_\text{train}} \, \sigma^2_\text{own} . $$
#
# That is a rule of thumb and no theorem. Put it into the variance of the mean, and we have the
# **corrected t-test**:
#
# $$ t_\text{corrected} = \frac{\bar d}
#    {\sqrt{\big(1 / n + n_\text{test} / n_\text{train}\big)\, \hat\sigma^2}} . \tag{12.2} $$
#
# With ten folds, 1/10 becomes 1/10 + 1/9, so the variance roughly doubles.


# %%
def corrected_t_test(d, ratio=1 / 9):
    t = np.mean(d) / np.sqrt((1 / len(d) + ratio) * np.var(d, ddof=1))
    return 2 * stats.t.sf(abs(t), df=len(d) - 1)


theirs = t_tests(results, "BR", ["gMML"], metrics=["hamming_score"])
assert np.isclose(corrected_t_test(differences), theirs["p"].item())
print(f"BR against gMML: p = {corrected_t_test(differences):.3f}")

# %% [markdown]
# BR's win is now a tie, and the package's `t_tests` says the same.
#
# ### Which test is right?
#
# We can test a test. Take two classifiers that are equally good by construction. Each gives a row
# the class whose mean is nearer, and each has ten features of its own, which are equally
# informative. The null hypothesis is then true. So over many data sets, a sound test should declare
# a winner at most one time in twenty. The cell cross-validates both on 2,000 data sets of 100 rows,
# all at once. Its `side` is positive for a test row that is nearer to the mean `plus` than to
# `minus`.

# %%
y = np.tile([-1.0, 1.0], 50)
noisy = rng.normal(size=(2, 2000, 100, 10)) + 0.1 * y[:, None]  # classifier, data set, row, feature

accuracy = np.empty((2, 2000, 10))
for fold in range(10):
    test = np.arange(100) // 10 == fold
    plus = noisy[:, :, ~test & (y > 0)].mean(axis=2, keepdims=True)  # the two class means
    minus = noisy[:, :, ~test & (y < 0)].mean(axis=2, keepdims=True)
    side = np.sum((noisy[:, :, test] - (plus + minus) / 2) * (plus - minus), axis=3)
    accuracy[:, :, fold] = np.mean(np.sign(side) == y[test], axis=2)

both = {"the paper's test": paired_t_test, "the corrected test": corrected_t_test}
p_values = {name: np.array([f(d) for d in accuracy[0] - accuracy[1]]) for name, f in both.items()}
for name, p in p_values.items():
    print(f"{name} finds a winner in {np.mean(p < 0.05):.0%} of the data sets")

# %%
draw.false_alarms(p_values)

# %% [markdown]
# The figure repeats the count at other significance levels. A sound test stays on the dashed line,
# or under it. The paper's test is above it throughout, and at 0.05 raises over twice the false
# alarms that it should. The corrected one errs a little on the safe side.
#
# ### More folds are not more evidence
#
# It gets worse if we shuffle again and repeat, "for more evidence". The paper does not, but many
# do. We pick an example that shows it well: BR's small lead over CP in sub-exact match on the
# penguins, over ten rounds of ten folds. For each test we draw its 95%
# [confidence interval](glossary.md#confidence-interval), the range of true differences that it
# would not reject. A test finds a winner when its interval misses zero.

# %%
rounds = list(RepeatedKFold(n_splits=10, n_repeats=10, random_state=0).split(X))
sub_exact_match = SCORERS["sub_exact_match"].metric
br, cp = (cross_validate(models[name], X, Y, rounds, sub_exact_match) for name in ("BR", "CP"))


def show_intervals(n_rounds):
    d = (br - cp)[: 10 * n_rounds]
    intervals = {}
    for name, ratio in [("the plain test", 0), ("the corrected test", 1 / 9)]:
        error = np.sqrt((1 / len(d) + ratio) * d.var(ddof=1))
        intervals[name] = stats.t.isf(0.025, len(d) - 1) * error, corrected_t_test(d, ratio)
    draw.repeats(d, intervals)


# %%
show_intervals(10)

# %% [markdown]
# The grey dots are the hundred differences. The plain test's interval is well clear of zero, and
# the corrected test's, from the same dots, includes it. Watch them as the rounds are added.

# %% tags=["slider", "nbval-ignore-output"]
slider(show_intervals, "rounds of ten folds", [1, 2, 3, 5, 7, 10])

# %% [markdown]
# The plain test's interval shrinks without end, so enough patience turns any difference into a win.
# But we have not met one new penguin. In equation 12.2 the term $n_\text{test} / n_\text{train}$
# stays however many folds there are, and so the corrected interval stops shrinking.
#
# ## Wins, ties and losses
#
# The paper's main table runs a t-test for each rival, metric and data set, and counts the outcomes.
# `win_tie_loss` does the same. Like all the package's t-tests it is corrected, unless you pass
# `corrected=False` to get the paper's.

# %%
win_tie_loss(results, "SLEM")

# %% [markdown]
# Each cell is SLEM's wins, ties and losses, here over a single data set. The ties may surprise you,
# since SLEM's means were far behind. But a test weighs a difference against its scatter, and SLEM's
# score swings with each fold's draw of $A$:

# %%
print(by_fold[["SLEM", "BR"]].agg(["min", "max", "std"]).round(2))

# %% [markdown]
# So a tie can hide a large difference. Always read the means as well.
#
# Had a model failed in some fold, a tie would flatter it and a loss would invent a score. So the
# package then says **no verdict**.
#
# ## Where it fails: a leak that leaves no trace
#
# `compare` recognises a series by the order of its rows. Suppose that somebody shuffled our 600
# days before they reached us, as `train_test_split` does.

# %%
order = rng.permutation(600)
what_compare_finds({"days": (X_days, y_days), "days, shuffled": (X_days[order], y_days[order])})

# %% [markdown]
# The leak is back, and nothing says so. Without their order, the days look like independent rows
# whose label is a smooth function of the readings. The same goes for subjects whose rows are only
# loosely alike. No search can replace knowing how a table was collected. Keep its rows in their
# order, and keep the column that names the subjects, to pass as `groups`.
#
# ## What you learned
#
# - A fair comparison gives all models the same folds, learns nothing from the test rows, and
#   redraws whatever is random.
# - Rows of one subject, or of one stretch of time, belong on one side of a fold. Otherwise the best
#   memory wins.
# - A p-value is the chance of so large a difference if the null hypothesis is true. A tie is a lack
#   of evidence.
# - Folds share training rows, so the plain t-test finds too many winners. Use the corrected one.
#
# ## Quick questions
#
# **Q12.1** Two models tie, with a p-value of 0.4. What does that tell you?
#
# <details class="choice"><summary>They are equally good</summary>
#
# **Wrong.** A real difference can hide in noisy folds. A tie is a lack of evidence.
#
# </details>
#
# <details class="choice"><summary>The chance that they are equal is 40%</summary>
#
# **Wrong.** The p-value assumes that they are equal, and gives the chance of a difference as large
# as ours.
#
# </details>
#
# <details class="choice"><summary>These folds cannot tell them apart</summary>
#
# **Right.** Equal models would show a difference this large four times in ten.
#
# </details>
#
# **Q12.2** You go from one round of ten folds to a hundred rounds, and the plain test's p-value
# falls from 0.2 to 0.000001. Why?
#
# <details class="choice"><summary>The test counts the same rows again as new evidence</summary>
#
# **Right.** It divides by the number of folds as if they were independent. The corrected test does
# not fall that way.
#
# </details>
#
# <details class="choice"><summary>The models were trained on more data</summary>
#
# **Wrong.** Every fold still trains on nine tenths of the same rows.
#
# </details>
#
# <details class="choice"><summary>The difference has been shown to hold for new data</summary>
#
# **Wrong.** We know the difference on *these* rows more exactly. Another sample of rows could still
# reverse it.
#
# </details>
#
# **Q12.3** Each patient has five rows, and you want to predict for new patients. What keeps the
# score honest?
#
# <details class="choice"><summary>Shuffling the rows well</summary>
#
# **Wrong.** Shuffling is what puts a patient on both sides of a fold.
#
# </details>
#
# <details class="choice"><summary>Giving the patients as groups</summary>
#
# **Right.** Then every test row belongs to a patient whom the model has never seen.
#
# </details>
#
# <details class="choice"><summary>Using the corrected test</summary>
#
# **Wrong.** It widens the interval around the mean, but the leak has moved the mean itself.
#
# </details>
#
# ## Exercises
#
# **12.1** In five-fold cross-validation, one model leads another by 1, 2, 2, 2 and 3 points. Find
# both t statistics with a pencil. With four degrees of freedom, a win needs more than 2.78.

# %% tags=["exercise"]
t_plain = ...
t_corrected = ...

check("12.1", t_plain, t_corrected)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The sample variance divides by $n - 1$. Each fold tests on one part in five, and trains on the
# other four.
#
# </details>
#
# <details><summary>Answer</summary>
#
# The mean is 2, and the sample variance is $2/4$. Both tests find a winner: the correction does not
# forbid a steady lead.
#
# ```python
# t_plain = 2 / np.sqrt(0.5 / 5)
# t_corrected = 2 / np.sqrt((1 / 5 + 1 / 4) * 0.5)
# print(f"{t_plain:.2f} {t_corrected:.2f}")
# ```
#
# </details>
#
# **12.2** Write your own `GroupKFold`. Every row must be tested once, and no subject may be on both
# sides of a fold.


# %% tags=["exercise"]
def folds_by_subject(subject, n_folds):
    """Return a list of (training positions, test positions), given each row's subject."""
    raise NotImplementedError


check("12.2", folds_by_subject)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.unique(subject, return_inverse=True)` numbers the subjects from 0. Deal those numbers out in
# turn, with `%`.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def folds_by_subject(subject, n_folds):
#     fold = np.unique(subject, return_inverse=True)[1] % n_folds
#     return [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in range(n_folds)]
#
#
# honest = cross_validate(nearest, X_thrice, Y_thrice, folds_by_subject(bird, 10), exact_match)
# print(f"{honest.mean():.2f}")
# ```
#
# </details>
#
# **12.3** Give the published SLEM a fixed seed, so that all ten folds share one $A$. Can a t-test
# make SLEM significantly better than itself? Compare the seeds 0 to 4 on the penguins.

# %% tags=["exercise"]
twins = ...  # the table from compare

check("12.3", twins)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Make a dict of five models that differ only in `random_state`. `compare` leaves a seed alone if
# you have set it.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# seeds = {f"seed {n}": SLEMClassifier(n_components="published", random_state=n) for n in range(5)}
# twins = compare(seeds, penguins, progress=False)
# print(win_tie_loss(twins, "seed 0"))
# ```
#
# It can. The test is not wrong: one matrix really is better than another. But that is a fact about
# two matrices and not about two methods. A comparison of methods must redraw whatever is random in
# them.
#
# </details>
#
# [Assignment 5](my_assignments/5_an_experiment.ipynb), *An experiment of your own*, follows this
# chapter.
#
# ## Further reading
#
# - Nadeau and Bengio, "Inference for the generalization error", *Machine Learning*, 2003. The
#   source of equation 12.2.
# - Roberts and others, "Cross-validation strategies for data with temporal, spatial, hierarchical,
#   or phylogenetic structure", *Ecography*, 2017. Many kinds of dependent rows, and folds for each.
#
# ## Next
#
# We have the contestants and the rules. [Chapter 13](13_does_the_paper_hold.ipynb) runs the race on
# real data, and puts each of the paper's claims to the test.
