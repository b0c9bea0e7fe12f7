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
# # 20. From probabilities to decisions
#
# So far we have taken the likeliest answer and counted how often it is right. A person with a job to
# finish asks other things. Which answers may I accept unread? What if some mistakes are worse than
# others? And may I compute statistics from a table whose gaps a model has filled?
#
# **After this chapter you can**
#
# - set a threshold that keeps a promise, such as "at most 10% of the accepted answers are wrong";
# - choose the answer of least expected cost;
# - fill gaps by multiple imputation, so that a 95% confidence interval holds the truth 95% of the time.
#
# Each of the three is a sitting of its own, and the last, from "Best guesses distort statistics" on, is for
# readers who analyse surveys. Each writes a plain version, and checks it against `slem.decisions`.
#
# ## The obvious threshold
#
# A clerk has thousands of census forms on which to enter a marital status. She will accept the model's
# answer wherever it is sure enough, and do the rest by hand. This is called
# [selective classification](glossary.md#selective-classification), or classification with a *reject
# option*. She has promised that at most 10% of the accepted answers are wrong, and keeping such a promise is
# called *risk control*.
#
# Any model with probabilities will do, so we take a logistic regression. The probability that it gives its
# own answer is that answer's *score*. (The word has no tie to the Hamming score.) How high a score is high
# enough?

# %%
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from exercises import check
from figures import decisions as draw
from figures.slider import slider
from slem import SLEMClassifierCV, make_preprocessor
from slem.datasets import load_adult
from slem.decisions import Triage, impute, least_cost, pool, suggest

X, Y = load_adult(return_X_y=True)
X = X.drop(columns="native-country")  # most of its values are too rare to learn from
X_train, X_new, y_train, y_new = train_test_split(
    X, Y["marital-status"], train_size=1500, random_state=0
)
model = make_pipeline(make_preprocessor(), LogisticRegression(max_iter=1000)).fit(X_train, y_train)
score = model.predict_proba(X_new).max(axis=1)
wrong = model.predict(X_new) != y_new.to_numpy()

# %% [markdown]
# She does not take the model's word for it. She checks 500 new forms by hand, sorts them by score, and
# goes down the list as far as she can with at most 10% wrong. We know the labels of all the other forms
# too, so we can see what she really gets.

# %%
ERROR = 0.1


def obvious_threshold(score, wrong):
    order = np.argsort(-score)
    error_so_far = wrong[order].cumsum() / np.arange(1, len(order) + 1)
    return score[order][error_so_far <= ERROR].min(initial=np.inf)


def pick_rows(seed, n_checked=500):
    return np.random.default_rng(seed).integers(len(wrong), size=n_checked)


def show_split(seed):
    checked = pick_rows(seed)
    threshold = obvious_threshold(score[checked], wrong[checked])
    draw.error_against_share(score, wrong, checked, threshold, ERROR)


show_split(0)

# %% [markdown]
# The surest answers are nearly all right, and the error climbs as she accepts more. She sees only the blue
# curve, and stops where it last lies under the dashed line. The black dot is what that threshold does to
# all the rows, and this time it is under the line too. Let her pick another 500 forms. How often is it above?

# %% tags=["slider", "nbval-ignore-output"]
slider(show_split, "set of checked rows", range(8))


# %% [markdown]
# Eight tries are too few to say, so we make a thousand.


# %%
def outcomes(rule, n_checked=500):
    """Set a threshold from each of 1,000 sets of checked rows, and apply it to all the rows."""
    results = []
    for seed in range(1000):
        checked = pick_rows(seed, n_checked)
        passed = score >= rule(score[checked], wrong[checked])
        results.append((passed.mean(), wrong[passed].mean() if passed.any() else 0))
    return pd.DataFrame(results, columns=["share", "error"])


draw.true_errors(outcomes(obvious_threshold), ERROR)

