"""The `yatzy-sim` command.

`commands` has a function for each command, with the shared `options`. `inputs` reads its arguments,
`answers` words what the package has no text for, and `outputs` prints and writes files.
"""

import sys

import typer

from yatzy_sim.cli.commands import app
from yatzy_sim.cli.outputs import places_of, plain_warnings
from yatzy_sim.errors import YatzyError, wants_full_traceback

__all__ = ["main"]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a name in any script must not crash the printing
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        with plain_warnings():
            sys.exit(app(prog_name="yatzy-sim", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except Exception as error:
        # Typer does not export the class of its usage errors.
        message = getattr(error, "format_message", None)
        if not (message or (isinstance(error, YatzyError) and not wants_full_traceback())):
            raise
        lines = (message() if message else str(error)).splitlines()
        lines += places_of(error)
        print(f"yatzy-sim: {' | '.join(filter(None, map(str.strip, lines)))}", file=sys.stderr)
        sys.exit(2)
