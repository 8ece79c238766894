"""Fiscal periods: `2019`, `2019Q3`, or the single period of a file that names none."""

UNDATED = "undated"


def is_quarter(period: str) -> bool:
    return "Q" in period


def period_step(period: str) -> int:
    """A number that rises by one from each period to the next."""
    if period == UNDATED:
        return 0
    year, _, quarter = period.partition("Q")
    return 4 * int(year) + int(quarter) - 1 if quarter else int(year)


def period_name(step: int, periods_per_year: int) -> str:
    if step == 0:
        return UNDATED
    return f"{step // 4}Q{step % 4 + 1}" if periods_per_year == 4 else str(step)
