"""The process: its settings, its log, start-up and shutdown."""
