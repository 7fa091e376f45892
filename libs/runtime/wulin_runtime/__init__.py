"""What every service shares: settings, NATS, redelivery, health, logs and draining."""

from wulin_schemas.old_names import keep_old_names

keep_old_names()
