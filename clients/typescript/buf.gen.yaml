# `npm run build` runs this, so that building the package needs nothing but Node.
version: v2
clean: true
inputs:
  - directory: ../../protos
plugins:
  - local: protoc-gen-es
    out: src/gen
    opt: [target=ts, import_extension=js, json_types=true]
