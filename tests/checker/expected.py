"""The corpus, which is model-written: right solutions as files, and wrong ones as edits of them."""

# ruff: noqa: E501

from pathlib import Path

CORPUS = Path(__file__).with_name("corpus")
SIR, HOMEWORK = "sdr datacr trcor runsim", "myknn mylm_g"

# Each file, and the functions that it defines.
RIGHT = {
    "generalised.R": f"{SIR} {HOMEWORK}",
    "loops.R": SIR,
    "lists.Rmd": SIR,
    "split.r": "sdr",
    "quantiles.qmd": "sdr",
    "with_d.R": SIR,
    "homework.Rmd": HOMEWORK,
    "frames.R": HOMEWORK,
    "globals.R": HOMEWORK,
    "random_start.QMD": HOMEWORK,
    "one_point.R": HOMEWORK,
    "r_kernel.ipynb": "trcor myknn",
    "plain.py": f"{SIR} {HOMEWORK}",
    "objects.py": SIR,
    "pandas_style.PY": HOMEWORK,
    "lists_only.py": HOMEWORK,
    "reticulate.rmd": HOMEWORK,
    "imported.qmd": "myknn",
    "magics.ipynb": HOMEWORK,
    "groupby.IPYNB": "sdr",
}

# The file, a text in it, what replaces that, the one function at fault, and its line of feedback.
# fmt: off
WRONG = [
    ("loops.R", "mean(slice == j) * m", "m", "sdr", "differs.*lacks the slice weights"),
    ("loops.R", "rep(H, n %% H)", "rep(0, n %% H)", "sdr", "differs.*drops the leftover rows"),
    ("loops.R", "n = nrow(x);", "H = 10; n = nrow(x);", "sdr", "differs.*H is ignored"),
    ("loops.R", "y, H = 10, d", "y, H = 5, d", "sdr", "differs.*default of H"),
    ("loops.R", "colMeans(z[", "colMeans(x[", "sdr", "differs.*slice means of X"),
    ("lists.Rmd", "B = W %*% e", "B = e", "sdr", "differs.*step 6"),
    ("quantiles.qmd", "unique(quantile(y, 1:(H - 1) / H))", "min(y) + 1:(H - 1) / H * diff(range(y))", "sdr", "differs.*equal widths"),
    ("plain.py", "-values.real", "values.real", "sdr", "differs.*smallest eigenvalues"),
    ("plain.py", "np.flatnonzero(y == value) for", "np.flatnonzero(y <= value) for", "sdr", "differs.*on classes"),
    ("objects.py", "len(s) * np.outer", "np.outer", "sdr", "differs.*lacks the slice weights"),
    ("groupby.IPYNB", "** 0.5", "** 0", "sdr", "differs.*lacks the slice weights"),
    ("loops.R", "rnorm(n, 0, si)", "rnorm(n, 0, sqrt(si))", "datacr", "differs.*si as a variance"),
    ("loops.R", "%*% chol(Sigma)", "%*% Sigma", "datacr", "differs.*not by a root"),
    ("lists.Rmd", "si = .2, depend = F,", "si = .5, depend = F,", "datacr", "differs.*default of si"),
    ("lists.Rmd", "depend = F,", "depend = T,", "datacr", "differs.*default of depend"),
    ("plain.py", "datacr(model, n=100", "datacr(model, n=50", "datacr", "differs.*default of n"),
    ("plain.py", "(b + 1) ** 2", "(b + 1.5) ** 2", "datacr", "differs.*formula of model 2"),
    ("objects.py", "(*X.T[:2]), si)", "(*X.T[:2]), si**2)", "datacr", "differs.*squares si"),
    ("loops.R", " / NCOL(v1)", "", "trcor", "differs.*divide by k"),
    ("r_kernel.ipynb", "mean(cancor(v1, v2, FALSE, FALSE)$cor^2)", "mean(cancor(v1, v2, FALSE, FALSE)$cor^2)^0.5", "trcor", "differs.*square root"),
    ("loops.R", "return(out)", "mean(out)", "runsim", "differs.*one number"),
    ("loops.R", "D$y, H,", "D$y, 10,", "runsim", "differs.*H seems to be ignored"),
    ("loops.R", "D = datacr(n, p, si,", "D = datacr(n, p, 0.2,", "runsim", "differs.*si seems"),
    ("lists.Rmd", "p, si, depend, v)", "p, si, depend)", "runsim", "differs.*v seems"),
    ("plain.py", "p, si, depend, v)", "p, si)", "runsim", "differs.*depend seems"),
    ("plain.py", "range(nsim)", "range(nsim - 1)", "runsim", "differs.*must be nsim"),
    ("plain.py", "datacr(model, n, p,", "datacr(model, 100, p,", "runsim", "differs.*n seems"),
    ("homework.Rmd", "[1:k]", "[1:(k + 1)]", "myknn", "differs.*off by one"),
    ("homework.Rmd", "sweep(xtrain, 2, xtest[i, ])", "(xtrain - xtest[i, ])", "myknn", "differs.*recycles"),
    ("homework.Rmd", "return(prediction)", "FNN::knn.reg(xtrain, xtest, ytrain, k)$pred", "myknn", "differs.*forbids a package"),
    ("homework.Rmd", "return(prediction)", "base::quit()", "myknn", "fails.*process ended"),
    ("homework.Rmd", "return(prediction)", "return(prediction))", "myknn", "fails.*syntax error"),
    ("plain.py", "axis=1).argsort()", "1, axis=1).argsort()", "myknn", "differs.*L1 distance"),
    ("reticulate.rmd", "    return ytrain[", "    from sklearn.neighbors import KDTree\n    return ytrain[", "myknn", "differs.*forbids a package"),
    ("magics.ipynb", "[:, :k]", "[:, 1:k + 1]", "myknn", "differs.*skips the nearest"),
    ("homework.Rmd", "return(new)", "coef(lm(y ~ x - 1))", "mylm_g", "differs.*as lm or solve"),
    ("homework.Rmd", "gradient <- -t", "gradient <- -2 * t", "mylm_g", "differs.*is doubled"),
    ("homework.Rmd", "beta) / nrow(x)", "beta)", "mylm_g", "differs.*lacks 1/n"),
    ("homework.Rmd", "beta - delta *", "beta - 0.1 *", "mylm_g", "differs.*delta is ignored"),
    ("homework.Rmd", "< epsilon", "< 1e-6", "mylm_g", "differs.*epsilon is ignored"),
    ("homework.Rmd", "1:maxitr", "1:10000", "mylm_g", "differs.*maxitr is ignored"),
    ("homework.Rmd", "maxitr) {\n  beta <- rep(0, ncol(x))", "maxitr, start) {\n  beta <- start", "mylm_g", "fails.*parameter start"),
    ("generalised.R", "sum(abs(proposal - beta))", "sum(proposal - beta)", "mylm_g", "differs"),
    ("random_start.QMD", "b + rate *", "b + 2 * rate *", "mylm_g", "differs.*not delta times"),
    ("plain.py", "    return beta", "    return np.linalg.solve(x.T @ x, x.T @ y)", "mylm_g", "differs.*as lm or solve"),
    ("lists_only.py", "column)) / len(y)", "column))", "mylm_g", "differs.*lacks 1/n"),
    ("pandas_style.PY", "beta + delta", "beta + 2 * delta", "mylm_g", "differs.*is doubled"),
]
# fmt: on
