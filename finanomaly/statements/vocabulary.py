"""The fields of a panel, with the names that auditors know them by."""

GROUPINGS = {"sector": "Sector", "region": "Region", "legal_form": "Legal form"}
DESCRIPTORS = {"name": "Name", **GROUPINGS}

# Amounts at the period's end.
BALANCES = {
    "cash": "Cash",
    "receivables": "Receivables",
    "inventory": "Inventory",
    "current_assets": "Current assets",
    "fixed_assets": "Fixed assets",
    "total_assets": "Total assets",
    "payables": "Payables",
    "current_liabilities": "Current liabilities",
    "noncurrent_liabilities": "Non-current liabilities",
    "long_term_debt": "Long-term debt",
    "total_liabilities": "Total liabilities",
    "equity": "Equity",
    "retained_earnings": "Retained earnings",
    "market_value": "Market value",
}
# Amounts over the period.
FLOWS = {
    "revenue": "Revenue",
    "cost_of_sales": "Cost of sales",
    "operating_expenses": "Operating expenses",
    "selling_admin_expenses": "Selling and administrative expenses",
    "depreciation": "Depreciation",
    "value_added": "Value added",
    "ebit": "Operating profit (EBIT)",
    "finance_expense": "Finance expense",
    "pretax_income": "Profit before tax",
    "net_income": "Net income",
    "operating_cash_flow": "Operating cash flow",
    "securities_issued": "Shares and debt issued",
}
ITEMS = BALANCES | FLOWS

FIELDS = {
    "firm": "Firm",
    "period": "Period",
    **DESCRIPTORS,
    **ITEMS,
    "label": "Misstated",
    "label_date": "Misstatement known on",
}


def group_key(name: str) -> str:
    """What all spellings of one sector, region or legal form have in common."""
    return "".join(name.casefold().split())
