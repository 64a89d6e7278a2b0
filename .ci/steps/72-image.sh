make dev
need_debian buildah buildah crun netavark fuse-overlayfs
need_debian mmdebstrap mmdebstrap debian-archive-keyring

python -m pytest tests/deploy/test_image.py
