need_conda node nodejs

make dev
python -m pytest -m external tests/install
