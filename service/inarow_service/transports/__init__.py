"""The ports. gRPC and the web port both hand their calls to one dispatcher."""
