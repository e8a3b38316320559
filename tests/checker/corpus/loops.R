setwd("C:/Users/student/Desktop/project")
library(ggplot2)

sdr = function(x, y, H = 10, d) {
  n = nrow(x); p = ncol(x)
  e = eigen(cov(x))
  root = e$vectors %*% diag(e$values^-0.5) %*% t(e$vectors)
  z = t(t(x) - colMeans(x)) %*% root
  if (length(unique(y)) <= H) {
    slice = as.integer(factor(y))
  } else {
    size = n %/% H
    slice = integer(n)
    slice[order(y)] = c(rep(1:H, each = size), rep(H, n %% H))
  }
  V = matrix(0, p, p)
  for (j in 1:max(slice)) {
    m = colMeans(z[slice == j, , drop = FALSE])
    V = V + mean(slice == j) * m %*% t(m)
  }
  root %*% eigen(V)$vectors[, 1:d]
}

datacr = function(n = 100, p = 10, si = 0.2, model, depend = FALSE, v) {
  Sigma = diag(p)
  if (depend == TRUE) for (i in 1:p) for (j in 1:p) Sigma[i, j] = v^abs(i - j)
  x = matrix(rnorm(n * p), n) %*% chol(Sigma)
  trueb = matrix(0, p, 2)
  if (model == "I") {
    y = x[, 1] + x[, 2]
    trueb = c(1, 1, rep(0, p - 2))
  } else if (model == "II") {
    y = x[, 1] / (0.5 + (x[, 2] + 1)^2)
    trueb[1, 1] = trueb[2, 2] = 1
  } else {
    y = x[, 1] * (x[, 1] + x[, 2] + 1)
    trueb[1, 1] = trueb[1, 2] = trueb[2, 2] = 1
  }
  return(list(x = x, y = y + rnorm(n, 0, si), trueb = trueb))
}

trcor = function(v1, v2) {
  P = function(B) B %*% solve(t(B) %*% B) %*% t(B)
  sum(diag(P(v1) %*% P(v2))) / NCOL(v1)
}

runsim = function(nsim = 500, n = 100, p = 10, H = 10, si = 0.2, model, depend = FALSE, v = 0.8) {
  out = c()
  for (i in 1:nsim) {
    D = datacr(n, p, si, model, depend, v)
    out[i] = trcor(D$trueb, sdr(D$x, D$y, H, NCOL(D$trueb)))
  }
  return(out)
}

t = system.time(out <- runsim(1e7, model = "I"))
mean = mean(out)
quit()
