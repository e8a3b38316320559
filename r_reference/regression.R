# K nearest neighbours and gradient descent, in base R. homework.R runs them.

# For each test row, the mean of ytrain over the k nearest training rows.
myknn <- function(xtest, xtrain, ytrain, k) {
  xtrain <- as.matrix(xtrain)
  xtest <- matrix(as.matrix(xtest), ncol = ncol(xtrain))
  prediction <- numeric(nrow(xtest))
  for (i in 1:nrow(xtest)) {
    distance <- 0  # squared, which gives the same order
    for (j in 1:ncol(xtrain)) {
      distance <- distance + (xtrain[, j] - xtest[i, j])^2
    }
    nearest <- order(distance)[1:k]  # a tie goes to the earlier row
    prediction[i] <- mean(ytrain[nearest])
  }
  prediction
}

# Least squares without an intercept, by gradient descent with step size delta.
# The number of steps comes back as the attribute "iterations".
mylm_g <- function(x, y, delta, epsilon, maxitr) {
  x <- as.matrix(x)
  beta <- rep(0, ncol(x))
  for (iteration in 1:maxitr) {
    step <- delta * crossprod(x, y - x %*% beta) / nrow(x)
    beta <- beta + step
    if (sqrt(sum(step^2)) < epsilon) break
  }
  structure(as.vector(beta), iterations = iteration)
}

# From coefficients on scaled data to the intercept and slopes on the original scale.
unscale <- function(beta, x, y) {
  x <- as.matrix(x)
  slopes <- beta * sd(y) / apply(x, 2, sd)
  c(mean(y) - sum(slopes * colMeans(x)), slopes)
}
