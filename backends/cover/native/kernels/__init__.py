"""The code that Numba compiles. Only `build`, run as a program, imports these modules."""
