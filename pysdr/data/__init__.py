"""R's data handling: `scale`, factors, `matrix` and the Boston table."""
