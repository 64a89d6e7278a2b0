make sanitize
