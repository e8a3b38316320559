# SIR, SAVE, pHd and directional regression from their definitions, with their tests.
# Source sir.R first. Unlike sdr, everything here divides by n.

covariance <- function(z) crossprod(sweep(z, 2, colMeans(z))) / nrow(z)

# The mean of (z - w)(z - w)' over every pair of a row z of A and a row w of B.
pair_moment <- function(A, B) {
  pairs <- expand.grid(a = 1:nrow(A), b = 1:nrow(B))
  crossprod(A[pairs$a, , drop = FALSE] - B[pairs$b, , drop = FALSE]) / nrow(pairs)
}

sdr_fit <- function(x, y, H = 10, method = "sir") {
  x <- as.matrix(x)
  n <- nrow(x)
  p <- ncol(x)
  root <- inverse_sqrt(covariance(x))
  z <- sweep(x, 2, colMeans(x)) %*% root
  slice <- slice_y(y, if (method == "phd") 10 else H)  # pHd needs slices only for its signs
  h <- max(slice)
  f <- tabulate(slice) / n
  rows <- lapply(1:h, function(j) z[slice == j, , drop = FALSE])

  # The kernel.
  M <- matrix(0, p, p)
  if (method == "sir") {
    for (j in 1:h) M <- M + f[j] * tcrossprod(colMeans(rows[[j]]))
  } else if (method == "save") {
    for (j in 1:h) M <- M + f[j] * crossprod(diag(p) - covariance(rows[[j]]))
  } else if (method == "phd") {
    e <- resid(lm(y ~ z))
    for (i in 1:n) M <- M + e[i] * tcrossprod(z[i, ]) / n
  } else {
    # E[(2I - E[(Z - W)(Z - W)' | Y, V])^2], where (W, V) is an independent copy of (Z, Y).
    for (j in 1:h) for (l in 1:h) {
      M <- M + f[j] * f[l] * crossprod(2 * diag(p) - pair_moment(rows[[j]], rows[[l]]))
    }
  }
  decomposition <- eigen(M, symmetric = TRUE)
  by_size <- order(-abs(decomposition$values))
  values <- decomposition$values[by_size]
  vectors <- decomposition$vectors[, by_size, drop = FALSE]

  # The statistic for "d = k", and its degrees of freedom.
  rank <- if (method == "sir") min(p, h - 1) else p
  k <- 0:(rank - 1)
  statistic <- sapply(k, function(k) {
    rest <- (k + 1):p
    if (method == "phd") return(n * sum(values[rest]^2) / (2 * var(e)))
    if (method != "save") return(n * sum(values[rest]))
    last <- vectors[, rest, drop = FALSE]
    gaps <- sapply(rows, function(zj) sum((t(last) %*% (diag(p) - covariance(zj)) %*% last)^2))
    n / 2 * sum(f * gaps)
  })
  df <- switch(method,
    sir = (p - k) * (h - k - 1),
    save = (h - 1) * (p - k) * (p - k + 1) / 2,
    phd = (p - k) * (p - k + 1) / 2,
    dr = NA_real_
  )

  list(
    eigenvalues = values[1:rank],
    directions = orient(root %*% vectors[, 1:rank, drop = FALSE] * sqrt((n - 1) / n), x, slice),
    scores = z %*% vectors,
    statistic = statistic,
    df = df,
    p_value = pchisq(statistic, df, lower.tail = FALSE)
  )
}

# Cells of rows with nearly the same scores: halve a cell, at the median of the score that varies
# most in it, until it has under 8 rows. Rounding keeps true ties tied; u breaks them.
cells <- function(scores, u, rows = seq_along(u)) {
  if (ncol(scores) == 0 || length(rows) < 8) return(list(rows))
  widest <- which.max(round(diag(covariance(scores[rows, , drop = FALSE])), 6))
  rows <- rows[order(scores[rows, widest], u[rows])]
  lower <- seq_len(length(rows) %/% 2)
  c(cells(scores, u, rows[lower]), cells(scores, u, rows[-lower]))
}

# The p-value for "d = k": permute y within the cells of the first k scores, and refit.
permutation_test <- function(x, y, H, method, k, permutations = 499, seed = 1, fit_with = sdr_fit) {
  set.seed(seed)
  n <- length(y)
  fit <- fit_with(x, y, H, method)
  scores <- round(scale(x, scale = FALSE) %*% fit$directions[, seq_len(k), drop = FALSE], 8)
  members <- cells(scores, runif(n))
  cell <- rep(seq_along(members), lengths(members))[order(unlist(members))]
  observed <- fit$statistic[k + 1]
  refits <- replicate(permutations, {
    permuted <- replace(y, order(cell), y[order(cell + runif(n))])
    fit_with(x, permuted, H, method)$statistic[k + 1]
  })
  # A permutation within the slices gives the same statistic, which counts.
  (1 + sum(refits >= observed - 1e-9 * max(observed, 1))) / (1 + permutations)
}

# Partial SIR: centre x within each group, and slice y within each.
partial_sir <- function(x, y, groups, H = 10) {
  slice <- unsplit(lapply(split(y, groups), slice_y, H), groups)
  sdr_fit(resid(lm(x ~ factor(groups))), interaction(slice, groups, drop = TRUE))
}

# Cook's marginal coordinate test of some columns: its statistic, and the weights of its limit.
coordinate_test <- function(x, y, columns, H = 10) {
  others <- cbind(1, x[, -columns])
  r <- as.matrix(lm.fit(others, x[, columns])$residuals)
  r <- r %*% inverse_sqrt(covariance(r))
  slice <- slice_y(y, H)
  indicators <- scale(model.matrix(~ factor(slice) - 1), FALSE, sqrt(tabulate(slice) / length(y)))
  e <- lm.fit(others, indicators)$residuals
  products <- do.call(cbind, lapply(1:ncol(r), function(j) e * r[, j]))
  list(
    statistic = sum(crossprod(indicators, r)^2) / length(y),
    weights = eigen(crossprod(products) / length(y), symmetric = TRUE)$values
  )
}