# %% [markdown]
# About half of the time. She aims at the very edge, and chance puts her on either side of it. More checked
# rows would make the histogram narrower, but it would still be centred on the line. She needs a margin,
# and a hypothesis test says how large.
#
# ## A threshold that keeps its promise
#
# Suppose that a threshold accepts 50 checked rows, and 2 are wrong. That is 4%. Could its true error be 10%
# all the same? Take that as the [null hypothesis](glossary.md#null-hypothesis): the threshold is too lax, if
# only just. How surprising would so few mistakes be?
#
# Write $\epsilon$ for the allowed error, here 0.1. Under the null hypothesis each of the $n$ accepted rows is
# wrong with that chance, independently. One particular pattern with $i$ mistakes has the chance
# $\epsilon^i (1 - \epsilon)^{n - i}$, and there are $\binom{n}{i}$ such patterns. This is the binomial
# distribution. The chance of doing as well as we did, with $e$ mistakes or fewer, is the
# [p-value](glossary.md#p-value):
#
# $$ P(\text{at most } e \text{ mistakes}) = \sum_{i=0}^{e} \binom{n}{i} \, \epsilon^i (1 - \epsilon)^{n - i} . \tag{20.1} $$

# %%
example = pd.DataFrame({"accepted": [50, 100, 150, 200], "mistakes": [2, 3, 8, 25]})
example.assign(p_value=stats.binom.cdf(example["mistakes"], example["accepted"], ERROR)).round(3)

# %% [markdown]
# So 2 in 50 is weak evidence: a threshold that is only just too lax looks this good 11% of the time. A laxer
# one would look this good more rarely still, so it is enough to test the borderline case.
#
# No sample gives certainty, so the clerk names a risk $\delta$ that she will run. This is the test's
# [significance level](glossary.md#significance-level), and $1 - \delta$ is her *confidence*. She passes a
# threshold only when its p-value is at most $\delta$. That asks for a count of mistakes so low that a bad
# threshold reaches it with a chance of at most $\delta$.
#
# We take $\delta = 0.1$. That happens to equal $\epsilon$, but keep the two apart. The error $\epsilon$ is a
# share of *forms*: how many of the accepted answers may be wrong. The risk $\delta$ is a share of *samples*:
# how often her 500 checked forms may mislead her into breaking that promise.
#
# But she has several thresholds to try, such as the four in the table, and each is another chance to be
# fooled. This is the problem of [multiple testing](glossary.md#multiple-testing). The usual remedy,
# Bonferroni's, divides $\delta$ among the tests beforehand: 0.025 to each. The chance that any of the four
# fools her is then at most the sum, 0.1. But only the second threshold would pass, and she would do more
# forms by hand than she needs to.
#
# The *fallback procedure* starts from the same shares, and wastes less. It tests the thresholds from the
# strictest down. A test that passes hands its whole level on to the next, and a test that fails loses it.
#
# | Accepted | p-value | Its level | Verdict |
# |---|---|---|---|
# | 50 | 0.112 | 0.025 | fails, and its 0.025 is lost |
# | 100 | 0.008 | 0.025 | passes |
# | 150 | 0.031 | 0.025 + 0.025 | passes, thanks to what it was handed |
# | 200 | 0.900 | 0.050 + 0.025 | fails |
#
# She takes the last that passed. Why is that safe? Suppose that, unknown to her, the first two thresholds are
# good and the last two are bad. Her promise can then be broken in only two ways.
#
# - The third passes. A bad threshold passes with a chance of at most its level, and this one's level is at
#   most the first three shares, 0.075.
# - The third fails and the fourth passes. A test that fails hands nothing on, so the fourth has only its own
#   share, and passes with a chance of at most 0.025.
#
# The two chances add up to 0.1. The same holds whichever thresholds are bad. Until a bad one passes, each bad
# one fails and takes its level with it. So no share is used by two of them, and their chances add up to
# $\delta$ at most. Chapter 14's Holm correction would be safe too, but it makes no use of our knowing that
# the strictest thresholds are the likeliest to be good.
#
# The code tries twenty thresholds, one under each twentieth of the checked rows. They are placed by the
# scores alone, with no look at which answers are wrong, so they cannot be fitted to a lucky run.
#
# There is one refinement. With no mistake at all, equation 20.1 gives $(1 - \epsilon)^n$, the least p-value
# that $n$ rows can have. The strictest thresholds accept so few rows that even this is above any level that
# they could have. Testing them would lose their shares for nothing, so the code skips them and keeps the
# shares.


# %%
def safe_threshold(score, wrong, risk=0.1):
    best, level = np.inf, 0
    for band in np.array_split(np.sort(score)[::-1], 20):
        accepted = score >= band[-1]
        level += risk / 20
        least_possible_p_value = (1 - ERROR) ** accepted.sum()
        most_possible_level = risk * accepted.mean()  # if no share has been lost
        if least_possible_p_value > most_possible_level:
            continue
        p_value = stats.binom.cdf(wrong[accepted].sum(), accepted.sum(), ERROR)  # equation 20.1
        if p_value <= level:
            best = band[-1]
        else:
            level = 0
    return best


