"""The exact solver beside another program, on several board sizes."""
