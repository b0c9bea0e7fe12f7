ridge_step:
  title: The ridge step
  week: 3
  chapter: 5
  given: |
    Three rows have one feature and codes of length 1, so $h(x) = Wx + b$. With the $\hat v_i$ held
    fixed, $\lambda = << lam >>$ and $\gamma_1 = << gamma1 >>$, we minimise

    $$ \frac12 W^2 + \lambda \sum_i (h(x_i) - z_i)^2 + \lambda \gamma_1 \sum_i (h(x_i) - A \hat v_i)^2 $$

    << table({"$x_i$": x, "$z_i$": z, "$A \\hat v_i$": stand_in}, "Row") >>
  parts:
    - marks: 4
      ask: |
        This has the same minimiser as the ridge regression $\sum_i (h(x_i) - t_i)^2 + \alpha W^2$.
        Find $\alpha$ and the three $t_i$.
      key: |
        $\alpha = 1 / (2 \lambda (1 + \gamma_1))$ = **<< alpha >>**. Each $t_i$ is the weighted mean
        $(z_i + \gamma_1 A \hat v_i) / (1 + \gamma_1)$, so $t$ = **<< t >>**.
    - marks: 5
      ask: Find $W$ and $b$.
      key: |
        The means are $\bar x = << x.mean() >>$ and $\bar t = << t.mean() >>$. Centred, the
        features are << xc >> and the targets << tc >>. Divide their inner product by the features'
        sum of squares plus $\alpha$: $W = << xc.dot(tc) >> / (<< xc.dot(xc) >> + << alpha >>)$ =
        **<< W >>**. Then $b = \bar t - W \bar x$ = **<< b >>**.
    - marks: 1
      ask: Predict the code at $x = << new >>$.
      key: $<< new >> W + b$ = **<< predicted >>**.

soft_threshold_vector:
  title: Soft-threshold this vector
  week: 3
  chapter: 5
  given: |
    With $A = I$, one row's lasso minimises $\|e - \Delta\|^2 + \gamma_2 \|\Delta\|_1$.
    Here $\gamma_2 = << gamma2 >>$ and $e = << e >>$.
  parts:
    - marks: 5
      ask: Find the minimiser $\Delta$.
      key: |
        Each entry is a problem by itself. The square has the slope $2 (\Delta_j - e_j)$, so the
        threshold is $\gamma_2 / 2 = << gamma2 / 2 >>$. Move each entry that far towards 0, and stop
        at 0: $\Delta$ = **<< Delta >>**.
    - marks: 3
      ask: Find the cost at that $\Delta$, and at $\Delta = 0$.
      key: |
        At the minimiser it is $<< squares >> + << gamma2 >> \times << size >>$ = **<< cost >>**.
        At 0 it is $\|e\|^2$ = **<< e.dot(e) >>**.
    - marks: 2
      ask: What is the smallest $\gamma_2$ for which the minimiser is all zeros?
      key: The threshold must reach the largest $|e_j|$, so $\gamma_2$ = **<< all_zero >>**.

proximal_step:
  title: One step of proximal gradient
  week: 3
  chapter: 5
  given: |
    We minimise $\|e - A \Delta\|^2 + \gamma_2 \|\Delta\|_1$ with $\gamma_2 = << gamma2 >>$,
    starting from $\Delta_0 = << start >>$. The largest eigenvalue of $A^\top A$ is << largest >>.

    $$ A = << matrix(A) >> , \qquad e = << column(e) >> $$
  parts:
    - marks: 3
      ask: Find the gradient of the squared term at $\Delta_0$.
      key: $A \Delta_0 - e = << error >>$, so $2 A^\top (A \Delta_0 - e)$ = **<< gradient >>**.
    - marks: 5
      ask: |
        Take one step of proximal gradient. The step size $\eta$ is 1 over twice that eigenvalue.
      key: |
        $\eta = 1 / (2 \times << largest >>)$ = **<< eta >>**. The gradient step leads to
        << moved >>. Soft-thresholding by $\eta \gamma_2 = << eta * gamma2 >>$ gives
        $\Delta_1$ = **<< Delta >>**.
    - marks: 2
      ask: Check that the cost has fallen.
      key: |
        It was **<< before >>**. Now $e - A \Delta_1 = << e - A.dot(Delta) >>$, and it is
        **<< after >>**.
