"""`--processes`: a supervisor, and the members that serve behind its ports."""
