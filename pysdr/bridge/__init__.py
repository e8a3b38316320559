"""Talk to another process, in R or Python, with nothing installed on its side."""
