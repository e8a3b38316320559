# Sliced inverse regression and its Monte Carlo study, step by step in base R.

# Step 1 needs Sigma^(-1/2).
inverse_sqrt <- function(S) {
  e <- eigen(S, symmetric = TRUE)
  e$vectors %*% diag(1 / sqrt(e$values), nrow(S)) %*% t(e$vectors)
}

# The slice of each observation, numbered 1, 2, ... with none empty.
slice_y <- function(y, H) {
  if (is.numeric(y) && length(unique(y)) > H) {
    y <- ceiling(rank(y) * H / length(y))  # ties share their average rank
  }
  match(y, sort(unique(y)))
}

# Turn each column of B so that its scores rise with the slice number.
orient <- function(B, x, slice) {
  for (k in 1:ncol(B)) {
    if (cov(x %*% B[, k], slice) < 0) B[, k] <- -B[, k]
  }
  B
}

# Estimate d directions from predictors x and response y, with H slices.
sdr <- function(x, y, H = 10, d) {
  x <- as.matrix(x)
  n <- nrow(x)
  p <- ncol(x)

  # 1. Standardise.
  root <- inverse_sqrt(var(x))
  z <- sweep(x, 2, colMeans(x)) %*% root

  # 2. Slice y.
  slice <- slice_y(y, H)

  # 3 and 4. Add up the outer products of the slice means of Z, weighted by slice size.
  V <- matrix(0, p, p)
  for (j in 1:max(slice)) {
    m <- colMeans(z[slice == j, , drop = FALSE])
    V <- V + sum(slice == j) / n * m %*% t(m)
  }

  # 5. The eigenvectors of the d largest eigenvalues.
  eta <- eigen(V, symmetric = TRUE)$vectors[, 1:d, drop = FALSE]

  # 6. Back to the scale of x.
  orient(root %*% eta, x, slice)
}

# Draw n observations of p predictors from model 1, 2 or 3, with error sd si.
datacr <- function(n = 100, p = 10, si = 0.2, model, depend = FALSE, v) {
  if (is.character(model)) model <- match(model, c("I", "II", "III"))

  x <- matrix(rnorm(n * p), n, p)
  if (depend) x <- x %*% chol(v^abs(outer(1:p, 1:p, "-")))
  error <- si * rnorm(n)

  zeros <- rep(0, p - 2)
  if (model == 1) {
    y <- x[, 1] + x[, 2] + error
    trueb <- cbind(c(1, 1, zeros))
  } else if (model == 2) {
    y <- x[, 1] / (0.5 + (x[, 2] + 1)^2) + error
    trueb <- cbind(c(1, 0, zeros), c(0, 1, zeros))
  } else {
    y <- x[, 1] * (x[, 1] + x[, 2] + 1) + error
    trueb <- cbind(c(1, 0, zeros), c(1, 1, zeros))
  }
  list(x = x, y = y, trueb = trueb)
}

# The trace correlation between the column spaces of v1 and v2.
trcor <- function(v1, v2) {
  v1 <- as.matrix(v1)
  v2 <- as.matrix(v2)
  P1 <- v1 %*% solve(t(v1) %*% v1) %*% t(v1)
  P2 <- v2 %*% solve(t(v2) %*% v2) %*% t(v2)
  sum(diag(P1 %*% P2)) / ncol(v1)
}

# The trace correlation between the truth and the estimate, in each of nsim data sets.
runsim <- function(nsim = 500, n = 100, p = 10, H = 10, si = 0.2, model, depend = FALSE, v = 0.8) {
  result <- numeric(nsim)
  for (i in 1:nsim) {
    data <- datacr(n, p, si, model, depend, v)
    B <- sdr(data$x, data$y, H, ncol(data$trueb))
    result[i] <- trcor(data$trueb, B)
  }
  result
}
