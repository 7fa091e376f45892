"""What every service shares: settings, NATS, redelivery, health, logs and draining."""
