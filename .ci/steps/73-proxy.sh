make dev
need_debian nginx nginx-light

python -m pytest tests/deploy/test_proxy.py
