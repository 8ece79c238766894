"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import sys

import typer

from finanomaly.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def main() -> None:
    try:
        app()
    except (InputError, OSError) as error:
        print(f"finanomaly: {error}", file=sys.stderr)
        sys.exit(1)