draw.true_errors(outcomes(safe_threshold), ERROR)

# %% [markdown]
# The histogram has moved to the safe side. The promise is broken in 1% of the samples, well within her risk
# $\delta$, where the obvious threshold broke it in 52%. In return she accepts 64% of the forms in place of
# 72%. Notice that we used the probabilities only to *rank* the rows. A badly
# [calibrated](glossary.md#calibration) model keeps the promise too.
#
# The package's `Triage` does this for each target. The clerk fits it to her checked forms, and it answers
# for the rest.

# %% tags=["nbval-ignore-output"]
triage = Triage(model, error=ERROR).fit(X_new[:500], y_new[:500])
assert triage.thresholds_ == safe_threshold(score[:500], wrong[:500])

X_rest, wrong_rest = X_new[500:], wrong[500:]
accepted = pd.notna(triage.predict(X_rest))
print(f"accepted {accepted.mean():.0%}, of which {wrong_rest[accepted].mean():.0%} are wrong")

# %% [markdown]
# `predict` leaves a gap for each form that the clerk must do. That includes a form which is unlike all the
# checked ones, such as one with a new category, since the test says nothing about it. With `cv=5`, `Triage`
# takes its checked rows from chapter 15's out-of-fold predictions, so that no labels need be set aside.
#
# The model can still help with the forms that are left. `suggest` lists the likeliest classes for her to
# choose from.

# %% tags=["nbval-ignore-output"]
suggest(model, X_rest[~accepted][:2], k=3).round(2)

# %% [markdown]
# ## What a mistake costs
#
# A survey asks "How often do you cycle?", and one person has skipped the question. The model gives her
# the probabilities on the left. What would you write down? We come to the two lines on the right shortly.

# %%
scale = ["never", "rarely", "sometimes", "often", "always"]
p = np.array([0.30, 0.10, 0.20, 0.25, 0.15])
draw.three_answers(p, scale, uniform=0.74)

# %% [markdown]
# "Never" is right most often. But when it is wrong it can be four steps off, and on an ordered scale one
# step off is better than four. So write the cost of each mistake in a table $C$, with a row for each true
# class and a column for each answer. An answer's [expected cost](glossary.md#expected-cost) is its column,
# weighted by the probabilities, and we take the least:
#
# $$ \hat y = \arg\min_{c'} \; \sum_c p(c \mid x) \, C_{c c'} . \tag{20.2} $$
#
# Counting steps, "never" costs $0.10 \times 1 + 0.20 \times 2 + 0.25 \times 3 + 0.15 \times 4 = 1.85$.

# %%
steps = np.abs(np.arange(5)[:, None] - np.arange(5))
pd.DataFrame({"chance of a mistake": p @ (steps > 0), "expected steps off": p @ steps}, scale)

# %% [markdown]
# When all mistakes cost the same, equation 20.2 picks the likeliest class, or *mode*. When they cost their
# steps it picks "sometimes", the *median*: the class in which the probabilities, laid end to end, pass one
# half. That is no accident. Moving the answer one step up saves a step on every class above it, and adds a
# step on all the others. So the move pays for as long as more than half of the probability lies above.
#
# Let us try it on a survey of 2,000 invented people. How often each one cycles, swims and runs depends on
# their age and on a liking for sport, which we do not observe. We hide 40% of the answers.

# %%
rng = np.random.default_rng(0)
people = pd.DataFrame({"age": rng.uniform(20, 80, 2000)})
liking = (50 - people["age"]) / 30 + rng.normal(size=2000)
cuts = [-np.inf, -1, -0.3, 0.3, 1, np.inf]
items = ["cycle", "swim", "run"]
truth = pd.DataFrame(
    {item: pd.cut(liking + rng.normal(size=2000), cuts, labels=scale) for item in items}
)
hidden = rng.random(truth.shape) < 0.4
survey = truth.mask(hidden)
survey.head(3)

# %% [markdown]
# A model learns from the answers that are left, and gives probabilities for the others, *given* what the
# person did write. Equation 20.2 is then one matrix product, and the package's `least_cost` agrees with it.

