"""Line tables: the board that serves every set of rules."""
