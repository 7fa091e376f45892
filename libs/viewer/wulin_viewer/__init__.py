"""The replay viewer: plain JavaScript in `static/`, and the data that it is handed."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
