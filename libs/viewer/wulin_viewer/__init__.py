"""The replay viewer: plain JavaScript in `static/`, and the data that it is handed."""
