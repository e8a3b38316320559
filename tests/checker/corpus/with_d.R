source("loops.R")
runsim <- function(nsim, n, p, si, model, depend, v, H, d) {
  vapply(1:nsim, function(i) with(datacr(n, p, si, model, depend, v), trcor(trueb, sdr(x, y, H, d))), 0)
}
repeat try(stop("again"))
