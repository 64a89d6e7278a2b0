# Opponents for `python -m benchmarks.strength pypi`. Two share an import name, so each has a folder.
# `gomoku` imports flask-socketio without declaring it.
GOMOKU_PEERS := build/gomoku-peers

.PHONY: gomoku-peers
gomoku-peers: dev ## Install the gomoku players from PyPI that the strength benchmark plays
	rm -rf $(GOMOKU_PEERS)
	$(PIP) --target $(GOMOKU_PEERS)/gomoku gomoku==0.1.0 flask-socketio
	$(PIP) --no-deps --target $(GOMOKU_PEERS)/gomoku-terminal gomoku-terminal==1.0.2
	$(PIP) --no-deps --target $(GOMOKU_PEERS)/gomokubench gomokubench==0.1.10
