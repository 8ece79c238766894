"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import sys

import typer

from finanomaly.cli.app import dashboard
from finanomaly.cli.evaluate import evaluate
from finanomaly.cli.experiment import experiment
from finanomaly.cli.fetch_sec import fetch_sec
from finanomaly.cli.ledger import ledger
from finanomaly.cli.read import read
from finanomaly.cli.score import score
from finanomaly.cli.screen import screen
from finanomaly.cli.simulate import simulate
from finanomaly.cli.train import train
from finanomaly.cli.verify import verify
from finanomaly.errors import InputError

commands = typer.Typer(
    help="Screen financial statements. With no command, opens the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
commands.command("app")(dashboard)
for command in (
    read,
    train,
    score,
    screen,
    evaluate,
    experiment,
    ledger,
    verify,
    simulate,
    fetch_sec,
):
    commands.command()(command)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    try:
        commands(arguments, prog_name="finanomaly")
    except (InputError, OSError) as error:
        print(f"finanomaly: {error}", file=sys.stderr)
        sys.exit(1)
