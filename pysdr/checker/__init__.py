"""``pysdr check``: judge solutions of the two courseworks, in R or Python."""
