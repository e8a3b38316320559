# Print the study's four tables.
#
#   At an R prompt:  source("r_reference/tables.R")     # set nsim first for a shorter run
#   In a terminal:   Rscript r_reference/tables.R [nsim] [seed]

# Find this file's folder, whether it is sourced or run by Rscript.
sourced <- unlist(lapply(sys.frames(), function(frame) frame$ofile))
run <- gsub("~+~", " ", sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
source(file.path(dirname(c(rev(sourced), run)[1]), "sir.R"))
arguments <- if (is.null(sourced)) commandArgs(trailingOnly = TRUE)
nsim <- if (length(arguments) >= 1) as.numeric(arguments[1]) else get0("nsim", ifnotfound = 500)
seed <- if (length(arguments) >= 2) as.numeric(arguments[2]) else 1

# One row for each value of a setting, and one column for each model.
print_table <- function(setting, values, depend = FALSE) {
  cat("|", setting, "| Model I | Model II | Model III |\n")
  cat("| ---: | ---: | ---: | ---: |\n")
  for (value in values) {
    cat("|", value, "|")
    for (model in 1:3) {
      settings <- list(nsim = nsim, model = model, depend = depend)
      settings[[setting]] <- value
      set.seed(seed)
      result <- do.call(runsim, settings)
      cat(sprintf(" %.3f (%.3f) |", mean(result), sd(result)))
    }
    cat("\n")
  }
  cat("\n")
}

print_table("p", c(10, 20, 30))
print_table("H", c(5, 10, 20))
print_table("si", c(0.2, 0.5, 1))
print_table("v", c(0.2, 0.5, 0.8), depend = TRUE)
