"""One made-up ledger, laid out as accounting packages print it.

Each layout gives the rows of a file. All keep the entries in the order of `ENTRIES`.
"""

import csv

import pandas as pd

from tests.ledger.made_up import ledger

ENTRIES = ledger(126).head(120).sort_values("Account", kind="stable").reset_index(drop=True)
# Each pair of lines is one journal, and the first is dated on a Saturday.
ENTRIES["Date"] = ENTRIES["Date"].mask(ENTRIES.index % 2 == 1).ffill()
ENTRIES.loc[:1, "Date"] = "2024-01-06"
ENTRIES = ENTRIES.assign(Date=pd.to_datetime(ENTRIES["Date"]), Balance=ENTRIES["Amount"].cumsum())
LINES = list(ENTRIES.itertuples())
ACCOUNTS = [
    (f"{number} {name}", list(lines.itertuples()), lines["Amount"].sum())
    for (number, name), lines in ENTRIES.groupby(["Account", "Account name"])
]


def point(amount):
    return f"{amount:,.2f}"


def comma(amount):
    return point(amount).translate(str.maketrans(",.", ".,"))


def sides(amount, written=point, nil=""):
    return [written(amount), nil] if amount > 0 else [nil, written(-amount)]


def quickbooks_ledger():
    yield from (["Example Ltd"], ["General Ledger"], ["January - March, 2024"], [])
    yield ["", "Date", "Transaction Type", "Num", "Name", "Memo/Description", "Amount", "Balance"]
    for account, lines, total in ACCOUNTS:
        yield [account]
        yield ["", "Beginning Balance", "", "", "", "", "", "500.00"]
        for e in lines:
            day = f"{e.Date:%m/%d/%Y}"
            yield ["", day, e.Source, e.Entry, e.Preparer, "", point(e.Amount), point(e.Balance)]
        yield [f"Total for {account}", "", "", "", "", "", f"${point(total)}", ""]
    yield from ([], ["Tuesday, Apr 02, 2024 09:15:02 AM GMT-7 - Accrual Basis"])


def quickbooks_journal():
    yield from (["Example Ltd"], ["Journal"], [])
    yield ["", "Date", "Transaction Type", "Num", "Name", "Memo", "Account", "Debit", "Credit"]
    for first, second in zip(LINES[::2], LINES[1::2], strict=True):
        heading = [f"{first.Date:%m/%d/%Y}", "Journal Entry", first.Entry]
        for e, start in ((first, heading), (second, [""] * 3)):
            yield ["", *start, e.Preparer, e.Source, e.Account, *sides(e.Amount)]
        yield from ([*[""] * 7, "$100.00", "$100.00"], [])
    yield ["TOTAL", *[""] * 6, "$9,000.00", "$9,000.00"]


def xero():
    yield from (["Account Transactions"], ["Example Ltd"], ["For the period 1 January 2024"], [])
    yield ["Date", "Source", "Contact", "Debit (GBP)", "Credit (GBP)", "Running Balance (GBP)"]
    for account, lines, total in ACCOUNTS:
        yield from ([], [account], ["Opening Balance", "", "", "500.00", "0.00", "500.00"])
        for e in lines:
            day = f"{e.Date:%d %b %Y}"
            yield [day, e.Source, e.Preparer, *sides(e.Amount, nil="0.00"), point(e.Balance)]
        yield [f"Total {account}", "", "", *sides(total, nil="0.00"), point(total)]
        yield ["Closing Balance", "", "", *sides(total, nil="0.00"), point(total)]


def sage():
    yield ["Date:", "02/04/2024", "Example Ltd", "", "Page:", "1"]
    header = ["No", "Type", "Date", "N/C", "User", "Value", "Debit", "Credit"]
    for e in LINES:
        if e.Index % 50 == 0:
            yield header
        known = [e.Entry, e.Source, f"{e.Date:%d/%m/%y}", e.Account, e.Preparer]
        yield [*known, point(abs(e.Amount)), *sides(e.Amount, nil="-")]
    yield ["", "", "", "", "Totals:", "", "9,000.00", "8,000.00"]
    yield ["", "", "", "", "History Balance:", "", "1,000.00", ""]


