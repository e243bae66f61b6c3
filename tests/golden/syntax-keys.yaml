regoin: 6x10
pieces:
  - pentominoes
  - {name: D, shape: 1x2, copys: any}
let:
  limit: 3 +
constraints:
  - D touches bondary
  - X touches bondary
  - placed(X) <= limit
  - placed(X) = 1
  - plased(X) == 1
expect: {solutions: many}
