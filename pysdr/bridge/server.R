# R's side of process.py, for R 4.0 or later. wire.py describes the bytes.
# It lives in an environment of its own, so a user's code can neither see nor mask any of it.
local(envir = new.env(parent = baseenv()), {
  TYPES <- c("NULL", "logical", "integer", "double", "character", "list", "complex")
  KEPT <- c("names", "dim", "levels", "class")

  integers <- function(x) writeBin(as.integer(x), raw(), size = 4, endian = "little")

  encode <- function(x, depth = 0) {
    if (!typeof(x) %in% TYPES || depth > 30) x <- paste0("<", class(x)[1], ">")
    kept <- attributes(x)[intersect(KEPT, names(attributes(x)))]
    type <- typeof(x)
    attributes(x) <- NULL
    body <- switch(type,
      "NULL" = NULL,
      list = unlist(lapply(x, encode, depth + 1)),
      character = {
        bytes <- lapply(enc2utf8(x[!is.na(x)]), charToRaw)
        c(integers(replace(rep(-1, length(x)), !is.na(x), lengths(bytes))), unlist(bytes))
      },
      writeBin(x, raw(), endian = "little")
    )
    named <- lapply(names(kept), function(name) c(encode(name), encode(kept[[name]], depth + 1)))
    c(integers(c(match(type, TYPES) - 1, length(x))), body, integers(length(kept)), unlist(named))
  }

  decode <- function(source) {
    read <- function(what, n) readBin(source, what, n, endian = "little")
    head <- read("integer", 2)
    type <- TYPES[head[1] + 1]
    x <- switch(type,
      "NULL" = NULL,
      logical = as.logical(read("integer", head[2])),
      list = lapply(seq_len(head[2]), function(i) decode(source)),
      character = `Encoding<-`(value = "UTF-8", vapply(read("integer", head[2]), function(size) {
        if (size < 0) NA_character_ else rawToChar(read("raw", size))
      }, "")),
      read(type, head[2])
    )
    for (i in seq_len(read("integer", 1))) {
      name <- decode(source)
      attr(x, name) <- decode(source)
    }
    x
  }

  send <- function(bytes) writeBin(c(integers(length(bytes)), bytes), parent)

  receive <- function() {
    size <- readBin(parent, "integer", endian = "little")
    if (!length(size)) quit("no")
    source <- rawConnection(readBin(parent, "raw", size))
    on.exit(close(source))
    decode(source)
  }

  ask <- function(question) {
    send(encode(list("question", question)))
    reply <- receive()
    if (reply[[1]] == "error") stop(reply[[2]], call. = FALSE)
    reply[[2]]
  }

  # Compiling the code in this file would take longer than running it.
  compiled <- function(users_code) {
    compiler::enableJIT(3)
    on.exit(compiler::enableJIT(0))
    users_code
  }

  operations <- list(
    source = function(path) {
      compiled(source(path, encoding = "UTF-8-BOM"))
      NULL
    },
    call = function(name, labels, ...) {
      f <- if (grepl("::", name)) eval(str2lang(name)) else get(name, globalenv(), mode = "function")
      compiled(do.call(f, `names<-`(list(...), if (length(labels)) labels), envir = globalenv()))
    },
    eval = function(code, values) {
      scope <- if (length(values)) list2env(values, parent = globalenv()) else globalenv()
      on.exit(list2env(mget(setdiff(ls(scope), names(values)), scope), globalenv()))
      compiled(eval(parse(text = code, encoding = "UTF-8", keep.source = FALSE), scope))
    }
  )

  compiler::enableJIT(0)
  if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
  options(device = function(...) grDevices::pdf(NULL))
  for (script in commandArgs(trailingOnly = TRUE)) sys.source(script, environment())

  port <- as.integer(Sys.getenv("PYSDR_PORT"))
  parent <- socketConnection("127.0.0.1", port, blocking = TRUE, open = "r+b", timeout = 2e6)
  writeBin(charToRaw(Sys.getenv("PYSDR_TOKEN")), parent)
  repeat {
    request <- receive()
    send(tryCatch(
      encode(list("value", suppressWarnings(do.call(operations[[request[[1]]]], request[-1])))),
      error = function(error) encode(list("error", conditionMessage(error)))
    ))
  }
})
