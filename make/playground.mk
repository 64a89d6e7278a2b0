.PHONY: test-playground

test-playground: dev ## Type-check the playground and play it in Chromium and Firefox
	npm --prefix clients/web ci --no-audit --no-fund --silent
	npm --prefix clients/web run --silent check
	npm --prefix tests/web/provider ci --no-audit --no-fund --silent
	$(PIP) -r tests/web/requirements.txt
	$(BIN)/python -m pytest tests/web $(ARGS)
