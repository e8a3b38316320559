# The regression homework. It needs the packages MASS and mlbench, and mvtnorm for rmvnorm.
#
#   At an R prompt:  source("r_reference/homework.R")
#   In a terminal:   Rscript r_reference/homework.R [seed] [mvrnorm|rmvnorm]

# Find this file's folder, whether it is sourced or run by Rscript.
sourced <- unlist(lapply(sys.frames(), function(frame) frame$ofile))
run <- gsub("~+~", " ", sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
source(file.path(dirname(c(rev(sourced), run)[1]), "regression.R"))
arguments <- if (is.null(sourced)) commandArgs(trailingOnly = TRUE)
seed <- if (length(arguments) >= 1) as.numeric(arguments[1]) else 1
sampler <- if (identical(arguments[2], "rmvnorm")) mvtnorm::rmvnorm else MASS::mvrnorm

# 1b. The data. 1a and 2a, the two functions, are in regression.R.
set.seed(seed)
X <- sampler(1000, 1:5, 0.5^abs(outer(1:5, 1:5, "-")))
Y <- X[, 1] + X[, 2] + (X[, 3] - 2.5)^2 + rnorm(1000)
print(cbind(X, Y)[1:3, ])

# 1c. The test error at k = 5.
train <- 1:400
knn_error <- function(k) mean((myknn(X[-train, ], X[train, ], Y[train], k) - Y[-train])^2)
cat(sprintf("KNN test error at k = 5:   %.6f\n", knn_error(5)))

# 1d. Against the linear model, for many k.
line <- lm(y ~ x, list(x = X[train, ], y = Y[train]))
line_error <- mean((predict(line, list(x = X[-train, ])) - Y[-train])^2)
cat(sprintf("Linear model's test error: %.6f\n", line_error))

ks <- c(1:10, seq(15, 100, 5))
errors <- sapply(ks, knn_error)
print(setNames(round(errors, 3), ks))

pdf("homework_knn.pdf", width = 7, height = 4)
plot(ks, errors, type = "b", xlab = "k", ylab = "Test error", ylim = range(errors, line_error))
abline(h = line_error, lty = 2)
legend("bottomright", c("KNN", "Linear model"), lty = 1:2, pch = c(1, NA))
invisible(dev.off())

# 2b. Gradient descent on the scaled Boston data.
data(BostonHousing2, package = "mlbench")
x <- data.matrix(BostonHousing2[!names(BostonHousing2) %in% c("medv", "town", "tract", "cmedv")])
y <- BostonHousing2$cmedv
xs <- scale(x)
ys <- as.vector(scale(y))

beta <- mylm_g(xs, ys, delta = 0.1, epsilon = 1e-6, maxitr = 10000)
exact <- setNames(coef(lm(ys ~ xs - 1)), colnames(x))
print(round(cbind(mylm_g = beta, lm = exact), 6))
cat(sprintf(
  "Gradient descent on the scaled Boston data stops at step %d, within %.1e of lm.\n",
  attr(beta, "iterations"), max(abs(beta - exact))
))
for (maxitr in c(10, 30, 100, 300, 1000)) {
  cat(sprintf("maxitr %4d: gap %.1e\n", maxitr, max(abs(mylm_g(xs, ys, 0.1, 1e-6, maxitr) - exact))))
}

# Bonus. On the original scale an ordinary step diverges, and a stable one crawls.
ones <- cbind(1, x)
loss <- function(beta) mean((y - ones %*% beta)^2) / 2
cat(sprintf("Largest stable delta: %.3g\n", 2 / max(eigen(crossprod(ones) / nrow(x))$values)))
cat(sprintf("Loss after 4 steps of 0.1: %.2e\n", loss(mylm_g(ones, y, 0.1, 1e-6, 4))))
cat(sprintf("Loss after 10000 steps of 6e-6: %.3f\n", loss(mylm_g(ones, y, 6e-6, 1e-6, 10000))))
cat(sprintf("Least loss: %.3f\n", loss(coef(lm(y ~ x)))))

# So convert the scaled fit instead.
print(round(cbind(lm = coef(lm(y ~ x)), unscaled = unscale(exact, x, y)), 6))