def sap():
    def signed(amount):
        return comma(abs(amount)) + ("-" if amount < 0 else " ")

    header = ["", "St", "G/L Acct", "DocumentNo", "Type", "Pstng Date", "User Name"]
    yield from (["G/L Account Line Item Display"], ["-" * 80])
    yield from ([*header, "Amount in local cur.", "LCurr", ""], ["", "-" * 78, ""])
    for account, lines, total in ACCOUNTS:
        for e in lines:
            known = [e.Account, e.Entry, e.Source, f"{e.Date:%d.%m.%Y}", e.Preparer]
            yield ["", "", *known, signed(e.Amount), "EUR", ""]
        yield ["", "*", account[:4], "", "", "", "", signed(total), "EUR", ""]
    yield ["", "**", "", "", "", "", "", signed(-9000), "EUR", ""]


def datev():
    yield ["EXTF", 700, 21, "Buchungsstapel", 12, 20240402091502000, "", "RE", 1001, 20240101]
    money = ["Umsatz (ohne Soll/Haben-Kz)", "Soll/Haben-Kennzeichen", "WKZ Umsatz", "Kurs"]
    yield [*money, "Basis-Umsatz", "Konto", "Belegdatum", "Belegfeld 1", "Buchungstext", "KOST1"]
    for e in LINES:
        money = [comma(abs(e.Amount)), "S" if e.Amount > 0 else "H", "EUR", "", ""]
        yield [*money, e.Account, f"{e.Date:%d%m}", e.Entry, e.Source, e.Preparer]


def french_fec():
    yield [
        "JournalCode",
        "EcritureNum",
        "EcritureDate",
        "CompteNum",
        "CompAuxNum",
        "Debit",
        "Credit",
    ]
    for e in LINES:
        known = [e.Source, e.Entry, f"{e.Date:%Y%m%d}", e.Account, e.Preparer]
        yield [*known, *sides(e.Amount, lambda x: f"{x:013.2f}".replace(".", ","), "0,00")]


def tally():
    yield ["Date", "Particulars", "Vch Type", "Vch No.", "User", "Amount"]
    for e in LINES:
        amount = f"{point(abs(e.Amount))} {'Dr' if e.Amount > 0 else 'Cr'}"
        yield [f"{e.Date:%d-%b-%y}", e.Account, e.Source, e.Entry, e.Preparer, amount]


def oracle():
    money = ["ENTERED_DR", "ENTERED_CR", "ACCOUNTED_DR", "ACCOUNTED_CR"]
    yield ["JE_HEADER_ID", "JE_SOURCE", "ACCOUNT", "CREATED_BY", "EFFECTIVE_DATE", *money]
    for e in LINES:
        known = [e.Entry, e.Source, e.Account, e.Preparer, f"{e.Date:%d-%b-%Y %I.%M.%S %p}".upper()]
        yield [*known, *sides(e.Amount * 1.1), *sides(e.Amount)]


def pohoda():
    """MD and DAL, the debit and the credit, hold the two accounts."""
    yield ["Datum", "Zdroj", "Číslo", "MD", "DAL", "Částka", "Jméno"]
    for e in LINES:
        day, amount = f"{e.Date.day}. {e.Date.month}. 2024", comma(e.Amount).replace(".", " ")
        yield [day, e.Source, e.Entry, e.Account, 221000 + e.Index % 2, f"{amount} Kč", e.Preparer]


def kingdee():
    yield ["日期", "凭证字号", "科目", "摘要", "制单人", "借方", "贷方", "方向", "余额"]
    for account, lines, total in ACCOUNTS:
        for e in lines:
            known = [f"{e.Date:%Y年%m月%d日}", f"记-{e.Entry}", account, e.Source, e.Preparer]
            yield [*known, *sides(e.Amount), "借" if e.Balance > 0 else "贷", point(abs(e.Balance))]
        for words in ("本期合计", "本年累计"):
            yield ["2024年03月31日", "", account, words, "", *sides(total), "借", point(total)]


# Each layout's separator.
LAYOUTS = {
    **dict.fromkeys(
        [quickbooks_ledger, quickbooks_journal, xero, sage, tally, oracle, kingdee], ","
    ),
    sap: "|",
    datev: ";",
    french_fec: "\t",
    pohoda: ";",
}


def exported(layout, folder):
    with (path := folder / f"{layout.__name__}.csv").open(
        "w", encoding="utf-8", newline=""
    ) as file:
        csv.writer(file, delimiter=LAYOUTS[layout]).writerows(layout())
    return path
