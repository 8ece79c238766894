"""The assertion at risk when an account looks too high or too low, and a procedure to try next."""

from typing import NamedTuple


class Risk(NamedTuple):
    assertion: str
    procedure: str


def _both(assertion: str, procedure: str) -> tuple[Risk, Risk]:
    return Risk(assertion, procedure), Risk(assertion, procedure)


_LIABILITIES = (
    Risk("Obligations, classification", "Confirm the largest balances and read their terms."),
    Risk("Completeness", "Search payments after the period end for unrecorded liabilities."),
)
_COSTS = (
    Risk("Occurrence, cut-off", "Vouch the largest and the period-end charges to invoices."),
    Risk("Completeness", "Test accruals, and look for costs that were deferred or capitalised."),
)
_PROFIT = (
    Risk("Occurrence, accuracy", "Test period-end journals and one-off gains against cash."),
    Risk("Accuracy, going concern", "Test write-downs and provisions; review the cash forecast."),
)
_ASSETS = (
    Risk("Existence, valuation", "Break the balance down and vouch its largest parts."),
    Risk("Completeness, rights", "Trace disposals and transfers to related parties."),
)
_EQUITY = _both("Accuracy, presentation", "Reconcile opening to closing equity.")

# For each account: the risk when it is too high, and when it is too low.
_RISKS = {
    "cash": _both("Existence, completeness", "Confirm balances with the banks and reconcile them."),
    "receivables": (
        Risk("Existence, valuation", "Confirm balances, and test receipts after the period end."),
        Risk("Completeness, rights", "Look for factoring, write-offs and unbilled sales."),
    ),
    "inventory": (
        Risk("Existence, valuation", "Attend a count, and test cost against selling prices."),
        Risk("Completeness, cut-off", "Trace goods received near the period end to the records."),
    ),
    "fixed_assets": (
        Risk("Existence, classification", "Vouch additions, looking for capitalised expenses."),
        Risk("Valuation, completeness", "Test impairments and disposals, and look for leases."),
    ),
    "revenue": (
        Risk("Occurrence, cut-off", "Vouch period-end sales to contracts, deliveries and cash."),
        Risk("Completeness", "Trace deliveries and bank receipts to recorded sales."),
    ),
    "depreciation": _both("Accuracy, valuation", "Recompute it, and challenge the useful lives."),
    "finance_expense": _both("Accuracy, completeness", "Recompute interest from the loan terms."),
    "operating_cash_flow": _both("Classification", "Reconcile profit to cash and to the bank."),
    "market_value": _both("Valuation, going concern", "Test for impairment; read the covenants."),
    "securities_issued": _both("Occurrence", "Agree the proceeds to resolutions and the bank."),
    **dict.fromkeys(["current_assets", "total_assets"], _ASSETS),
    **dict.fromkeys(["payables", "current_liabilities", "noncurrent_liabilities"], _LIABILITIES),
    **dict.fromkeys(["long_term_debt", "total_liabilities"], _LIABILITIES),
    **dict.fromkeys(["equity", "retained_earnings"], _EQUITY),
    **dict.fromkeys(["costs", "cost_of_sales", "operating_expenses"], _COSTS),
    "selling_admin_expenses": _COSTS,
    **dict.fromkeys(["profit", "net_income", "pretax_income", "ebit", "value_added"], _PROFIT),
}
_UNKNOWN_ACCOUNT = _both("Accuracy", "Recompute the indicator from the statements, and ask why.")


def risk(account: str, too_high: bool) -> Risk:
    return _RISKS.get(account, _UNKNOWN_ACCOUNT)[0 if too_high else 1]
