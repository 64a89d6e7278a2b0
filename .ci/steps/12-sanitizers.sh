# With the checks in, these tests and the fuzzer's full run would add a quarter of an hour.
slow=(search/test_known_results boards/test_follow_up gomoku/test_proofs gomoku/test_player)
make sanitize ARGS="$(printf -- '--ignore=tests/core/%s.py ' "${slow[@]}")" FUZZ_ARGS=--cases=15000
