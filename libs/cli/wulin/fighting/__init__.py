"""The parts of `wulin fight`."""
