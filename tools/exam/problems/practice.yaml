gaps_and_weights:
  title: Gaps and weights
  week: 10
  chapter: 19
  given: |
    A model predicts three targets for four rows of a survey. A question mark is a label that nobody
    knows.

    << table({"True": shown, "Predicted": predicted, "Weight": w}, "Row") >>
  parts:
    - marks: 5
      ask: Find the Hamming score and exact match, ignoring the weights.
      key: |
        A gap is not judged. The rows have << q >> known labels, and << r >> right. The Hamming score
        is $<< r.sum() >>/9$ = **<< plain[0] >>**. Every known label is right in << (r == q).sum() >>
        of the 4 rows, so exact match is **<< plain[1] >>**.
    - marks: 5
      ask: Find both again, with the weights.
      key: |
        The Hamming score is $(<< (w * r) | added >>) / (<< (w * q) | added >>)$ =
        **<< weighted[0] >>**. Exact match is $(<< w[r == q] | added >>) / 10$ = **<< weighted[1] >>**.

a_rare_class:
  title: A rare class
  week: 10
  chapter: 19
  given: |
    This is one target's confusion matrix.

    << grid(counts, ["True a", "True b", "True c"], "abc", corner="Predicted") >>
  parts:
    - marks: 2
      ask: Find the accuracy.
      key: The diagonal over the total is $<< counts.trace() >> / << counts.sum() >>$ = **<< accuracy >>**.
    - marks: 4
      ask: Find the precision and the recall of class c.
      key: |
        Precision divides by its column, $<< counts[2, 2] >> / << counts.T[2].sum() >>$ =
        **<< rare.precision >>**. Recall divides by its row,
        $<< counts[2, 2] >> / << counts[2].sum() >>$ = **<< rare.recall >>**.
    - marks: 4
      ask: |
        A member of class c had only 1/<< weight >> of the others' chance of being sampled. Estimate
        that precision and recall in the population.
      key: |
        Give the rows of true class c the weight << weight >>. Precision becomes
        $<< weight * counts[2, 2] >> / (<< counts.T[2][:2] | added >> + << weight * counts[2, 2] >>)$ =
        **<< weighted.precision >>**. Recall stays at **<< weighted.recall >>**, since its whole row
        is scaled.

least_expected_cost:
  title: What a mistake costs
  week: 10
  chapter: 20
  given: |
    A model gives the ordered classes low, middle and high the probabilities << p >>. The table
    gives the cost of each answer.

    << grid(costs, ["True low", "True middle", "True high"], ["low", "middle", "high"], corner="Answer") >>
  parts:
    - marks: 5
      ask: Find each answer's expected cost. Which answer is best?
      key: |
        Weight each column by the probabilities. For low that is $<< (p * costs.T[0]) | added >>$.
        The three costs are << expected >>, so answer **<< ["low", "middle", "high"][cheapest] >>**.
    - marks: 2
      ask: How much more does the likeliest class cost, on average?
      key: $<< expected[p.argmax()] >> - << expected.min() >>$ = **<< expected[p.argmax()] - expected.min() >>**.
    - marks: 3
      ask: Which answer is best if a mistake costs the number of steps by which it is off?
      key: |
        The expected costs are << expected_steps >>, so answer
        **<< ["low", "middle", "high"][median] >>**, the median.

promised_error:
  title: A promised error rate
  week: 10
  chapter: 20
  given: |
    A clerk promises that a share of at most << error >> of the answers that she accepts are wrong,
    and will run a risk of << risk >> of breaking the promise. She fixes one threshold, and then
    checks new, independent rows. It accepts << n >> of them, with << mistakes >> wrong.
  parts:
    - marks: 5
      ask: If the true error rate were << error >>, how likely would so few mistakes be, or fewer?
      key: |
        Add the binomial probabilities $\binom{<< n >>}{i} \, << error >>^i \, << 1 - error >>^{<< n >> - i}$
        for $i$ from 0 to << mistakes >>: $<< terms | added >>$ = **<< p >>**.
    - marks: 2
      ask: May she use the threshold?
      key: |
        {% if p < risk %}
        **Yes.** The p-value is below her risk of << risk >>.
        {% else %}
        **No.** The observed rate, << mistakes / n >>, is low enough, but the p-value is above her
        risk of << risk >>.
        {% endif %}
    - marks: 3
      ask: How many rows must a threshold accept to pass, if none of them is wrong?
      key: |
        She needs $<< 1 - error >>^n \le << risk >>$, or
        $n \ge \ln(<< risk >>) / \ln(<< 1 - error >>) = << ratio | round(2) >>$. That is **<< fewest >>** rows.

rubins_rules:
  title: Multiple imputation
  week: 10
  chapter: 20
  given: |
    The gaps in a survey are filled by random draws, four times. Each completed table gives an
    estimate of one percentage, and the variance of that estimate.

    << table({"Estimate": Q, "Variance": U}, "Table", across=True) >>
  parts:
    - marks: 4
      ask: Find the pooled estimate, and the variance $B$ between the tables.
      key: |
        The mean is **<< pooled.estimate >>**. The squared deviations add up to << 3 * between >>, and
        dividing by 3 gives $B$ = **<< between >>**.
    - marks: 4
      ask: Find the standard error by Rubin's rules.
      key: |
        The mean variance within a table is << U.mean() >>. The total variance is
        $<< U.mean() >> + (1 + 1/4) B = << pooled.std_error ** 2 >>$, whose root is
        **<< pooled.std_error >>**.
    - marks: 2
      ask: What standard error would the first table alone report? What does that leave out?
      key: |
        $\sqrt{<< U[0] >>}$ = **<< U[0] ** 0.5 >>**. It counts the drawn answers as if they had been
        observed, and so leaves out the doubt about them.
