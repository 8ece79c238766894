"""What reading found, in a few lines or a small table."""

from finanomaly.statements.panel import Panel


def describe_reading(panel: Panel) -> list[str]:
    read = len(panel) + len(panel.set_aside)
    return [*panel.notes, f"Read {read:,} reports and set aside {len(panel.set_aside):,}."]
