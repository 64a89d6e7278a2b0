"""The playground page, as static files for the web port."""
