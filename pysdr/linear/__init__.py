"""``lm``: from a formula, through R's design matrix, to a fit and its summary."""
