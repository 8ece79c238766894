"""Every indicator, declared once. In a formula, a prime marks last year's figure."""

from functools import cache

from finanomaly.features.indicators import (
    ACCOUNT_NAMES,
    Amount,
    FileColumn,
    Indicator,
    Ratio,
    Unit,
    WeightedRatios,
)
from finanomaly.statements.panel import Panel


def _ratio(key: str, name: str, formula: str, account: str, phrase: str) -> Ratio:
    numerator, denominator = (side.strip("() ") for side in formula.split("/"))
    unit: Unit = "times" if "{} times" in phrase else "percent"
    return Ratio(key, name, phrase.replace("{} times", "{}"), account, unit, numerator, denominator)


# The attention paper names 11 of its 32 ratios; docs/methods/ratios.md marks which are ours.
# fmt: off
FAMILIES = {
    "Profitability": (
        _ratio("roa", "Return on assets", "profit / total_assets", "profit",
               "Profit is {} of assets"),
        _ratio("roe", "Return on equity", "profit / equity", "profit",
               "Profit is {} of equity"),
        _ratio("net_margin", "Profit margin", "profit / revenue", "profit",
               "Profit is {} of revenue"),
        _ratio("gross_margin", "Gross margin", "(revenue - cost_of_sales) / revenue",
               "cost_of_sales", "Gross profit is {} of revenue"),
        _ratio("operating_return", "Operating return on assets", "ebit / total_assets", "ebit",
               "Operating profit is {} of assets"),
        _ratio("expense_ratio", "Operating expenses to revenue", "operating_expenses / revenue",
               "operating_expenses", "Operating expenses are {} of revenue"),
        _ratio("retained_share", "Retained earnings to assets", "retained_earnings / total_assets",
               "retained_earnings", "Retained earnings are {} of assets"),
    ),
    "Liquidity": (
        _ratio("current_ratio", "Current ratio", "current_assets / current_liabilities",
               "current_liabilities", "Current assets are {} times current liabilities"),
        _ratio("quick_ratio", "Quick ratio", "(current_assets - inventory) / current_liabilities",
               "current_liabilities", "Quick assets are {} times current liabilities"),
        _ratio("cash_share", "Cash to assets", "cash / total_assets", "cash",
               "Cash is {} of assets"),
        _ratio("working_capital", "Working capital to assets",
               "(current_assets - current_liabilities) / total_assets", "current_assets",
               "Working capital is {} of assets"),
    ),
    "Leverage": (
        _ratio("debt_to_assets", "Liabilities to assets", "total_liabilities / total_assets",
               "total_liabilities", "Liabilities are {} of assets"),
        _ratio("debt_to_equity", "Liabilities to equity", "total_liabilities / equity",
               "total_liabilities", "Liabilities are {} times equity"),
        _ratio("long_term_debt_share", "Long-term debt to assets", "long_term_debt / total_assets",
               "long_term_debt", "Long-term debt is {} of assets"),
        _ratio("finance_burden", "Finance expense to revenue", "finance_expense / revenue",
               "finance_expense", "Finance expense is {} of revenue"),
        _ratio("market_cover", "Market value to liabilities", "market_value / total_liabilities",
               "market_value", "Market value is {} times liabilities"),
    ),
    "Efficiency": (
        _ratio("asset_turnover", "Asset turnover", "revenue / total_assets", "revenue",
               "Revenue is {} times assets"),
        _ratio("inventory_turnover", "Inventory turnover", "cost_of_sales / inventory",
               "inventory", "Cost of sales is {} times inventory"),
        _ratio("receivables_to_revenue", "Receivables to revenue", "receivables / revenue",
               "receivables", "Receivables are {} of revenue"),
        _ratio("inventory_to_revenue", "Inventory to revenue", "inventory / revenue", "inventory",
               "Inventory is {} of revenue"),
        _ratio("payables_to_revenue", "Payables to revenue", "payables / revenue", "payables",
               "Payables are {} of revenue"),
        _ratio("fixed_share", "Fixed assets to assets", "fixed_assets / total_assets",
               "fixed_assets", "Fixed assets are {} of assets"),
        _ratio("depreciation_rate", "Depreciation rate",
               "depreciation / (depreciation + fixed_assets)", "depreciation",
               "Depreciation writes off {} of fixed assets"),
        _ratio("value_added_share", "Value added to revenue", "value_added / revenue",
               "value_added", "Value added is {} of revenue"),
    ),
    "Growth": (
        _ratio("revenue_growth", "Revenue growth", "(revenue - revenue') / revenue'", "revenue",
               "Revenue growth is {}"),
        _ratio("earnings_growth", "Earnings growth", "(profit - profit') / profit'", "profit",
               "Profit growth is {}"),
        _ratio("asset_growth", "Asset growth", "(total_assets - total_assets') / total_assets'",
               "total_assets", "Asset growth is {}"),
        _ratio("liability_growth", "Liability growth",
               "(total_liabilities - total_liabilities') / total_liabilities'",
               "total_liabilities", "Growth in liabilities is {}"),
    ),
    "Cash flow": (
        _ratio("cash_return", "Operating cash flow to assets", "operating_cash_flow / total_assets",
               "operating_cash_flow", "Operating cash flow is {} of assets"),
        _ratio("cash_margin", "Operating cash flow to revenue", "operating_cash_flow / revenue",
               "operating_cash_flow", "Operating cash flow is {} of revenue"),
        _ratio("cash_cover", "Operating cash flow to liabilities",
               "operating_cash_flow / total_liabilities", "operating_cash_flow",
               "Operating cash flow is {} of liabilities"),
        _ratio("accruals", "Accruals to assets", "(profit - operating_cash_flow) / total_assets",
               "profit", "Profit not backed by cash is {} of assets"),
    ),
}
_AUTOENCODER_PAPER_ONLY = (
    _ratio("receivables_turnover", "Receivables turnover", "revenue / receivables", "receivables",
           "Revenue is {} times receivables"),
    _ratio("cost_turnover", "Asset turnover, on cost", "cost_of_sales / total_assets",
           "cost_of_sales", "Cost of sales is {} times assets"),
    WeightedRatios(
        "ebitda_z", "Z-score, on EBITDA", "The Z-score is {}", "total_liabilities", "number",
        (
            (1.2, "current_assets - current_liabilities", "total_assets"),
            (1.4, "retained_earnings", "total_assets"),
            (3.3, "ebit + depreciation", "total_assets"),
            (0.6, "market_value", "total_liabilities"),
            (0.99, "revenue", "total_assets"),
        ),
    ),
)
RATIOS = {ratio.key: ratio for family in FAMILIES.values() for ratio in family}
AUTOENCODER_PAPER_RATIOS = (
    "receivables_turnover", "inventory_turnover", "cost_turnover", "working_capital",
    "debt_to_assets", "roe", "net_margin", "ebitda_z",
)
# fmt: on

