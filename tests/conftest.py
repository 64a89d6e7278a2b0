import signal

# A shell starts background jobs with SIGINT ignored. Commands under test would inherit that, and
# miss the Ctrl-C that the tests send them.
signal.signal(signal.SIGINT, signal.default_int_handler)
