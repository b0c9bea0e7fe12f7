kernel_values:
  title: Four kernels
  week: 5
  chapter: 8
  given: |
    The training set has three rows: $x_1 = << X[0] >>$, $x_2 = << X[1] >>$ and $x_3 = << X[2] >>$.
  parts:
    - marks: 5
      ask: |
        With the bandwidth $\sigma = << sigma >>$, find the linear, the RBF and the authors'
        "linear+rbf" kernel of $x_1$ with $x_2$.
      key: |
        The linear kernel is $x_1^\top x_2$ = **<< linear >>**. The squared distance is
        << squared >>, so the RBF kernel is $\exp(-<< squared >> / << 2 * sigma ** 2 >>)$ =
        **<< rbf >>**. The authors' kernel is the mean of the two, **<< both >>**.
    - marks: 3
      ask: The Laplacian kernel's bandwidth is the median L1 distance between rows. Find it.
      key: The three distances are << distances >>, and their median is **<< median >>**.
    - marks: 2
      ask: With that bandwidth, find the Laplacian kernel of $x_1$ with $x_2$.
      key: $\exp(-<< distances[0] >> / << median >>)$ = **<< laplacian >>**.

dual_weights:
  title: Kernel ridge regression
  week: 5
  chapter: 8
  given: |
    Two training rows have the targets $t = << t >>$ and the kernel matrix below. The model is
    $h(x) = \beta_1 \kappa(x_1, x) + \beta_2 \kappa(x_2, x) + b$. The ridge penalty has the weight
    $\alpha = << alpha >>$, and the intercept is not penalised, so the dual weights add up to zero.

    $$ \mathbf{K} = << matrix(K) >> $$
  parts:
    - marks: 6
      ask: Write the three equations for $\beta_1$, $\beta_2$ and $b$, and solve them.
      key: |
        They are $<< 1 + alpha >> \beta_1 + << overlap >> \beta_2 + b = << t[0] >>$, then
        $<< overlap >> \beta_1 + << 1 + alpha >> \beta_2 + b = << t[1] >>$, and
        $\beta_1 + \beta_2 = 0$. Adding the first two gives $b$ = **<< b >>**. Subtracting them gives
        $<< 2 * (1 + alpha - overlap) >> \beta_1 = << t[0] - t[1] >>$, so $\beta$ = **<< beta >>**.
    - marks: 2
      ask: What does the model predict for the two training rows?
      key: $\mathbf{K} \beta + b$, which is also $t - \alpha \beta$, is **<< fitted >>**.
    - marks: 2
      ask: A new row has the kernel values << reach >> with the training rows. Predict its target.
      key: $<< (reach * beta) | added >> + b$ = **<< predicted >>**.

estimator_sizes:
  title: The size of a fitted model
  week: 5
  chapter: 9
  given: |
    SLEM is fitted to << "{:,}".format(m) >> rows. Its four targets have << K >> classes, and every
    combination occurs. It pairs them by size, and uses the published code length.
  parts:
    - marks: 4
      ask: Give the shape of the encoding matrix $A$.
      key: |
        The groups are << groups | from_one >>, so $s = << sizes | added >> = << s >>$. The published
        code is one shorter, and $A$ is **<< length >> × << s >>**.
    - marks: 3
      ask: |
        The kernel is approximated with << "{:,}".format(n_landmarks) >> landmarks. Give the shape
        of the dual weights. How many kernel values does one prediction need?
      key: |
        They have a row for each landmark and a column for each entry of the code:
        **<< n_landmarks >> × << length >>**. A prediction needs one kernel value for each landmark,
        **<< n_landmarks >>** in all.
    - marks: 3
      ask: |
        A number takes 8 bytes, and 1 GB is $10^9$ bytes. How large is the exact kernel matrix, and
        how large the one between the rows and the landmarks?
      key: |
        $8 \times << m >>^2$ bytes is **<< exact_gb >> GB**, and
        $8 \times << m >> \times << n_landmarks >>$ bytes is **<< landmark_gb >> GB**.
