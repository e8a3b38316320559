"""Regression on the k nearest neighbours."""
