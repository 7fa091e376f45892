"""The parts of `wulin pal`."""
