"""The flagged list as a file."""

from pathlib import Path

from finanomaly.files import write_atomically
from finanomaly.screening.flagged_list import flagged_list
from finanomaly.screening.threshold import Flags
from finanomaly.spreadsheets import Sheet, csv_bytes, table_format, workbook_bytes


def write_flagged(flags: Flags, path: Path) -> None:
    """The list as .csv, or the whole workbook as .xlsx; whole or not at all."""
    is_csv, listed = table_format(path) == ".csv", flagged_list(flags)
    write_atomically(
        path, csv_bytes(listed) if is_csv else workbook_bytes([Sheet("Flagged", listed)])
    )
