region: 6x10
pieces: pentominos
variables:
  n: 1..size
constraints:
  - X touches boundary
  - n > 2
  - totl > 2
