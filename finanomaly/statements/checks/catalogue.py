"""Every data check and every cause for which the reader sets a row aside."""

from dataclasses import dataclass
from typing import Literal

SEVERITIES = ("error", "warning", "note")


@dataclass(frozen=True)
class Check:
    """`code` is stable. A row that a check sets aside has the check's title as its cause."""

    code: str
    title: str
    severity: Literal["error", "warning", "note"]
    effect: str


CHECKS: dict[str, Check] = {}
_ASIDE, _BLANKED, _LISTED = "Set aside", "Treated as missing", "Listed only"


def _check(
    code: str, title: str, severity: Literal["error", "warning", "note"], effect: str
) -> Check:
    CHECKS[code] = Check(code, title, severity, effect)
    return CHECKS[code]


UNREADABLE_CELL = _check("unreadable-cell", "Cell can't be read", "error", _BLANKED)
OVERLONG_ROW = _check("overlong-row", "More cells than the header", "error", _ASIDE)
NO_FIRM = _check("no-firm", "No firm", "error", _ASIDE)
NO_PERIOD = _check("no-period", "No readable period", "error", _ASIDE)
EXACT_REPEAT = _check("exact-repeat", "Exact repeat", "note", "One copy kept")
CONFLICTING_REPEAT = _check("conflicting-repeat", "Conflicting repeat", "error", "All set aside")
FILES_DISAGREE = _check("files-disagree", "Files disagree on a figure", "error", _BLANKED)
RESTATED = _check("restated", "Restated in a later file", "warning", "Read as first filed")
TOO_SHORT = _check("too-short", "Period too short", "warning", _ASIDE)
OVERLAP = _check("overlap", "Another report covers the year", "warning", _ASIDE)
ANNUALISED = _check("annualised", "Short or long period", "note", "Flows annualised")
NO_EARLIER_QUARTER = _check(
    "no-earlier-quarter", "Year-to-date flows lack the quarter before", "warning", _BLANKED
)
GAP = _check("gap", "Gap in the history", "note", "No comparison across it")
IMPOSSIBLE_SIGN = _check("impossible-sign", "Impossible sign", "error", _BLANKED)
PARTS_EXCEED_TOTAL = _check("parts-exceed-total", "Total is less than its parts", "error", _BLANKED)
NETTED_TOTAL = _check(
    "netted-total", "Total is less than its parts, but balances", "warning", "Total kept"
)
IMBALANCE = _check("imbalance", "Balance sheet doesn't balance", "error", _BLANKED)
SMALL_IMBALANCE = _check("small-imbalance", "Balance sheet is slightly out", "note", _LISTED)
TOKEN_AMOUNT = _check("token-amount", "Token amount, such as 1", "error", _BLANKED)
LOSS_IS_COSTS = _check("loss-is-costs", "Loss worked out without the revenue", "error", _BLANKED)
UNIT_JUMP = _check("unit-jump", "Thousandfold jump in a figure", "error", _BLANKED)
UNIT_CHANGE = _check("unit-change", "Thousandfold jump in a whole report", "error", _ASIDE)
COPIED = _check("copied", "Figures copied from last period", "warning", _LISTED)
GROUP_SHEET = _check(
    "group-sheet", "Several firms report one balance sheet", "warning", "Balance sheet not scored"
)
_check("label-unmatched", "Label that matches no report", "note", _LISTED)
_check("label-conflict", "Contradictory labels", "warning", _LISTED)

# Rows that are set aside with nothing wrong in them.
NO_FIGURES = "No figures"
NOT_A_REPORT = "Heading, total or note"
CONTINUATION = "Continues another row"
PARENT_ONLY = "Parent only, beside a consolidated report"
OTHER_BASIS = "Another format or version, beside the standard report"
BUDGET = "Budget or forecast"
OPENING_BALANCE = "Opening balance"
OTHER_CURRENCY = "In another currency"
INTERIM = "Interim report"
FULL_YEAR = "Not a quarter"
COMBINED = "Combined with a later report"
COMPARATIVE = "Repeated in a later file"
