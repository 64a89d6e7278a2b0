# `make stubs` runs this. Every plugin is local, so nothing is sent to a schema registry.
version: v2
clean: true
plugins:
  # Go has no build step, so its code is committed.
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12]
    out: clients/go/inarowv1
    opt: module=github.com/inarow/inarow/clients/go/inarowv1
  - local: [go, run, google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2]
    out: clients/go/inarowv1
    opt: module=github.com/inarow/inarow/clients/go/inarowv1
  - local: clients/typescript/node_modules/.bin/protoc-gen-es
    out: build/stubs/typescript
    opt: [target=ts, import_extension=js]
  # Message code from protoc's own generators. Add a language's gRPC plugin for its service code.
  - protoc_builtin: cpp
    out: build/stubs/cpp
  - protoc_builtin: csharp
    out: build/stubs/csharp
  - protoc_builtin: java
    out: build/stubs/java
  - protoc_builtin: ruby
    out: build/stubs/ruby
