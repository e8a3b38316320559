import pandas as pd
from numpy import *

def myknn(Xtest, Xtrain, Ytrain, K):
    y = pd.Series(Ytrain)
    return Xtest.apply(lambda row: y[((Xtrain - row) ** 2).sum(axis=1).nsmallest(K).index].mean(), axis=1)

def mylm_g(X, y, delta, epsilon, maxitr):
    beta, losses = random.rand(X.shape[1], 1), []
    while len(losses) < maxitr:
        residuals = y.reshape(-1, 1) - X @ beta
        losses.append(mean(residuals**2))
        old, beta = beta, beta + delta * X.T @ residuals / len(X)
        if sum(abs(beta - old)) < epsilon:
            break
    return {"beta": beta, "losses": losses}

print "done"
