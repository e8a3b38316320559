"""The Monte Carlo study of dimension reduction."""
