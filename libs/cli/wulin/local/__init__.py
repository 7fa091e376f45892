"""A whole system on this machine: its data folder, its NATS and its processes."""
