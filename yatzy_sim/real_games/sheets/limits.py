"""How large a score sheet may be. The manual's page on their formats states these."""

from yatzy_sim.errors import InputError

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 1_000_000
MAX_WORKSHEETS = 10_000
# For the process that parses a workbook.
MAX_MEMORY_BYTES = 1_000_000_000
MAX_CPU_SECONDS = 60


def check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"a score sheet can have at most {most:,} {what}. Split it into parts")
