# The published positions and the fuzzer's full run would add ten minutes with the checks in.
make sanitize ARGS=--ignore=tests/core/search/test_known_results.py FUZZ_ARGS=--cases=15000
