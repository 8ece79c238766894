"""The words by which a ledger's money, date and entry number columns are known."""

import re
from collections.abc import Iterable

from finanomaly.statements.reading.values.text import fold, squash

DEBIT_WORDS = ("d", "dr", "debit", "debits", "debito", "debe", "s", "soll", "md", "madat", "借")
CREDIT_WORDS = ("c", "cr", "credit", "credits", "credito", "haber", "h", "haben", "dal", "贷")
_AMOUNT = (
    "amounts?|amt|value|net|signed|betrag|montant|importe|valor|suma|castka|dmbtr|wrbtr|金额|发生额"
)
# A heading may go on to name a currency, as in "Debit (EUR)" or "Amount in local currency".
_CURRENCY = r"(in)?([a-z]{3}|lc|(local|base|functional|reporting)currency)?"


def _side(words: Iterable[str]) -> str:
    either = "|".join(word for word in words if len(word) > 1 or not word.isascii())
    return f"({_AMOUNT})?({either})方?({_AMOUNT})?"


_HEADINGS = {
    "debit": _side(DEBIT_WORDS),
    "credit": _side(CREDIT_WORDS),
    "amount": f"(net|signed|line|entry|transaction|posted|local|base|functional)?({_AMOUNT})",
}
_DATE = re.compile("date|datum|fecha|data|posted|created|entered|budat|bldat|cpudt|日期")
_ENTRY_NUMBER = re.compile(
    "(je|journal(entry)?|entry|doc(ument)?|voucher|trans(action)?|batch|line|beleg)"
    "(n[or]|num(ber|mer)?|id|ref(erence)?)|voucher|belnr|凭证号"
)


def money_headings(headings: Iterable[str]) -> dict[str, list[str]]:
    """The headings that could be the `amount`, the `debit` and the `credit`."""
    found: dict[str, list[str]] = {}
    for heading in headings:
        word = squash(heading)
        roles = (r for r, shape in _HEADINGS.items() if re.fullmatch(f"({shape}){_CURRENCY}", word))
        if role := next(roles, None):
            found.setdefault(role, []).append(heading)
    return found


def is_entry_number_heading(heading: str) -> bool:
    return _ENTRY_NUMBER.fullmatch(squash(heading)) is not None


def is_date_heading(heading: str) -> bool:
    return _DATE.search(fold(heading)) is not None
