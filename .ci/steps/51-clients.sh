need_debian java default-jdk-headless
need_debian mvn maven
need_debian chromium
need_debian curl
# need_debian looks for a program, and this library comes with none.
compgen -G '/usr/lib/*/libnss_wrapper.so' >/dev/null || need_debian libnss-wrapper
need_conda node nodejs
need_conda go
# Debian's gRPC has no C# plugin. This one brings protoc too.
need_conda grpc_csharp_plugin libgrpc

make dev clients
(cd clients/go && go vet ./... && go mod tidy -diff && diff <(gofmt -l .) /dev/null)
python -m mypy clients/python/examples/*.py
python -m pytest -m external tests/clients
