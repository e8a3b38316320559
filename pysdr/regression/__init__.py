"""The regression homework: nearest neighbours and gradient descent."""
