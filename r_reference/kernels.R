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

# P-values for "d = k": keep the first k scores, permute the rows of the others, and refit.
permutation_test <- function(x, y, H, method, permutations) {
  fit <- sdr_fit(x, y, H, method)
  exceedances <- numeric(length(fit$statistic))
  for (i in 1:permutations) {
    shuffled <- sample(length(y))
    for (first in seq_along(exceedances)) {
      scores <- fit$scores
      scores[, first:ncol(scores)] <- scores[shuffled, first:ncol(scores)]
      refit <- sdr_fit(scores, y, H, method)
      # A permutation within the slices gives the same statistic, which counts.
      reached <- refit$statistic[first] >= fit$statistic[first] * (1 - 1e-9)
      exceedances[first] <- exceedances[first] + reached
    }
  }
  (1 + exceedances) / (1 + permutations)
}
