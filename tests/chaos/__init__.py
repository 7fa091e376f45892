"""The whole system under load and faults. `python -m tests.chaos --help`; see docs/faults.md."""
