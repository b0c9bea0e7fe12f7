two_steps_of_lomp:
  title: Two steps of LOMP
  week: 4
  chapter: 6
  given: |
    The columns of $A$ have norm 1. The first << sizes[0] >> belong to one group, and the last
    << sizes[1] >> to another. The vector $z$ is a predicted code.

    $$ A = << matrix(A) >> , \qquad z = << column(z) >> $$
  parts:
    - marks: 3
      ask: Find the correlation of $z$ with each column. Which column does LOMP pick first?
      key: $A^\top z = << rho >>$. The largest in size is that of **column << first + 1 >>**.
    - marks: 2
      ask: Find the residual after that pick.
      key: $r = z - << rho[first] >> \, a_{<< first + 1 >>}$ = **<< r >>**.
    - marks: 3
      ask: Take the second step, and write the one-hot vector that LOMP returns.
      key: |
        The first pick's group is retired, which leaves columns << left + 1 >>. Their correlations
        with $r$ are << new_rho[left] >>. The largest in size is that of column << second + 1 >>,
        so $v$ = **<< v >>**.
    - marks: 2
      ask: Which column would plain OMP pick second? Would its answer be a valid label?
      key: |
        OMP looks at all of $A^\top r = << new_rho >>$, and picks **column << by_omp + 1 >>**.
        {% if by_omp == second %}
        That is LOMP's pick too, so the answer is **valid**.
        {% else %}
        That is a second column from the same group, so the answer is **not valid**.
        {% endif %}

scores_from_a_code:
  title: Scores from a code
  week: 4
  chapter: 7
  given: |
    Two groups have the sizes << sizes >>, and the encoding matrix is $A = I$.
    A regression predicts the code $\hat z = << z >>$.
  parts:
    - marks: 5
      ask: Find the scores, the vector $\hat p$ nearest to $\hat z$ in which each group adds up to 1.
      key: |
        The groups add up to << totals >>. The nearest vector shares each group's shortfall equally
        among its entries, so add << shifts[0] >> in the first group and << shifts[1] >> in the
        second: $\hat p$ = **<< scores >>**.
    - marks: 2
      ask: Which group classes does joint decoding choose? Is $\hat p$ a list of probabilities?
      key: |
        Each group's highest score gives **<< joint + 1 >>**. It is not a list of probabilities,
        since it holds << scores.min() >>.
    - marks: 3
      ask: Which group classes does LOMP choose from $\hat z$? Explain why it agrees or differs.
      key: |
        Orthogonal columns do not disturb each other, so LOMP takes each group's entry of $\hat z$
        that is largest in size: **<< pursued + 1 >>**.
        {% if (pursued == joint).all() %}
        It agrees, because in both groups that entry is also the highest.
        {% else %}
        It differs, because it ignores the sign, and takes a large negative entry for evidence.
        {% endif %}

joint_or_marginal:
  title: Joint or marginal decoding
  week: 4
  chapter: 7
  given: |
    Target 1 (a or b) is paired with target 3 (x, y or z). Target 2 (p or q) is a group by itself.
    For one row, the groups' classes have these probabilities.

    << grid(scores, ["Probability"], pairs + ["p", "q"]) >>
  parts:
    - marks: 2
      ask: Which class vector $(y_1, y_2, y_3)$ does joint decoding return?
      key: |
        Take each group's likeliest class, and put the targets back in order:
        **<< named(joint, "ab", "pq", "xyz") >>**.
    - marks: 4
      ask: Which class vector does marginal decoding return?
      key: |
        Summing over the partner gives << marginals[0] >> for target 1, and << marginals[2] >> for
        target 3. The likeliest class of each target is **<< named(marginal, "ab", "pq", "xyz") >>**.
    - marks: 4
      ask: Find the expected Hamming score of each of the two answers.
      key: |
        It is the mean of the three chosen classes' marginal probabilities: **<< expected[0] >>**
        for joint decoding, and **<< expected[1] >>** for marginal decoding.
