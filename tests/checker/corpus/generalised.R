rm(list = ls())
library(MASS)

sdr <- function(X, Y, slices = 10, dims) {
  groups <- cut(Y, quantile(Y, 0:slices / slices), include.lowest = TRUE)
  means <- apply(scale(X, scale = FALSE), 2, tapply, groups, mean)
  between <- crossprod(means * sqrt(c(table(groups))))
  drop(-3 * Re(eigen(solve(cov(X), between))$vectors[, 1:dims]))
}

datacr <- function(n = 100, p = 10, si = 0.2, model, depend = FALSE, v) {
  X <- mvrnorm(n, numeric(p), if (depend) toeplitz(v^(0:(p - 1))) else diag(p))
  B <- diag(p)[, 1:2]
  signal <- list(I = X[, 1] + X[, 2], II = X[, 1] / (0.5 + (X[, 2] + 1)^2), III = X[, 1] * (X[, 1] + X[, 2] + 1))
  stopifnot(model %in% names(signal))
  list(
    TrueB = switch(model, I = rowSums(B), II = B, III = cbind(B[, 1], rowSums(B))),
    Y = matrix(rnorm(n, signal[[model]], si)),
    X = as.data.frame(X)
  )
}

trcor <- function(a, b) {
  as.matrix(mean(svd(crossprod(qr.Q(qr(a)), qr.Q(qr(b))))$d^2))
}

runsim <- function(nsim = 500, n = 100, p = 10, H = 10, si = 0.2, model, depend = FALSE, v = 0.8) {
  cat("running\n")
  replicate(nsim, with(datacr(n, p, si, model, depend, v), trcor(TrueB, sdr(X, Y, H, NCOL(TrueB)))))
}

myknn <- function(test, train, y, k) {
  distances <- as.matrix(dist(rbind(test, train)))[1:nrow(test), -(1:nrow(test)), drop = FALSE]
  (t(apply(distances, 1, rank)) <= k) %*% y / k
}

# A random start, the L1 norm, and the iterate before the last.
mylm_g <- function(x, y, delta, epsilon, maxitr) {
  beta <- runif(ncol(x))
  for (i in seq_len(maxitr)) {
    proposal <- beta - delta * colMeans(x * c(x %*% beta - y))
    if (sum(abs(proposal - beta)) < epsilon) break
    beta <- proposal
  }
  t(beta)
}

print(runsim(3, model = "II"))
plot(1:3)
