# The courseworks in the fastest plain R that we can write: no checks, no ties, and no signs fixed.
# benchmarks/peers.py checks that it gives pysdr's numbers.

sdr <- function(x, y, H = 10, d) {
  n <- nrow(x)
  p <- ncol(x)
  centre <- .colMeans(x, n, p)
  root <- chol.default(crossprod(x) - n * tcrossprod(centre))
  sorted <- order(y, method = "radix")
  if (n %% H == 0) {
    sizes <- n / H
    means <- .colMeans(x[sorted, ], sizes, H * p)
  } else {
    slice <- integer(n)
    slice[sorted] <- ceiling(seq_len(n) * H / n)
    sizes <- tabulate(slice)
    means <- rowsum.default(x, slice) / sizes
  }
  means <- (means - rep(centre, each = H)) * sqrt(sizes)
  dim(means) <- c(H, p)
  inverse <- backsolve(root, diag(p))
  tcrossprod(inverse, La.svd(means %*% inverse, 0, d)$vt)
}

trcor <- function(v1, v2) {
  between <- crossprod(v1, v2)
  sum(solve.default(crossprod(v1), between) * t.default(solve.default(crossprod(v2), t.default(between)))) / ncol(v1)
}

runsim <- function(nsim = 500, n = 100, p = 10, H = 10, si = 0.2, model, depend = FALSE, v = 0.8) {
  if (depend) root <- chol(v^abs(outer(1:p, 1:p, "-")))
  d <- if (model == 1) 1 else 2
  result <- numeric(nsim)
  for (i in seq_len(nsim)) {
    x <- rnorm(n * p)
    dim(x) <- c(n, p)
    if (depend) x <- x %*% root
    a <- x[, 1]
    b <- x[, 2]
    y <- switch(model, a + b, a / (0.5 + (b + 1)^2), a * (a + b + 1)) + si * rnorm(n)
    B <- sdr(x, y, H, d)
    result[i] <- if (d == 1) (B[1] + B[2])^2 / 2 / sum(B^2) else {
      g <- crossprod(B)
      top <- crossprod(B[1:2, ])
      (g[4] * top[1] + g[1] * top[4] - 2 * g[2] * top[2]) / (g[1] * g[4] - g[2]^2) / 2
    }
  }
  result
}

# The standard cell is in three of the tables, and is run once.
tables <- function() {
  rows <- list(p = c(10, 20, 30), H = c(5, 20), si = c(0.5, 1), v = c(0.2, 0.5, 0.8))
  for (setting in names(rows)) for (value in rows[[setting]]) for (model in 1:3) {
    set.seed(1)
    r <- do.call(runsim, c(setNames(list(value), setting), model = model, depend = setting == "v"))
    cat(sprintf("%.3f (%.3f)\n", mean(r), sd(r)))
  }
}

mylm_g <- function(x, y, delta, epsilon, maxitr) {
  A <- crossprod(x) * (delta / nrow(x))
  step <- crossprod(x, y) * (delta / nrow(x))
  shrink <- diag(ncol(x)) - A
  beta <- 0
  for (i in seq_len(maxitr)) {
    beta <- beta + step
    if (sum(step * step) < epsilon^2) break
    step <- shrink %*% step
  }
  drop(beta)
}

myknn <- function(xtest, xtrain, ytrain, k) {
  scores <- rowSums(xtrain^2) / 2 - tcrossprod(xtrain, xtest)
  vapply(seq_len(nrow(xtest)), function(i) {
    s <- scores[, i]
    sum(ytrain[s <= sort.int(s, partial = k)[k]]) / k
  }, 0)
}

# select_d for directional regression. It standardises once, and stops as early as pysdr does.
# `cells` is r_reference/kernels.R's.
select_d <- function(x, y, H = 10, permutations = 499) {
  n <- nrow(x)
  p <- ncol(x)
  z <- scale(x, scale = FALSE)
  z <- z %*% backsolve(chol(crossprod(z) / n), diag(p))
  slice <- ceiling(rank(y) * H / n)
  sizes <- tabulate(slice)
  identity <- diag(p)
  kernel <- function(slice) {
    V <- crossprod(rowsum.default(z, slice) / sqrt(sizes * n))
    M <- V %*% V + sum(diag(V)) * V
    for (j in 1:H) M <- M + sizes[j] / n * crossprod(crossprod(z[slice == j, ]) / sizes[j] - identity)
    M
  }
  fit <- eigen(kernel(slice), TRUE)
  for (k in 0:(p - 1)) {
    set.seed(1)
    scores <- round(z %*% fit$vectors[, seq_len(k), drop = FALSE], 8)
    scores <- scores * rep(c(sign(crossprod(slice, scores))), each = n)
    members <- cells(scores, runif(n))
    cell <- rep(seq_along(members), lengths(members))[order(unlist(members))]
    by_cell <- order(cell)
    permuted <- slice
    reached <- 0
    for (i in 1:permutations) {
      permuted[by_cell] <- slice[order(cell + runif(n))]
      reached <- reached + (sum(eigen(kernel(permuted), TRUE, TRUE)$values[(k + 1):p]) >= sum(fit$values[(k + 1):p]))
      if ((1 + reached) / (1 + permutations) > 0.05) return(k)
    }
  }
  p
}
