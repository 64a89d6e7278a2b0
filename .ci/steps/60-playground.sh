make dev
need_debian chromium-headless-shell
need_debian curl
need_conda grpcurl
make test-playground
