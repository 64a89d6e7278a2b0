need_debian java default-jdk-headless
need_debian mvn maven
need_debian chromium
need_conda node nodejs
need_conda go

make dev clients
(cd clients/go && go vet ./... && go mod tidy -diff && diff <(gofmt -l .) /dev/null)
python -m mypy clients/python/examples/*.py
python -m pytest -m external tests/clients
