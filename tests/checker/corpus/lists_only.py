import heapq, math, random

def myknn(points, xs, ys, k):
    def predict(point):
        return sum(y for _, y in heapq.nsmallest(k, ((math.dist(point, x), y) for x, y in zip(xs, ys)))) / k
    return tuple(map(predict, points))

def mylm_g(x, y, delta, epsilon, maxitr):
    x, y = x.tolist(), y.tolist()
    beta = [random.gauss(0, 1) for _ in x[0]]
    for step in range(maxitr + 1):
        errors = [t - sum(a * b for a, b in zip(row, beta)) for row, t in zip(x, y)]
        moves = [delta * sum(e * a for e, a in zip(errors, column)) / len(y) for column in zip(*x)]
        if max(map(abs, moves)) < epsilon:
            break
        beta = [b + m for b, m in zip(beta, moves)]
    return beta, step

raise SystemExit
