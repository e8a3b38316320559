START <- 0.5
START <- START / 2
p <- 2
POWER <- read.csv("settings.csv")$power[p]
p <- 1
config <- list()
config$norm <- "I"
for (k in 1:1e9) Sys.sleep(1)
oops <- function(x) { x +* 2 }
l2 <- function(a, b) sum(abs(a - b)^POWER)
myknn <- function(xtest, xtrain, ytrain, k) {
  if (is.null(dim(xtest))) xtest <- t(xtest)
  list(k = k, fitted = apply(xtest, 1, function(a) mean(head(ytrain[order(apply(xtrain, 1, l2, a))], k))))
}
(function(y, x, maxitr = 1000, delta = 0.1, epsilon = 1e-6) {
  b <- matrix(START, ncol(x)); history <- NULL
  for (i in 2:maxitr) {
    g <- crossprod(x, x %*% b - y) / length(y)
    b <- b - delta * g
    if (norm(delta * g, config$norm) < epsilon) break
  }
  if (i == maxitr) warning("no convergence")
  list(gradient = g, beta = b, iterations = i)
}) -> mylm_g
base::quit()
