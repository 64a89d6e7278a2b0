make dev
need_debian chromium
need_debian curl
need_conda grpcurl
make test-playground
