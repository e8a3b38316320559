# One point is a vector here, and several are a matrix.
myknn <- function(xtest, xtrain, ytrain, k) {
  if (is.vector(xtest)) return(mean(ytrain[sort(colSums((t(xtrain) - xtest)^2), index.return = TRUE)$ix[1:k]]))
  stopifnot(nrow(xtest) > 1)
  apply(xtest, 1, myknn, xtrain, ytrain, k)
}
if (TRUE) {
  mylm_g <- function(x, y, delta, epsilon, maxitr, beta = numeric(ncol(x))) {
    A <- crossprod(x) / nrow(x); b <- crossprod(x, y) / nrow(x)
    for (i in seq_len(maxitr)) {
      step <- delta * (b - A %*% beta)
      if (max(abs(step)) <= epsilon) break
      beta <- beta + step
    }
    as.list(beta)
  }
}
