"""The inarow server and command. Nothing in this package is a public Python API."""
