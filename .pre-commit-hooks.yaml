- id: robotgate
  name: robotgate check
  description: Judges robots.txt against robotgate.yml.
  entry: robotgate check
  language: rust
  files: (^|/)(robots[^/]*\.txt|robotgate\.ya?ml)$
  pass_filenames: false

- id: robotgate-lint
  name: robotgate lint
  description: Finds lines of robots.txt that do not do what they say. Needs no policy.
  entry: robotgate lint
  language: rust
  files: (^|/)robots\.txt$
