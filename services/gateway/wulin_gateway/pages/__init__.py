"""What a browser is served: templates, their words in each language, and static files."""
