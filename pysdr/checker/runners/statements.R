# Cut a submission into top-level statements, and find the names that each one uses and assigns.

ASSIGNMENTS <- c("<-", "=", "<<-")

head_of <- function(e) if (is.call(e)) sub("^.*::", "", deparse(e[[1]])[1]) else ""

# `values` are names read before the code assigns them, `calls` are names in front of a bracket,
# `qualified` are package::name, and `assigned` are those assigned outside any function.
names_in <- function(code) {
  found <- list(values = NULL, calls = NULL, qualified = NULL, assigned = NULL, strings = NULL)
  note <- function(kind, name) found[kind] <<- list(union(found[[kind]], name))
  local_names <- character()
  depth <- 0
  assign_to <- function(target) {
    if (is.call(target)) walk(target)
    while (is.call(target) && length(target) > 1) target <- target[[2]]
    if (is.call(target)) return()
    local_names <<- c(local_names, as.character(target))
    if (!depth) note("assigned", as.character(target))
  }
  walk <- function(e) {
    if (is.character(e)) return(note("strings", e))
    if (is.name(e)) return(note("values", setdiff(as.character(e), c("", local_names))))
    if (!is.call(e)) return()
    operator <- if (is.name(e[[1]])) as.character(e[[1]]) else ""
    parts <- as.list(e)[-1]
    if (operator %in% c("::", ":::")) {
      note("qualified", paste0(parts[[1]], "::", parts[[2]]))
    } else if (operator %in% c("$", "@")) {
      walk(parts[[1]])
    } else if (operator == "function") {
      outside <- local_names
      local_names <<- c(local_names, names(parts[[1]]))
      depth <<- depth + 1
      lapply(c(as.list(parts[[1]]), parts[2]), walk)
      depth <<- depth - 1
      local_names <<- outside
    } else if (operator %in% c(ASSIGNMENTS, "for") && length(parts) > 1) {
      walk(parts[[2]])
      assign_to(parts[[1]])
      lapply(parts[-(1:2)], walk)
    } else {
      if (nzchar(operator)) note("calls", setdiff(operator, local_names)) else walk(e[[1]])
      lapply(parts, walk)
      if (length(parts) && (operator == "data" || operator == "assign" && is.character(parts[[1]]))) {
        assign_to(parts[[1]])
      }
    }
  }
  walk(code)
  found
}

# Every call of one of these functions, anywhere outside a function.
calls_of <- function(e, functions) {
  if (!is.call(e) || head_of(e) == "function") return(NULL)
  if (head_of(e) %in% functions) return(list(e))
  do.call(c, lapply(as.list(e)[-1], function(part) if (!missing(part)) calls_of(part, functions)))
}

parsed <- function(lines) {
  tryCatch(parse(text = lines, keep.source = TRUE, encoding = "UTF-8"), error = conditionMessage)
}

# The statements of some lines. A syntax error costs only its own statement: reading starts again
# at the next line that is not indented.
statements_of <- function(lines, place, first = 1, seen = NULL) {
  whole <- parsed(lines)
  if (is.expression(whole)) {
    starts <- vapply(attr(whole, "srcref"), function(reference) reference[1], 0) + first - 1
    each <- Map(function(code, line) statement(code, paste(place, line), seen), as.list(whole), starts)
    return(do.call(c, unname(each)))
  }
  starts <- unique(c(1, grep("^[^[:space:]#})]", lines), length(lines) + 1))
  result <- NULL
  i <- 1
  while (i < length(starts)) {
    for (j in (i + 1):length(starts)) {
      piece <- lines[starts[i]:(starts[j] - 1)]
      attempt <- parsed(piece)
      if (is.expression(attempt) || !grepl("end of input|INCOMPLETE_STRING", attempt)) break
    }
    line <- first + starts[i] - 1
    if (is.expression(attempt)) {
      result <- c(result, statements_of(piece, place, line, seen))
      i <- j
    } else {
      result <- c(result, broken(piece[1], attempt, place, line))
      i <- i + 1
    }
  }
  result
}

# A function that cannot be read still counts as the last definition of its name.
broken <- function(text, message, place, line) {
  name <- regmatches(text, regexec("^\\s*([[:alnum:]._]+)\\s*(<-|=)\\s*function", text))[[1]][2]
  if (is.na(name)) return(NULL)
  offset <- as.integer(sub("^<text>:(\\d+).*", "\\1", message))
  reason <- sub("^<text>:[0-9:]+ ", "", sub("\n.*", "", message))
  where <- paste(place, line + max(offset - 1, 0, na.rm = TRUE))
  code <- bquote(stop(.(paste("syntax error:", reason))))
  list(list(code = code, place = where, assigned = name, is_function = FALSE))
}

# A list of one statement; or of several, for braces and for a file that is sourced.
statement <- function(code, place, seen) {
  if (head_of(code) %in% c("{", "(")) {
    return(do.call(c, lapply(as.list(code)[-1], statement, place, seen)))
  }
  sourced <- lapply(calls_of(code, c("source", "sys.source")), function(call) {
    path <- tryCatch(eval(call[[2]], baseenv())[1], error = function(e) "")
    # The path may be one on its author's machine.
    path <- Filter(function(p) utils::file_test("-f", p), c(path, sub(".*[/\\]", "", path)))[1]
    if (is.na(path) || path %in% seen) return(NULL)
    lines <- sub("^\ufeff", "", iconv(readLines(path, warn = FALSE), "UTF-8", "UTF-8", "?"))
    statements_of(lines, paste0(path, ", line"), 1, c(seen, path))
  })
  is_function <- head_of(code) %in% ASSIGNMENTS && !is.call(code[[2]]) &&
    head_of(code[[3]]) == "function"
  own <- c(list(code = code, place = place, is_function = is_function), names_in(code))
  c(do.call(c, sourced), list(own))
}
