# Sliced inverse regression and its Monte Carlo study, step by step in base R.
#
# Student ID: (yours goes here)
#
# At an R prompt in the folder above this one:
#
#   source("r_reference/tables.R")          # prints all four tables, for p, H, si and v
#
#   source("r_reference/sir.R")             # or only define the functions, and then:
#   set.seed(1)
#   D <- datacr(model = 2)                  # one data set
#   B <- sdr(D$x, D$y, H = 10, d = 2)       # its two directions
#   trcor(D$trueb, B)                       # how close they are to the truth
#   r <- runsim(p = 20, model = 2)          # one cell of a table
#   c(mean(r), sd(r))

# Step 1 needs Sigma^(-1/2).
inverse_sqrt <- function(S) {
  e <- eigen(S, symmetric = TRUE)
  e$vectors %*% (t(e$vectors) / sqrt(e$values))
}

# The slice of each observation, numbered 1, 2, ... with none empty.
slice_y <- function(y, H) {
  if (is.numeric(y) && length(unique(y)) > H) {
    slice <- ceiling(rank(y) * H / length(y))  # ties share their average rank
    return(cumsum(tabulate(slice) > 0)[slice])
  }
  match(y, sort(unique(y)))
}

# Turn each column of B so that its scores rise with the slice number.
orient <- function(B, x, slice) {
  falling <- drop(crossprod(slice - mean(slice), x %*% B)) < 0
  B[, falling] <- -B[, falling]
  B
}

# Estimate d directions from predictors x and response y, with H slices.
sdr <- function(x, y, H = 10, d) {
  x <- as.matrix(x)
  n <- nrow(x)

  # 1. Standardise.
  centred <- x - rep(colMeans(x), each = n)
  root <- inverse_sqrt(crossprod(centred) / (n - 1))
  z <- centred %*% root

  # 2. Slice y.
  slice <- slice_y(y, H)

  # 3. The mean of Z in each slice, a row each.
  sizes <- tabulate(slice)
  means <- rowsum(z, slice) / sizes

  # 4. Their outer products, weighted by the slices' shares of the rows.
  V <- crossprod(means, means * sizes / n)

  # 5. The eigenvectors of the d largest eigenvalues.
  eta <- eigen(V, symmetric = TRUE)$vectors[, 1:d, drop = FALSE]

  # 6. Back to the scale of x.
  orient(root %*% eta, centred, slice)
}

# Draw n observations of p predictors from model 1, 2 or 3, with error sd si.
datacr <- function(n = 100, p = 10, si = 0.2, model, depend = FALSE, v) {
  model <- c(1:3, 1:3)[match(model, c(1:3, "I", "II", "III"))]
  if (is.na(model)) stop("model must be 1, 2 or 3, or I, II or III")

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
  P1 <- v1 %*% solve(crossprod(v1), t(v1))
  P2 <- v2 %*% solve(crossprod(v2), t(v2))
  sum(P1 * P2) / ncol(v1)  # the trace of P1 P2, as both are symmetric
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