_DECLARED: dict[str, Indicator] = {
    ratio.key: ratio for ratio in (*RATIOS.values(), *_AUTOENCODER_PAPER_ONLY)
}


@cache
def indicator(key: str) -> Indicator:
    """A declared ratio, `file:COLUMN`, or an item's `amount:`, `share:` or `move:`."""
    kind, _, subject = key.partition(":")
    if not subject:
        return _DECLARED[key]
    if kind == "file":
        return FileColumn(key, subject, f"{subject} is {{}}", "", "number")
    name = ACCOUNT_NAMES[subject]
    verb = "are" if name.endswith("s") and not name.endswith("of sales") else "is"
    if kind == "amount":
        return Amount(key, name, f"{name} {verb} {{}}", subject, "currency")
    if kind == "share":
        phrase = f"{name} {verb} {{}} of assets"
        return _ratio(key, f"{name} to assets", f"{subject} / total_assets", subject, phrase)
    formula = f"({subject} - {subject}') / revenue'"
    phrase = f"{name} moved by {{}} of prior-year revenue"
    return _ratio(key, f"Movement in {name.lower()}", formula, subject, phrase)


def default_indicators(panel: Panel) -> list[str]:
    """The 32 ratios and the file's own indicators, whether or not they can be computed."""
    return [*RATIOS, *(f"file:{column}" for column in panel.indicators)]
