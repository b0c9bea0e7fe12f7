"""Solve each kind of exam problem as a student would, with neither slem nor NumPy.

A solver takes only what the paper gives, and returns what the key must print in bold.
"""

from fractions import Fraction
from itertools import accumulate, combinations, count, permutations, product
from math import comb, exp, log, log2, prod, sqrt
from statistics import mean, median, variance


def best(options, score):
    """The option with the highest score. A tie would give the problem two answers."""
    *_, second, first = sorted(options, key=score)
    assert score(first) - score(second) > 1e-9, "a tie"
    return first


def top(values):
    return best(range(len(values)), lambda i: values[i])


def least(values):
    return top([-value for value in values])


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def minus(a, b, times=1):
    return [x - times * y for x, y in zip(a, b, strict=True)]


def columns(A):
    return list(zip(*A, strict=True))


def times(A, v):
    return [dot(row, v) for row in A]


def squared(v):
    return dot(v, v)


def shares(values):
    return [value / sum(values) for value in values]


def cells(table):
    return {(i, j): n for i, row in enumerate(table) for j, n in enumerate(row)}


def shrink(value, by):
    return value - by if value > by else value + by if value < -by else 0


def blocks(values, sizes):
    return [values[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


def letters(y):
    return ["abc"[y[0]], "xyz"[y[1]]]


def three_metrics(Y, predicted):
    def scores(r):
        return sum(r) / 20, r.count(4) / 5, (r.count(4) + r.count(3)) / 5

    r = [sum(map(str.__eq__, a, b)) for a, b in zip(Y, predicted, strict=True)]
    mended = [[n + (i == row and n < 4) for i, n in enumerate(r)] for row in range(5)]
    row = top([scores(m)[2] for m in mended])
    return scores(r), "Row", row + 1, scores(mended[row])


def best_answer(counts):
    exact = {y: n / 20 for y, n in cells(counts).items()}
    hamming = {(i, j): (sum(counts[i]) + sum(columns(counts)[j])) / 40 for i, j in exact}
    a, b = best(exact, exact.get), best(hamming, hamming.get)
    return letters(a), exact[a], letters(b), hamming[b], hamming[a], exact[b]


def pair_targets(K):
    a, b, c, d, e = sorted(K)
    assert len(set(K)) == 5
    s = a * d + b * c + e
    groups = [K.index(n) + 1 for n in (a, d, b, c, e)]
    return groups, s, s - 3, K[0] * K[1] + K[2] * K[3] + K[4], prod(K)


def mutual_information(counts, pairs):
    def entropy(numbers):
        return -sum(p * log2(p) for p in shares(list(numbers)))

    first, second = list(map(sum, counts)), list(map(sum, columns(counts)))
    bits = entropy(first) + entropy(second) - entropy(cells(counts).values())
    groups = [(1, 2, 3), (1, 3, 2), (2, 3, 1)][top([bits, round(pairs[1], 2), round(pairs[2], 2)])]
    return [a * b / 400 for a in first for b in second], bits, groups


def one_hot_row(labels, row):
    halves = [(y[0] + y[1], y[2] + y[3]) for y in labels]
    classes = [c for half in columns(halves) for c in sorted(set(half))]
    V = [[int(c in pair) for c in classes] for pair in halves]
    return classes, len(classes), V[row], [mean(column) for column in columns(V)]


def encode_row(sizes, A, u):
    v = [int(c == chosen) for size, chosen in zip(sizes, u, strict=True) for c in range(size)]
    z = times(A, v)
    return v, z, "at least", abs(squared(z) / 3 - 1)


def nearest_code_word(A, z):
    classes = list(product((1, 2), (1, 2)))
    words = [[row[a - 1] + row[b + 1] for row in A] for a, b in classes]
    gap = min(sqrt(squared(minus(a, b))) for a, b in combinations(words, 2))
    return words, classes[least([squared(minus(word, z)) for word in words])], gap / 2


def isometry_constant(A, v):
    assert all(abs(squared(a) - 1) < 1e-9 for a in columns(A))
    overlaps = [dot(a, b) for a, b in combinations(columns(A), 2)]
    delta = max(map(abs, overlaps))
    low, high, actual = (1 - delta) * squared(v), (1 + delta) * squared(v), squared(times(A, v))
    assert low - 1e-9 <= actual <= high + 1e-9
    return overlaps, delta, low, high, actual


def ridge_step(x, z, stand_in, lam, gamma1, new):
    # Cramer's rule on the objective as the paper states it, without going through t and alpha.
    pulls = [lam * (a + gamma1 * b) for a, b in zip(z, stand_in, strict=True)]
    c = lam * (1 + gamma1)
    ww, wb, bb = 0.5 + c * squared(x), c * sum(x), c * 3
    W = (dot(x, pulls) * bb - wb * sum(pulls)) / (ww * bb - wb**2)
    b = (ww * sum(pulls) - wb * dot(x, pulls)) / (ww * bb - wb**2)
    return 0.5 / c, [pull / c for pull in pulls], W, b, W * new + b


def soft_threshold_vector(e, gamma2):
    tenths = [n / 10 for n in range(-15, 16)]
    Delta = [best(tenths, lambda d, x=x: -((x - d) ** 2) - gamma2 * abs(d)) for x in e]
    cost = squared(minus(e, Delta)) + gamma2 * sum(map(abs, Delta))
    return Delta, cost, squared(e), 2 * max(map(abs, e))


def proximal_step(A, e, gamma2, start):
    def cost(D):
        return squared(minus(e, times(A, D))) + gamma2 * sum(map(abs, D))

    a, b, d = squared(A[0]), dot(*A), squared(A[1])  # AAᵀ has the same largest eigenvalue
    eta = 1 / (a + d + sqrt((a - d) ** 2 + 4 * b**2))
    gradient = [2 * dot(column, minus(times(A, start), e)) for column in columns(A)]
    Delta = [shrink(value, eta * gamma2) for value in minus(start, gradient, eta)]
    assert cost(Delta) < cost(start)
    return gradient, eta, Delta, cost(start), cost(Delta)


def two_steps_of_lomp(A, z, sizes):
    a = columns(A)
    first = top([abs(dot(column, z)) for column in a])
    r = minus(z, a[first], dot(a[first], z))
    others = [j for j in range(5) if (j < sizes[0]) != (first < sizes[0])]
    second, by_omp = (best(js, lambda j: abs(dot(a[j], r))) for js in (others, range(5)))
    v = [int(j in (first, second)) for j in range(5)]
    verdict = "valid" if by_omp in others else "not valid"
    return "column", first + 1, r, v, "column", by_omp + 1, verdict


def scores_from_a_code(z, sizes):
    scores = [[x + (1 - sum(block)) / len(block) for x in block] for block in blocks(z, sizes)]
    pursued = [top(list(map(abs, block))) + 1 for block in blocks(z, sizes)]
    return scores, [top(block) + 1 for block in scores], pursued


def joint_or_marginal(pairs, scores):
    p = dict(zip([*pairs, "p", "q"], scores[0], strict=True))

    def marginal(c):
        return sum(chance for name, chance in p.items() if c in name)

    pair = best(pairs, p.get)
    joint = [pair[0], best("pq", p.get), pair[1]]
    by_target = [best(classes, marginal) for classes in ("ab", "pq", "xyz")]
    return joint, by_target, mean(map(marginal, joint)), mean(map(marginal, by_target))


def kernel_values(X, sigma):
    linear, rbf = dot(X[0], X[1]), exp(-squared(minus(X[0], X[1])) / 2 / sigma**2)
    l1 = [sum(map(abs, minus(a, b))) for a, b in combinations(X, 2)]
    return linear, rbf, (linear + rbf) / 2, median(l1), exp(-l1[0] / median(l1))


def dual_weights(t, K, alpha, reach):
    b, height = mean(t), (t[0] - t[1]) / 2 / (1 + alpha - K[0][1])
    beta = [height, -height]
    return b, beta, [value + b for value in times(K, beta)], dot(reach, beta) + b


def estimator_sizes(K, m, n_landmarks):
    s = min(a * b + c * d for a, b, c, d in permutations(K))  # pairing by size is the shortest
    exact, landmarks = 8e-9 * m * m, 8e-9 * m * n_landmarks
    return s - 1, s, n_landmarks, s - 1, n_landmarks, exact, "GB", landmarks, "GB"


def three_baselines(counts):
    n, row = cells(counts), top(list(map(sum, counts)))
    br, chain = (row, top(list(map(sum, columns(counts))))), (row, top(counts[row]))
    answers = br, best(n, n.get), chain
    return list(map(letters, answers)), [n[y] / 20 for y in answers]


def tree_of_targets(information):
    def weight(link):
        return information[link[0]][link[1]]

    def is_tree(parents):  # every target leads back to the first
        ends = range(1, 5)
        for _ in range(4):
            ends = [(0, *parents)[end] for end in ends]
        return not any(ends)

    trees = [
        list(zip(p, range(1, 5), strict=True)) for p in product(range(5), repeat=4) if is_tree(p)
    ]
    tree, links = best(trees, lambda tree: sum(map(weight, tree))), []
    for _ in tree:
        inside = {0, *(child for _, child in links)}
        links.append(max((k for k in tree if k[0] in inside and k[1] not in inside), key=weight))
    return [(a + 1, b + 1) for a, b in links], sum(map(weight, links))


def learned_distance(S, D, h):
    M = [best(range(1, 9), lambda m, s=s, d=d: -m * s - d / m) for s, d in zip(S, D, strict=True)]
    distances = [sum(M[j] * (h[j] - (j == c)) ** 2 for j in range(3)) for c in range(3)]
    return "class", top(h) + 1, M, "class", least(distances) + 1


def verdict(lead, significant):
    return "tie" if not significant else "win" if lead > 0 else "loss"


def judge_a_comparison(A, B):
    d = minus(A, B)
    ts = [mean(d) / sqrt(factor * variance(d)) for factor in (1 / 5, 1 / 5 + 100 / 400)]
    return mean(d), variance(d), [(t, verdict(t, abs(t) > 2.776)) for t in ts]


def signed_ranks(A, B):
    d = sorted(minus(A, B), key=abs)
    assert len({0, *map(abs, d)}) == 8
    ahead = sum(rank for rank, x in enumerate(d, 1) if x > 0)
    sums = [dot(signs, range(1, 8)) for signs in product((0, 1), repeat=7)]
    p = mean(abs(total - 14) >= abs(ahead - 14) for total in sums)
    return ahead, 28 - ahead, p, verdict(ahead - 14, p < 0.05)


def mean_ranks(scores):
    assert all(len(set(on_set)) == 3 for on_set in columns(scores))
    ranks = [[sum(other >= x for other in on_set) for x in on_set] for on_set in columns(scores)]
    totals = list(map(sum, columns(ranks)))
    statistic = 12 / (5 * 3 * 4) * squared(totals) - 3 * 5 * 4  # Friedman's own form
    differ, alike = "The models are not all alike", "These five sets cannot tell the models apart"
    return [total / 5 for total in totals], statistic, differ if statistic > 5.991 else alike


def holm_correction(pairs, p):
    tests = sorted(zip(p, pairs, strict=True))
    passed = next(i for i, (q, _) in enumerate(tests) if q >= 0.05 / (6 - i))
    adjusted = accumulate((min(1, q * (6 - i)) for i, (q, _) in enumerate(tests)), max)
    below = [[pair for q, pair in tests if q < bar] for bar in (0.05, 0.05 / 6)]
    return below, list(adjusted), [pair for _, pair in tests[:passed]]


def two_log_losses(n_yes, claims):
    def loss(p):
        return -(n_yes * log(p) + (10 - n_yes) * log(1 - p)) / 10

    losses, ideal = (
        list(map(loss, claims)),
        best([n / 100 for n in range(1, 100)], lambda p: -loss(p)),
    )
    return n_yes / 10, losses, "AB"[least(losses)], ideal, loss(ideal)


def temperature(p, counts):
    scaled = {T: shares([q ** (1 / T) for q in p]) for T in (0.5, 1, 2)}
    return scaled[0.5], scaled[2], best(scaled, lambda T: prod(map(pow, scaled[T], counts)))


def blend(P, weights, truth):
    blends = {w: shares([prod(map(pow, p, w)) for p in columns(P)]) for w in [(1, 1), (*weights,)]}
    return list(blends.values()), best(blends, lambda w: blends[w][truth])


def chain_rule(first, second, known):
    joint = {(i, j): first[i] * p for (i, j), p in cells(second).items()}
    marginal = [dot(first, column) for column in columns(second)]
    return letters(best(joint, joint.get)), marginal, shares([joint[0, known], joint[1, known]])


def beam_search(prefixes, ones):
    one = dict(zip(prefixes, ones, strict=True))

    def chance(y):
        return prod(one[y[:i]] if c == "1" else 1 - one[y[:i]] for i, c in enumerate(y))

    greedy = ""
    for _ in range(3):
        greedy = best([greedy + "0", greedy + "1"], chance)
    _, dropped, *kept = sorted(["00", "01", "10", "11"], key=chance)
    found = best([prefix + c for prefix in kept for c in "01"], chance)
    return greedy, chance(greedy), found, "yes" if chance(found) > chance(dropped) else "no"


def gaps_and_weights(shown, predicted, w):
    def scores(copies):  # a weight is so many copies of the row
        rows = [row for *row, n in zip(shown, predicted, copies, strict=True) for _ in range(n)]
        right = [[a == b for a, b in zip(*row, strict=True) if a != "?"] for row in rows]
        return mean(label for row in right for label in row), mean(map(all, right))

    return scores([1] * 4), scores(w)


def a_rare_class(counts, weight):
    hit, false_alarms = counts[2][2], counts[0][2] + counts[1][2]
    accuracy = (counts[0][0] + counts[1][1] + hit) / sum(map(sum, counts))
    return accuracy, [(hit / (hit + false_alarms / w), hit / sum(counts[2])) for w in (1, weight)]


def least_expected_cost(p, costs):
    names, expected = ["low", "middle", "high"], times(columns(costs), p)
    middle = least([dot(p, [abs(c - answer) for c in range(3)]) for answer in range(3)])
    return names[least(expected)], expected[top(p)] - min(expected), names[middle]


def promised_error(error, risk, n, mistakes):
    e = Fraction(str(error))
    p = sum(comb(n, i) * e**i * (1 - e) ** (n - i) for i in range(mistakes + 1))
    return p, "Yes" if p <= risk else "No", next(k for k in count(1) if (1 - e) ** k <= risk)


def rubins_rules(Q, U):
    return mean(Q), variance(Q), sqrt(mean(U) + 1.25 * variance(Q)), sqrt(U[0])
