need_debian g++
make dev
python -m pytest -m 'slow and not external'
