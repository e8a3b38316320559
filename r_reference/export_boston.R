# Write the Boston data that pysdr ships:
#   Rscript r_reference/export_boston.R pysdr/data/boston_housing2.csv
#
# The data are from Harrison and Rubinfeld (1978), corrected by Gilley and Pace (1996).
# The source is the spData package (CC0), put in the form of mlbench's BostonHousing2.

data(boston, package = "spData")

boston <- boston.c[names(boston.c) != "TOWNNO"]
names(boston) <- tolower(names(boston))
boston$tract[195] <- 3592  # the one cell in which the two packages differ

write.csv(boston, commandArgs(trailingOnly = TRUE)[1], row.names = FALSE, quote = FALSE)
