"""What runs in a submission's own process, in each language."""
