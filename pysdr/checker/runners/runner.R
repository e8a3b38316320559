# Run only what a submission's functions need. This adds operations to bridge/server.R.
#
# No top-level statement is run as the file is read. Each name that the file assigns becomes a
# promise, which runs the name's last assignment if a function ever looks at it.

BASE <- c("base", "stats", "utils", "methods", "graphics", "grDevices", "datasets", "tools",
          "parallel", "compiler", "splines", "grid", "stats4")
program <- list()
scopes <- list()
missing_packages <- character()

gather <- function(statements, part) unique(unlist(lapply(statements, `[[`, part)))

assignments_of <- function(name) which(vapply(program, function(s) name %in% s$assigned, NA))

# The last assignment before a place. `f <- f(x)` uses a function, and does not replace it.
last_assignment <- function(name, before = Inf) {
  uses_itself <- function(i) !program[[i]]$is_function && name %in% program[[i]]$calls
  places <- assignments_of(name)
  places <- places[places < before]
  if (length(places) > 1) places <- places[c(TRUE, !vapply(places[-1], uses_itself, NA))]
  places[length(places)]
}

# R would evaluate a promise for `t <- system.time(...)` only to see whether it is the function t.
worth_binding <- function(name, i, values) {
  program[[i]]$is_function || name %in% values ||
    !exists(name, parent.env(globalenv()), mode = "function")
}

promise <- function(name, i, scope) {
  force(i)
  delayedAssign(name, get(name, scope_after(i)), assign.env = scope)
}

# Run statement i, once, among the values that its names had at that point of the file.
scope_after <- function(i) {
  key <- as.character(i)
  if (!is.null(scopes[[key]])) return(scopes[[key]])
  s <- program[[i]]
  scope <- new.env(parent = globalenv())
  if (s$is_function) {
    assign(as.character(s$code[[2]]), eval(s$code[[3]], globalenv()), scope)
  } else {
    for (name in unique(c(s$values, s$calls, s$assigned))) {
      for (j in last_assignment(name, i)) if (worth_binding(name, j, s$values)) promise(name, j, scope)
    }
    code <- s$code
    if (head_of(code) == "<<-") code[[1]] <- as.name("<-")
    tryCatch(eval(code, scope), error = function(e) stop(s$place, ": ", conditionMessage(e)))
  }
  scopes[[key]] <<- scope
}

# The statements that some names may lead to.
reachable <- function(names) {
  found <- integer()
  visit <- function(name, before, values) {
    for (i in setdiff(last_assignment(name, before), found)) {
      if (!worth_binding(name, i, values)) next
      found <<- c(found, i)
      s <- program[[i]]
      for (used in c(s$values, s$calls, s$strings)) visit(used, if (s$is_function) Inf else i, s$values)
    }
  }
  for (name in names) visit(name, Inf, names)
  program[found]
}

from_outside <- function(statements) {
  setdiff(c(gather(statements, "values"), gather(statements, "calls")), gather(program, "assigned"))
}

# The packages that the file attaches. With character.only, any of its strings may be one.
packages <- function() {
  unique(unlist(lapply(program, function(s) {
    if (s$is_function || !any(c("library", "require", "p_load") %in% all.names(s$code))) return(NULL)
    named <- lapply(calls_of(s$code, c("library", "require", "p_load")), function(call) {
      as.character(Filter(is.name, as.list(call)[-1]))
    })
    indirect <- if ("character.only" %in% unlist(lapply(calls_of(s$code, c("library", "require", "lapply", "sapply")), names))) {
      gather(reachable(s$values), "strings")
    }
    c(setdiff(unlist(named), s$assigned), s$strings, indirect)
  })))
}

# Packages and saved workspaces are loaded only while a name is still to be found.
load_what_is_missing <- function(needed) {
  lacking <- function() !all(vapply(from_outside(needed), exists, NA, envir = globalenv()))
  if (lacking()) {
    for (package in packages()) {
      found <- suppressMessages(require(package, character.only = TRUE, quietly = TRUE))
      if (!found) missing_packages <<- c(missing_packages, package)
    }
  }
  for (call in do.call(c, lapply(program, function(s) calls_of(s$code, "load")))) {
    if (lacking()) try(attach(eval(call[[2]], baseenv())), silent = TRUE)
  }
}

# Data frames of numbers become matrices, and a Matrix object an ordinary one.
tidy <- function(value, depth = 0) {
  if (is.data.frame(value) || isS4(value)) {
    plain <- tryCatch(as.matrix(value), error = function(e) NULL)
    if (is.numeric(plain)) return(plain)
  }
  if (is.list(value) && depth < 3) lapply(value, tidy, depth + 1) else value
}

operations$load <- function(chunks, functions) {
  nothing <- function(...) invisible(NULL)
  leave <- function(...) stop("it calls quit()")
  attach(name = "stand-ins", warn.conflicts = FALSE, list(
    quit = leave, q = leave, View = nothing, install.packages = nothing, setwd = nothing,
    closeAllConnections = nothing, X11 = nothing, x11 = nothing, windows = nothing,
    quartz = nothing, readline = function(...) ""
  ))
  program <<- do.call(c, lapply(chunks, function(chunk) {
    statements_of(strsplit(chunk$code, "\n", fixed = TRUE)[[1]], chunk$place, chunk$first)
  }))
  needed <- reachable(functions)
  load_what_is_missing(needed)
  values <- c(functions, gather(needed, "values"))
  for (name in gather(program, "assigned")) {
    i <- last_assignment(name)
    if (worth_binding(name, i, values)) promise(name, i, globalenv())
  }
  NULL
}

operations$describe <- function(name) {
  f <- if (length(assignments_of(name))) get(name, globalenv())
  if (!is.function(f)) return(NULL)
  needed <- reachable(name)
  homes <- vapply(setdiff(gather(needed, "calls"), gather(program, "assigned")), function(used) {
    home <- topenv(environment(get0(used, globalenv(), "function", ifnotfound = identity)))
    paste0(if (isNamespace(home)) getNamespaceName(home) else "base", "::", used)
  }, "")
  outside <- c(gather(needed, "qualified"), homes)
  unknown <- Filter(function(used) !exists(used, globalenv()), from_outside(needed))
  parameters <- as.list(formals(args(f)))
  required <- vapply(names(parameters), function(p) identical(parameters[[p]], quote(expr = )), NA)
  list(
    parameters = as.list(setdiff(names(parameters), "...")),
    required = as.list(setdiff(names(parameters)[required], "...")),
    takes_more = "..." %in% names(parameters),
    borrowed = as.list(c(unname(outside[!sub("::.*", "", outside) %in% BASE]), unknown)),
    problems = as.list(sprintf("package %s is not installed", missing_packages))
  )
}

operations$seed <- function(seed) set.seed(seed)

operations$run <- function(name, arguments) {
  tidy(compiled(do.call(name, arguments, envir = globalenv())))
}

# Replace a function by one with the same parameters, which asks the checker for the answer.
operations$stand_in <- function(name) {
  f <- function() NULL
  formals(f) <- formals(get(name, globalenv()))
  answer <- function(frame) {
    given <- lapply(mget(ls(frame), frame), function(value) if (!is.name(value)) tidy(value))
    ask(list(name, given))
  }
  body(f) <- bquote(.(answer)(base::environment()))
  environment(f) <- globalenv()
  assign(name, f, globalenv())
  NULL
}
