"""Sufficient dimension reduction: SIR and its relatives."""
