myknn <- function(x_test, x_train, y_train, K) {
  unlist(lapply(seq_len(nrow(x_test)), function(i) {
    x_train$distance <- Reduce(`+`, Map(function(a, b) (a - b)^2, x_train, x_test[i, ]))
    mean(y_train[rank(x_train$distance, ties.method = "last") <= K])
  }))
}
mylm_g <- function(x, y, delta, epsilon, maxitr) {
  b <- setNames(rep(1, length(names(x))), names(x)); steps <- 0
  while (steps <= maxitr) {
    r <- y - Reduce(`+`, Map(`*`, x, b))
    move <- delta * sapply(x, function(column) mean(column * r))
    b <- b + move; steps <- steps + 1
    if (sum(move^2) < epsilon) break
  }
  data.frame(estimate = b)
}
