"""The parts of base R that the coursework needs."""
