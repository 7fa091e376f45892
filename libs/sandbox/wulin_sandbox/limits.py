"""What a fighter may use. A step is one function call or one jump, such as a loop's turn."""

SOURCE_BYTES = 128 * 1024
CALL_STEPS = 500_000
MATCH_STEPS = 40_000_000
MEMORY_BYTES = 32 * 1024 * 1024
STACK_BYTES = 2 * 1024 * 1024
CONSOLE_CHARS = 16_000
CONSOLE_LINES = 1_000
CONSOLE_LINE_CHARS = 1_000
MESSAGE_CHARS = 300
LISTED_FAULTS = 16

# For work that steps do not count, such as sorting a huge array. These depend on the machine.
CALL_CPU_S = 2
MATCH_CPU_S = 6

SERIES_MATCHES = 1_000_000
