make dev
# The layout checks measure text, so the fonts that the page prefers come along.
need_debian chromium-headless-shell chromium-headless-shell fonts-inter fonts-jetbrains-mono fonts-liberation
need_debian curl
need_conda grpcurl
make test-playground
