make dev
python -m pytest tests/install
