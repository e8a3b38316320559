class Regressor:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def predict(self, new, k):
        return self.y[((new[:, None] - self.x) ** 2).sum(-1).argsort()[:, :k]].mean(-1)
