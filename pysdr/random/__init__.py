"""R's random stream, and the draws that are made from it."""
