# Run someone's script and call its functions, with no screen, no prompt and a time limit.

stand_ins <- local({
  nothing <- function(...) invisible(NULL)
  no_screen <- function(...) grDevices::pdf(NULL)
  stop_reading <- function(...) stop(structure(list(message = "it calls quit()"), class = c("quit", "error", "condition")))
  options(device = no_screen)
  list(
    quit = stop_reading, q = stop_reading, View = nothing, install.packages = nothing,
    X11 = no_screen, x11 = no_screen, windows = no_screen, quartz = no_screen,
    readline = function(...) ""
  )
})
attach(stand_ins, name = "stand-ins", warn.conflicts = FALSE)

quietly <- function(code, seconds) {
  sink(nullfile())
  on.exit({
    setTimeLimit()
    while (sink.number() > 0) sink()
  })
  setTimeLimit(elapsed = seconds)
  suppressMessages(code)
}

# Evaluate a script in an empty workspace. An error costs only its own statement, so the functions
# after it are still defined. Returns R's messages.
run_script <- function(text, folder, seconds) {
  rm(list = setdiff(ls(globalenv(), all.names = TRUE), ".Random.seed"), envir = globalenv())
  home <- setwd(folder)
  on.exit(setwd(home))
  statements <- tryCatch(parse(text = text, keep.source = TRUE), error = conditionMessage)
  if (is.character(statements)) return(sub("^<text>:", "line ", statements))

  problems <- character()
  for (i in seq_along(statements)) {
    error <- tryCatch({ quietly(eval(statements[[i]], globalenv()), seconds); NULL }, error = identity)
    if (inherits(error, "quit")) break
    if (!is.null(error)) {
      line <- attr(statements, "srcref")[[i]][1]
      problems <- c(problems, paste0("line ", line, ": ", conditionMessage(error)))
    }
  }
  problems
}

# Call one of the script's functions by position. Data frames come back as matrices.
call_function <- function(name, arguments, seconds) {
  tidy <- function(value) {
    if (is.data.frame(value)) as.matrix(value) else if (is.list(value)) lapply(value, tidy) else value
  }
  tidy(quietly(do.call(name, unname(arguments), envir = globalenv()), seconds))
}
