version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  # The strictest set: it protects generated source code as well as both wire formats.
  use:
    - FILE
