two_log_losses:
  title: Log loss
  week: 8
  chapter: 15
  given: |
    Ten rows have the same features. The class is yes in << n_yes >> of them, and no in the rest.
    Model A gives yes the probability << claims[0] >>, and model B gives it << claims[1] >>.
  parts:
    - marks: 2
      ask: Find each model's accuracy.
      key: Both always predict yes, so both have **<< share >>**.
    - marks: 5
      ask: Find each model's log loss. Which is the better model?
      key: |
        For A it is $-<< share >> \, \ln(<< claims[0] >>) - << 1 - share >> \, \ln(<< 1 - claims[0] >>)$ =
        **<< losses[0] >>**. For B it is likewise **<< losses[1] >>**. Lower is better, so
        **<< "AB"[losses[:2].argmin()] >>** is the better.
    - marks: 3
      ask: Which probability of yes has the least log loss on these rows, and what is that loss?
      key: |
        The derivative of $-<< share >> \, \ln(p) - << 1 - share >> \, \ln (1 - p)$ is zero at the true
        share, $p$ = **<< share >>**. The loss there is **<< losses[2] >>**.

temperature:
  title: Temperature scaling
  week: 8
  chapter: 15
  given: |
    A model gives three classes the probabilities << p >>. Its scores are their logarithms.
  parts:
    - marks: 5
      ask: Find the probabilities at the temperatures $T = 0.5$ and $T = 2$.
      key: |
        Raise each to the power $1/T$, and divide by the sum. The squares are << p ** 2 >>, which
        gives **<< scaled[0].round(3) >>**. The square roots are << p ** 0.5 >>, which gives
        **<< scaled[2].round(3) >>**.
    - marks: 5
      ask: |
        Six validation rows all get these scores, and the three classes occur << counts >> times
        among them. Which of $T = 0.5$, 1 and 2 has the least log loss?
      key: |
        Weight each $-\ln(p_c)$ by its count, and divide by 6. The losses are << losses.round(3) >>,
        so choose $T$ = **<< temperatures[losses.argmin()] >>**.

blend:
  title: Blending two learners
  week: 8
  chapter: 16
  given: |
    Two learners give one row these probabilities. Their blend is the softmax of a weighted sum of
    the logarithms.

    << grid(P, ["Learner 1", "Learner 2"], "abc") >>
  parts:
    - marks: 4
      ask: Find the blend with the weights (1, 1).
      key: |
        Multiplying gives << P.prod(axis=0) >>, and dividing by the sum gives
        **<< product.round(3) >>**.
    - marks: 4
      ask: Find the blend with the weights << weights >>.
      key: |
        Raise each learner's probabilities to its weight, and multiply: << powers >>. Dividing by
        the sum gives **<< weighted.round(3) >>**.
    - marks: 2
      ask: The true class is << "abc"[truth] >>. Which weights does this row's log loss favour?
      key: |
        The losses are << losses.round(3) >>, which favours
        **<< weights if losses.argmin() else (1, 1) >>**.

chain_rule:
  title: Asking a chain
  week: 9
  chapter: 17
  given: |
    For one row, a chain's first link gives the classes a and b the probabilities << first >>.
    Its second link gives the classes x, y and z these.

    << grid(second, ["Given a", "Given b"], "xyz") >>
  parts:
    - marks: 4
      ask: Find the probability of each of the six class vectors. Which is the likeliest?
      key: |
        Multiply along each path: << joint[0] >> with a, and << joint[1] >> with b. The likeliest is
        **<< named(best, "ab", "xyz") >>**.
    - marks: 2
      ask: Find the marginal distribution of the second target.
      key: Add over the first target, which gives **<< marginal >>**.
    - marks: 4
      ask: You learn that the second target is << "xyz"[known] >>. How likely are a and b now?
      key: |
        Keep the two vectors with << "xyz"[known] >>, and divide their probabilities,
        << joint.T[known] >>, by their sum: **<< posterior.round(3) >>**.

beam_search:
  title: Beam search
  week: 9
  chapter: 17
  given: |
    A chain predicts three targets, each 0 or 1. For one row, the table gives the probability that
    the next target is 1, after each prefix of earlier classes.

    << grid([ones], ["Next is 1"], ["none"] + prefixes[1:], corner="Prefix") >>
  parts:
    - marks: 3
      ask: Which class vector does the greedy rule find, and with what probability?
      key: |
        The likelier class at each link leads to **<< greedy >>**, with **<< chance[greedy] >>**.
    - marks: 5
      ask: Run a beam search of width 2, and show the beam after each link.
      key: |
        {% for beam in beams[1:] %}
        After link << loop.index >> it holds << beam[0] >> (<< chance[beam[0]] >>) and
        << beam[1] >> (<< chance[beam[1]] >>).
        {% endfor %}
        It returns **<< beams[3][0] >>**.
    - marks: 2
      ask: |
        Do the probabilities of the prefixes dropped after link 2 prove that the beam found the
        likeliest vector?
      key: |
        A vector is never likelier than its prefix, and the best prefix dropped had << dropped >>.
        {% if dropped < chance[beams[3][0]] %}
        That is below << chance[beams[3][0]] >>, so **yes**.
        {% else %}
        That is above << chance[beams[3][0]] >>, so **no**: one would have to extend it.
        {% endif %}