# %%
guesser = SLEMClassifierCV(
    scoring="hamming_score", learners=["linear"], missing_targets="keep", random_state=0
).fit(people, survey)
p_cycle = pd.DataFrame(guesser.predict_proba(people, given=survey)[0], columns=guesser.classes_[0])
cheapest = (p_cycle[scale].to_numpy() @ steps).argmin(axis=1)

medians = least_cost(guesser, people, "ordinal", given=survey)
assert (medians["cycle"].cat.codes == cheapest).all()

# %% [markdown]
# ## Best guesses distort statistics
#
# There is a third way to fill a gap, which was the dashed line beside the median above. Lay the probabilities
# end to end, drop a point at random between 0 and 1, and take the class that it hits. This is a
# [draw](glossary.md#draw) from the probabilities. The package's `impute` makes such draws, and we will see
# how in the next section. Which of the three ways will be right most often?

# %% tags=["nbval-ignore-output"]
filled = {
    "likeliest": guesser.predict(people, given=survey),
    "median": medians,
    "a draw": impute(people, survey, n=1, random_state=0)[0],
}


def places(table):
    return table.apply(lambda item: item.cat.codes).to_numpy()


for name, table in filled.items():
    off = np.abs(places(table) - places(truth))[hidden]
    print(f"{name:9}  right {np.mean(off == 0):.0%}, mean steps off {off.mean():.2f}")

# %% [markdown]
# The likeliest class and the median each win by their own measure, and the draw loses by both. But now ask
# what a researcher would: how closely does cycling go with swimming?

# %%
pairs = {name: table[["cycle", "swim"]] for name, table in {"the truth": truth, **filled}.items()}
draw.agreement(pairs)

# %% [markdown]
# Each panel counts the people with each pair of answers. The true correlation is 0.51, and both best guesses
# raise it to over 0.7. A best guess is a function of the person's other answers, without the scatter that a
# real answer has, so it agrees with them too well. The draw puts the scatter back, and its correlation is
# close to the truth's. Use a best guess to act on one row, and draws to study the table.
#
# ## Intervals that hold the truth
#
# A researcher wants more than an estimate. She wants a 95%
# [confidence interval](glossary.md#confidence-interval), which should hold the truth in 95 surveys of 100.
# How often it really does is its *coverage*.
#
# To see what gaps do to it, take the smallest survey that shows the trouble. Half of the people are young.
# Of those, 70% cycle, against 30% of the old, so the true share of cyclists is 50%. The young are also
# busier: 70% of them skip the question, against 20% of the old.
#
# One yes-or-no answer has the variance $p (1 - p)$, where $p$ is the share of yes. So the mean of $n$ of them
# has the variance $p (1 - p) / n$, whose root is the [standard error](glossary.md#standard-error). That mean
# is nearly normal, and 95% of a normal distribution lies within 1.96 standard deviations of its centre.


# %%
def small_survey(rng, n=300):
    young = rng.random(n) < 0.5
    cycles = rng.random(n) < np.where(young, 0.7, 0.3)
    skipped = rng.random(n) < np.where(young, 0.7, 0.2)
    return young, np.where(skipped, np.nan, cycles)


def share_and_variance(answers):
    share = answers.mean()
    return share, share * (1 - share) / len(answers)


# %% [markdown]
# The easy way is to drop the gaps, which is called *complete-case analysis*. The next is to fill each gap
# with one draw, from the share of cyclists among those of the same age who did answer. Either way we take
# the usual interval, 1.96 standard errors to each side.


# %%
def fill_once(young, answers, rng, bootstrap=False):
    completed = answers.copy()
    for group in (young, ~young):
        gaps = group & np.isnan(answers)
        known = answers[group & ~gaps]
        if bootstrap:  # explained below
            known = rng.choice(known, len(known))
        completed[gaps] = rng.random(gaps.sum()) < known.mean()
    return completed


def usual_interval(answers):
    share, variance = share_and_variance(answers)
    return share - 1.96 * np.sqrt(variance), share + 1.96 * np.sqrt(variance)


surveys = [small_survey(rng) for _ in range(1000)]
intervals = {
    "drop the gaps": [usual_interval(answers[~np.isnan(answers)]) for _, answers in surveys],
    "one draw": [usual_interval(fill_once(*one, rng)) for one in surveys],
}
draw.coverage(intervals, truth=0.5)

