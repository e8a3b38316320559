source("/home/student/sir/slices.txt")
sdr <- function(x, y, H = 10, d) {
  R <- chol(cov(x) * (1 - 1 / length(y)))
  z <- t(backsolve(R, t(x) - colMeans(x), transpose = TRUE))
  pieces <- split(as.data.frame(z), slices(y, H))
  V <- Reduce(`+`, lapply(pieces, function(s) nrow(s) * tcrossprod(colMeans(s))))
  as.data.frame(backsolve(R, svd(V)$u[, seq_len(d), drop = FALSE]))
}
answer <- scan()
