"""Protobuf to core types and back."""