# %% [markdown]
# Each line is one survey's interval, and a thick one misses the truth. The two ways fail for different
# reasons. Dropping the gaps is *biased*: those who answered are mostly old, so the intervals lie too low.
# One draw is centred rightly, but its intervals are too narrow. They count 300 answers, and we made nearly
# half of them up.
#
# [Multiple imputation](glossary.md#multiple-imputation) measures how much the made-up answers matter. Fill
# the gaps $M$ times, and analyse each completed table as usual, for an estimate $Q_t$ and its variance
# $U_t$. If the estimates differ much, the gaps hide much. *Rubin's rules* report their mean $\bar Q$, with
# the variance
#
# $$ T = \bar U + \Bigl(1 + \frac{1}{M}\Bigr) B, \qquad B = \frac{1}{M - 1} \sum_{t=1}^{M} (Q_t - \bar Q)^2 . \tag{20.3} $$
#
# Read it as three sources of uncertainty, whose variances add.
#
# - $\bar U$, the mean of the $U_t$, is the *within-imputation variance*. We asked 300 people and not
#   everyone, so we would have this much even without gaps. It is all that the single draw counted.
# - $B$ is the *between-imputation variance*. Each table is one guess at the answers that we never saw. So the
#   scatter of the $Q_t$ shows how far the estimate from the true answers may lie from their centre.
# - $B / M$ is there because we do not know that centre exactly. We have only a mean of $M$ draws, and a mean
#   has $1 / M$ of their variance.
#
# The standard error is $\sqrt T$. Since $B$ is itself estimated from only $M$ numbers, the interval takes
# chapter 12's Student's $t$ in place of 1.96. We quote its degrees of freedom without proof:
# $(M - 1) \, T^2 / (T - \bar U)^2$. That is large, and $t$ is near 1.96, when there are many tables or the
# gaps add little. (The letters are Rubin's, and mean other things in other chapters.)
#
# For pencil and paper, take three tables with the estimates 1, 2 and 3, and the variances 2, 3 and 3. Then
# $\bar Q = 2$, $\bar U = 8/3$ and $B = 1$. So $T = 8/3 + 4/3 = 4$, and the standard error is 2.


# %%
def rubin_interval(estimates, variances):
    M = len(estimates)
    added = (1 + 1 / M) * np.var(estimates, ddof=1)
    total = np.mean(variances) + added  # equation 20.3
    margin = stats.t.ppf(0.975, (M - 1) * (total / added) ** 2) * np.sqrt(total)
    return np.mean(estimates) - margin, np.mean(estimates) + margin


pooled = pool([1, 2, 3], [2, 3, 3])
assert np.allclose(pooled[["low", "high"]], rubin_interval([1, 2, 3], [2, 3, 3]))
pooled.round(1)

# %% [markdown]
# One source of uncertainty is still left out. About 45 young people answer, so their share of cyclists is
# itself uncertain. If every table draws from that same share, the tables agree more than they should, and $B$
# is too small. So each table should first draw its own share. The [bootstrap](glossary.md#bootstrap) does
# that: pick as many answers as we have, with replacement, and take their share. An imputation that draws its
# model as well as its answers is called *proper*, which has nothing to do with proper scoring rules.


# %%
def impute_and_pool(young, answers, bootstrap):
    tables = [fill_once(young, answers, rng, bootstrap) for _ in range(20)]
    return rubin_interval(*zip(*map(share_and_variance, tables), strict=True))


intervals = {
    "20 draws, one model": [impute_and_pool(*one, bootstrap=False) for one in surveys],
    "20 draws, a model each": [impute_and_pool(*one, bootstrap=True) for one in surveys],
}
draw.coverage(intervals, truth=0.5)

# %% [markdown]
# Pooling has raised the coverage from the single draw's 78% to 89%, and only the proper imputation reaches
# 95%. The left panel is what you would get from `SLEMClassifierCV.sample`, which draws from one fitted model.
# That is why `sample` is not for standard errors.
#
# With several targets there is a circle to break: to draw a missing "cycle" we want the person's "swim",
# which may be missing too. The package's `impute` uses *chained equations*.
#
# 1. Fill every gap with a random answer, just to get started.
# 2. Take the people who really answered "cycle", and give them random weights, which do the job of the
#    bootstrap. Fit a regression of their answers on the features and on the other targets, as those now
#    stand. Replace the filled-in answers to "cycle" by draws from that regression.
# 3. Do the same for "swim", then "run", and go round five times. By then the random start is forgotten.
#
# That makes one table, and each further table starts afresh. Our small survey has one target, so there `impute`
# should give about the interval that the plain version does.


