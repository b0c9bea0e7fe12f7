three_metrics:
  title: Three metrics
  week: 1
  chapter: 1
  given: |
    A model predicts four targets for five rows.

    << table({"True": Y, "Predicted": predicted}, "Row") >>
  parts:
    - marks: 2
      ask: Count the targets that are right in each row.
      key: $r = << right >>$.
    - marks: 5
      ask: Find the Hamming score, exact match and sub-exact match.
      key: |
        The Hamming score is $<< right.sum() >>/20$ = **<< scores[0] >>**.
        Exact match is the share of rows with $r_i = 4$, which is **<< scores[1] >>**.
        Sub-exact match is the share with $r_i \ge 3$, which is **<< scores[2] >>**.
    - marks: 3
      ask: |
        You may correct one wrong label. In which row must it be, to raise sub-exact match?
        What are the three scores then?
      key: |
        **Row << row + 1 >>**, the only one with exactly two wrong. It still has one wrong, so exact
        match does not move. In the same order, the scores become **<< new_scores >>**.

best_answer:
  title: The metrics want different answers
  week: 1
  chapter: 1
  given: |
    Twenty rows have the same features, so a model must give them all the same answer.
    The table counts their classes. The first target is a, b or c, and the second x, y or z.

    << grid(counts, "abc", "xyz") >>
  parts:
    - marks: 3
      ask: Which answer has the highest exact match, and what is that score?
      key: |
        The largest cell, **<< named(for_exact, "abc", "xyz") >>**, with
        $<< counts.max() >>/20$ = **<< exact[for_exact] >>**.
    - marks: 4
      ask: Which answer has the highest Hamming score, and what is that score?
      key: |
        Take each target's commonest class. The rows add up to << by_row >> and the columns to
        << by_column >>. That gives **<< named(for_hamming, "abc", "xyz") >>**, with
        $(<< by_row.max() >> + << by_column.max() >>)/40$ = **<< hamming[for_hamming] >>**.
    - marks: 3
      ask: Score each of your two answers by the other metric.
      key: |
        << named(for_exact, "abc", "xyz") >> has a Hamming score of
        $(<< by_row[for_exact[0]] >> + << by_column[for_exact[1]] >>)/40$ =
        **<< hamming[for_exact] >>**. << named(for_hamming, "abc", "xyz") >> has an exact match of
        $<< counts[for_hamming] >>/20$ = **<< exact[for_hamming] >>**.

pair_targets:
  title: Pair these targets
  week: 1
  chapter: 2
  given: |
    Five targets have these numbers of classes, and every combination of classes occurs in training.

    << table({"Classes": K}, "Target", across=True) >>
  parts:
    - marks: 4
      ask: Which groups does SLEM's pairing by size form?
      key: |
        The targets are odd in number, so the one with the most classes stays alone. Of the rest,
        the fewest classes go with the most. The groups are **<< groups | from_one >>**.
    - marks: 3
      ask: Find the length $s$ of a one-hot vector. How many of its entries are 0?
      key: |
        A group's size is the product of its class counts, so $s = << sizes | added >>$ =
        **<< sizes | sum >>**. Each of the three groups has one 1, which leaves
        **<< (sizes | sum) - 3 >>** zeros.
    - marks: 3
      ask: What would $s$ be for the groups (1, 2), (3, 4), (5)? And for one group of all five?
      key: |
        $<< listed | added >>$ = **<< listed | sum >>**, and $<< K | join(" \\times ") >>$ =
        **<< K.prod() >>**.

mutual_information:
  title: Pairing by dependence
  week: 1
  chapter: 2
  given: |
    The table counts the classes of target 1 (a or b) and target 2 (x or y) in twenty rows.

    << grid(counts, "ab", "xy") >>
  parts:
    - marks: 3
      ask: What probability would each cell have if the targets were independent?
      key: |
        Multiply the marginals, << first >> and << second >>. Row by row, that gives
        **<< independent.ravel() >>**.
    - marks: 5
      ask: Find the mutual information of the two targets, in bits.
      key: |
        Each cell adds its probability times the logarithm of its ratio to the answer above:

        $$ {% for p, q in zip(joint.flat, independent.flat) %}
        << p >> \, \log_2 \frac{<< p >>}{<< q >>} << "+" if not loop.last else "" >>
        {% endfor %} $$

        That is **<< pairs[0] >>** bits.
    - marks: 2
      ask: |
        Target 3 shares << pairs[1] | round(2) >> bits with target 1, and << pairs[2] | round(2) >>
        bits with target 2. Which groups does pairing by dependence form?
      key: The pair that shares the most goes first, so the groups are **<< groups | from_one >>**.

one_hot_row:
  title: From labels to one-hot vectors
  week: 1
  chapter: 3
  given: |
    These five class vectors are the whole training set. Targets 1 and 2 form the first group, and
    targets 3 and 4 the second.

    << table({"Class vector": labels}, "Row") >>
  parts:
    - marks: 4
      ask: List each group's classes in dictionary order, and give the length $s$ of a one-hot vector.
      key: |
        Only the pairs that occur are classes: **<< pairs[0] >>** and **<< pairs[1] >>**.
        So $s = << sizes | added >>$ = **<< sizes | sum >>**.
    - marks: 3
      ask: Write the one-hot vector of row << row + 1 >>.
      key: Each group's block has one 1, at the row's pair. $v$ = **<< V[row] >>**.
    - marks: 3
      ask: Find the mean of the five one-hot vectors. What does its first entry tell you?
      key: |
        **<< mean >>**. Each entry is the share of the rows in that class, so the first says that
        << pairs[0][0] >> occurs in << V.T[0].sum() >> of the 5.
