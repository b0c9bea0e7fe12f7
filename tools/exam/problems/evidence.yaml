judge_a_comparison:
  title: Judge this comparison
  week: 7
  chapter: 12
  given: |
    Models A and B are scored on the same five folds of 500 rows. The table gives exact match in per
    cent. With 4 degrees of freedom, a two-sided test at the 5% level needs $|t| > << critical >>$.

    << table({"A": A, "B": B}, "Fold", across=True) >>
  parts:
    - marks: 3
      ask: Find the mean and the sample variance of the differences, A less B.
      key: |
        The differences are << differences >>, with the mean **<< mean >>**. Their squared
        deviations add up to << 4 * variance >>, and dividing by 4 gives **<< variance >>**.
    - marks: 3
      ask: By the plain paired t-test, is this a win, a tie or a loss for A?
      key: |
        $t = << mean >> / \sqrt{<< variance >> / 5}$ = **<< t_plain >>**, which is a
        **<< plain.outcome >>**.
    - marks: 4
      ask: What does the corrected t-test say? Would you report it or the plain one, and why?
      key: |
        Each fold tests 100 rows and trains on 400, so
        $t = << mean >> / \sqrt{(1/5 + 1/4) \times << variance >>}$ = **<< t_corrected >>**, which is a
        **<< corrected.outcome >>**. Report this one: the folds share training rows, so their
        differences are not independent, and the plain test raises too many false alarms.

signed_ranks:
  title: Wilcoxon's signed-rank test
  week: 7
  chapter: 13
  given: |
    The table gives two models' exact match on seven data sets, in per cent.

    << table({"A": A, "B": B}, "Data set", across=True) >>
  parts:
    - marks: 4
      ask: Rank the differences by size. Add up the ranks where A is ahead, and where it is behind.
      key: |
        The differences are << differences >>, and their ranks << ranks >>. The sums are
        **<< ahead >>** ahead and **<< behind >>** behind.
    - marks: 5
      ask: |
        Under the null hypothesis, all $2^7$ ways to give the ranks their signs are equally likely.
        Count those that are at least as extreme, and find the exact two-sided p-value.
      key: |
        The sets of ranks that add up to at most << smaller >> are the empty set and << subsets >>.
        Either model could have had them, so $p = 2 \times << (subsets | length) + 1 >> / 128$ =
        **<< test.p >>**.
    - marks: 1
      ask: At the 5% level, is this a win, a tie or a loss for A?
      key: A **<< test.outcome >>**.

mean_ranks:
  title: Mean ranks and Friedman's test
  week: 7
  chapter: 14
  given: |
    The table gives three models' exact match on five data sets, in per cent. With 2 degrees of
    freedom, a $\chi^2$ test at the 5% level needs a statistic above << critical >>.

    << table({"A": scores[0], "B": scores[1], "C": scores[2]}, "Data set", across=True) >>
  parts:
    - marks: 4
      ask: Rank the models on each set, with 1 for the best, and find their mean ranks.
      key: The ranks of A, B and C are << ranks >>. Their means are **<< ranks.mean(axis=1) >>**.
    - marks: 4
      ask: Find Friedman's statistic.
      key: |
        Subtract the middle rank, 2. The models' totals are then << totals >>, whose squares add up
        to << totals.dot(totals) >>. The fifteen single squares add up to 10. With three models the
        statistic is $2 \times << totals.dot(totals) >> / 10$ = **<< statistic >>**.
    - marks: 2
      ask: What may you conclude?
      key: |
        {% if statistic > critical %}
        **The models are not all alike.** The test does not say which pairs differ.
        {% else %}
        **These five sets cannot tell the models apart.** That does not show that they are equal.
        {% endif %}

holm_correction:
  title: Many tests at once
  week: 7
  chapter: 14
  given: |
    Four models are compared in pairs, which gives six p-values. The chance of any false alarm in
    the whole study is to be at most 5%.

    << grid([p[shown]], ["$p$"], pairs[shown]) >>
  parts:
    - marks: 3
      ask: |
        Which pairs would differ with no correction? And which if the 5% were shared equally among
        the tests?
      key: |
        Below 0.05 are **<< uncorrected | join(", ") >>**.
        Below 0.05/6 = 0.0083: **<< by_bonferroni | join(", ") >>**.
    - marks: 5
      ask: Find the p-values after Holm's correction.
      key: |
        From the smallest p-value up, the pairs are << pairs | join(", ") >>. Multiplying by 6, 5,
        4, 3, 2 and 1 gives << products >>. Raise each to the largest so far, and cap it at 1:
        **<< adjusted.round(3) >>**. Allow 0.001 for rounding.
    - marks: 2
      ask: Which pairs differ by Holm's method?
      key: Those whose corrected p-value is below 0.05, **<< by_holm | join(", ") >>**.