# %% tags=["nbval-ignore-output"]
def package_interval(young, answers):
    tables = impute(young[:, None], answers, n=100, random_state=0)
    pooled = pool(*zip(*map(share_and_variance, tables), strict=True))
    return pooled.loc[0, ["low", "high"]].to_numpy()


plain, package = intervals["20 draws, a model each"][0], package_interval(*surveys[0])
assert np.allclose(plain, package, atol=0.03)
print(f"plain {np.round(plain, 2)}, package {package.round(2)}")

# %% [markdown]
# ## Where it fails
#
# **A gap that depends on its own value.** Imputation assumes that those who skipped are like those of the
# same age who answered. The standard term is *missing at random*. Suppose instead that people who do not
# cycle would rather not say so, and that 60% of them skip the question, whatever their age.

# %% tags=["nbval-ignore-output"]
young = rng.random(3000) < 0.5
cycles = rng.random(3000) < np.where(young, 0.7, 0.3)
shy = ~cycles & (rng.random(3000) < 0.6)
low, high = package_interval(young, np.where(shy, np.nan, cycles))
print(f"interval {low:.2f} to {high:.2f}, truth 0.50")

# %% [markdown]
# The interval is narrow and far from the truth, and more people would only narrow it. The same table could
# have come from a population with more cyclists and no shyness, so no method can tell from the table alone.
# You have to know why the answers are missing.
#
# **A new mix of rows.** `Triage`'s promise is about the average over rows like those that were checked.
# Suppose that the clerk's next batch comes only from people who do not live with family. Each of their
# forms looks ordinary, so `Triage` has no reason to defer it.

# %% tags=["nbval-ignore-output"]
single = (X_rest["relationship"] == "Not-in-family").to_numpy()
print(f"of their accepted answers, {wrong_rest[accepted & single].mean():.0%} are wrong")

# %% [markdown]
# That is well over her 10%. Husbands and wives are easy, and their right answers kept the average down.
# Check fresh rows whenever the mix changes. And the confidence holds for each target by itself: among
# twenty targets, do not be surprised if one misses.
#
# ## What you learned
#
# - A threshold that just meets the allowed error on checked rows breaks the promise half of the time.
#   `Triage` takes only a threshold that passes a hypothesis test.
# - `least_cost` weighs each mistake by its cost. On an ordered scale it gives the median.
# - Best guesses inflate correlations, and a single draw gives intervals that are too narrow. `impute` draws
#   several tables, each from its own model, and `pool` adds the variance between them.
# - No imputation mends gaps that depend on the value that they hide.
#
# ## Quick questions
#
# **Q20.1** `Triage(model, error=0.05, confidence=0.9)` has accepted an answer. What do you know?
#
# <details class="choice"><summary>This answer is right with a probability of at least 95%</summary>
#
# **Wrong.** The promise is about all the accepted answers together. Those near the threshold are worse.
#
# </details>
#
# <details class="choice"><summary>Unless the checked rows were unlucky, at most 5% of such answers are wrong</summary>
#
# **Right.** And checked rows are that unlucky at most one time in ten.
#
# </details>
#
# **Q20.2** To save labels, you set the threshold on the model's own training rows. What happens?
#
# <details class="choice"><summary>It accepts too much</summary>
#
# **Right.** The model makes fewer mistakes on rows that it has seen, so lax thresholds pass the test.
# `Triage` refuses this if the model is one of slem's, and offers `cv=5` instead.
#
# </details>
#
# <details class="choice"><summary>Nothing bad, since the test does not trust the model</summary>
#
# **Wrong.** It does trust that the checked rows are like new ones, and training rows are not.
#
# </details>
#
# **Q20.3** A missed fault costs 9, and a false alarm 1. A part is faulty with probability 0.2. What do you
# call it?
#
# <details class="choice"><summary>Sound, which is four times as likely</summary>
#
# **Wrong.** That has an expected cost of $0.2 \times 9 = 1.8$.
#
# </details>
#
# <details class="choice"><summary>Faulty</summary>
#
# **Right.** That costs $0.8 \times 1 = 0.8$, against 1.8. Most such alarms are false, and still worth it.
#
# </details>
#
# **Q20.4** You raise the number of completed tables from 20 to 2,000. What happens to the interval?
#
# <details class="choice"><summary>It becomes a tenth as wide</summary>
#
# **Wrong.** More tables are not more people. Only the term $B / M$ of equation 20.3 shrinks.
#
# </details>
#
# <details class="choice"><summary>Very little</summary>
#
# **Right.** $T$ tends to $\bar U + B$. What the gaps hide stays hidden, and is only measured more exactly.
#
# </details>
#
# ## Exercises
#
# **20.1** Write `fewest_rows`: how many checked rows does it take, at the very least, to promise an error
# with a given confidence? Try it for 1% wrong with 90% confidence.


