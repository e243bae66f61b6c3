# Most YAML files are not specs, so only those named like `x.puzzle.yaml` are taken by default.
- id: puzzlec-fmt
  name: puzzlec fmt
  description: Gives puzzle specs the canonical layout.
  entry: puzzlec fmt
  language: python
  files: \.puzzle(\.(ya?ml|json))?$
- id: puzzlec-check
  name: puzzlec check
  description: Reports errors and likely slips in puzzle specs.
  entry: puzzlec check
  language: python
  files: \.puzzle(\.(ya?ml|json))?$
