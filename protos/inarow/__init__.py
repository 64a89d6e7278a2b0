"""Protocol Buffers messages and gRPC stubs, one package per API version."""