# %% tags=["exercise"]
def fewest_rows(error, confidence):
    """Return the least whole number of accepted rows that can pass the test."""
    raise NotImplementedError


check("20.1", fewest_rows)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The best that can happen is no mistake at all. What is left of equation 20.1 when $e = 0$?
#
# </details>
#
# <details><summary>Answer</summary>
#
# With no mistake, equation 20.1 is $(1 - \epsilon)^n$, and that must be at most $\delta$. Take logarithms
# and round up. For 1% it takes 230 rows.
#
# ```python
# def fewest_rows(error, confidence):
#     return int(np.ceil(np.log(1 - confidence) / np.log(1 - error)))
#
#
# print(fewest_rows(0.01, 0.9))
# ```
#
# </details>
#
# **20.2** Write equation 20.2 for many rows at once, and any table of costs. Try it on the part in Q20.3.


# %% tags=["exercise"]
def cheapest_class(P, C):
    """Take probabilities (n, K) and costs (true class, answer). Return n class numbers."""
    raise NotImplementedError


check("20.2", cheapest_class)

# %% [markdown]
# <details><summary>Hint</summary>
#
# One matrix product gives the expected cost of every answer for every row. The sum runs over true classes.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def cheapest_class(P, C):
#     return (P @ C).argmin(axis=1)
#
#
# sound_or_faulty = np.array([[0, 1], [9, 0]])
# print(cheapest_class(np.array([[0.8, 0.2], [0.95, 0.05]]), sound_or_faulty))
# ```
#
# The part is called faulty, which is class 1. At a probability of 0.05 it would be called sound.
#
# </details>
#
# **20.3** The *fraction of missing information* is the share of the variance $T$ that the gaps cause.
# Write it. For the first small survey, is it more or less than the share of answers that are missing?


# %% tags=["exercise"]
def missing_information(estimates, variances):
    """Take each completed table's estimate and variance. Return a number from 0 to 1."""
    raise NotImplementedError


check("20.3", missing_information)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Without gaps, the variance would be $\bar U$. All the rest of equation 20.3 is due to them.
#
# </details>
#
# <details><summary>Answer</summary>
#
# ```python
# def missing_information(estimates, variances):
#     added = (1 + 1 / len(estimates)) * np.var(estimates, ddof=1)
#     return added / (np.mean(variances) + added)
#
#
# tables = [fill_once(*surveys[0], rng, bootstrap=True) for _ in range(2000)]
# fraction = missing_information(*zip(*map(share_and_variance, tables), strict=True))
# print(f"information {fraction:.2f}, answers {np.isnan(surveys[0][1]).mean():.2f}")
# ```
#
# Here it is more. Knowing each person's age wins some information back, but that is outweighed: the gaps are
# crowded among the young, so a few answers must stand for half of the population.
#
# </details>
#
# ## Further reading
#
# - A. N. Angelopoulos and others, "Learn then test: calibrating predictive algorithms to achieve risk
#   control", *The Annals of Applied Statistics* 19, 2025. Choosing a threshold by testing it.
# - B. L. Wiens, "A fixed sequence Bonferroni procedure for testing multiple endpoints", *Pharmaceutical
#   Statistics* 2, 2003. The fallback procedure.
# - D. B. Rubin, *Multiple Imputation for Nonresponse in Surveys*, Wiley, 1987. The rules of equation 20.3.
# - S. van Buuren, *Flexible Imputation of Missing Data*, second edition, CRC Press, 2018. Chained
#   equations in practice.
#
# ## Next
#
# You have every tool now. [Chapter 21](21_your_own_data.ipynb) takes an untidy file all the way to one that
# a person can work from, and is a template for a table of your own.
