"""The compiled kernels, and what loads them."""
