three_baselines:
  title: Three baselines
  week: 6
  chapter: 10
  given: |
    Twenty training rows have the same features, so each classifier below predicts the commonest
    class that it saw. The first target is a, b or c, and the second x, y or z.

    << grid(counts, "abc", "xyz") >>
  parts:
    - marks: 4
      ask: What do binary relevance and the class powerset predict?
      key: |
        The rows add up to << by_row >> and the columns to << by_column >>, so binary relevance
        predicts **<< named(br, "abc", "xyz") >>**. The powerset takes the largest cell,
        **<< named(cp, "abc", "xyz") >>**.
    - marks: 3
      ask: What does a greedy classifier chain predict, if it starts with the first target?
      key: |
        It takes class << "abc"[chain[0]] >>, and then the largest count in that row, << commonest_row >>.
        That gives **<< named(chain, "abc", "xyz") >>**.
    - marks: 3
      ask: Find the three methods' exact match on these rows. Why does the chain miss the best?
      key: |
        Divide each answer's cell by 20: **<< scores >>** for binary relevance, the powerset and the
        chain. The chain commits itself to class << "abc"[chain[0]] >> before it looks at the second
        target, and the largest cell lies in row << "abc"[cp[0]] >>.

tree_of_targets:
  title: The tree of a Bayesian chain
  week: 6
  chapter: 10
  given: |
    The table gives the mutual information between five targets, in bits.

    << grid(information, "12345", "12345", diagonal=False) >>
  parts:
    - marks: 5
      ask: |
        Grow the maximum spanning tree from target 1. List its links as (parent, child), in the
        order in which you add them.
      key: |
        Each step adds the heaviest link from the tree to a target outside it:
        **<< links | from_one >>**.
    - marks: 2
      ask: How much mutual information do the links hold in all?
      key: $<< kept | added >>$ = **<< kept | sum >>** bits.
    - marks: 3
      ask: Write the chain's approximation to $P(y \mid x)$ as a product of five factors.
      key: |
        Each target is conditioned on the features and its parent:

        $$ P(y_1 \mid x) {% for parent, child in links %}
        \, P(y_<< child + 1 >> \mid x, y_<< parent + 1 >>) {% endfor %} $$

learned_distance:
  title: A learned distance
  week: 6
  chapter: 11
  given: |
    gMML is fitted to one target with three classes. Its scatter matrices are diagonal: $S$, of the
    regression's errors, has the diagonal << S >>, and $D$, of the differences from other classes,
    has << D >>. For a new row the regression predicts $h = << h >>$.
  parts:
    - marks: 3
      ask: Find the squared Euclidean distance from $h$ to each one-hot vector. Which class is nearest?
      key: They are << plain >>, so **class << plain.argmin() + 1 >>** is nearest.
    - marks: 3
      ask: Each weight $M_{jj}$ minimises $M_{jj} S_{jj} + D_{jj} / M_{jj}$. Find the three weights.
      key: |
        The derivative $S_{jj} - D_{jj} / M_{jj}^2$ is zero at $M_{jj} = \sqrt{D_{jj} / S_{jj}}$,
        which gives **<< M >>**.
    - marks: 4
      ask: Which class is nearest under the squared distance $(h - v)^\top M (h - v)$?
      key: |
        For class 1 it is $<< (squares[0] * M) | added >>$. The three distances are
        << weighted >>, so **class << weighted.argmin() + 1 >>** is nearest.
