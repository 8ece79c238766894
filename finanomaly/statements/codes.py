"""Sector, region and legal-form codes: their names, their roll-ups, and which mean a bank."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from importlib.resources import files

import numpy as np
import pandas as pd

from finanomaly.arrays import Mask

# Shares of a column's different values that a system must know.
KNOWN_TO_OFFER, KNOWN_TO_ASSUME = 0.8, 0.95

# A code may be followed by its description, as in "C25.11 - Metal structures".
_NACE = re.compile(r"(?P<section>[A-U])? ?(?P<digits>\d{1,6})(?P<dotted>(\.\d+)*)(\s.*)?")
_SIC = re.compile(r"(?P<digits>\d{1,4})(\s.*)?")


@dataclass(frozen=True)
class CodeSystem:
    """A classification with two `levels`, the finer first."""

    key: str
    title: str
    grouping: str
    levels: tuple[str, ...]
    telling_count: int
    names: dict[str, tuple[str, str]] = field(compare=False, repr=False)
    only_beside: str = ""

    def look_up(self, value: object) -> tuple[str, str] | None:
        """The value's name at each level, if it is one of this system's codes."""
        code = _tidy(value)
        if self.key == "nace" and (match := _NACE.fullmatch(code)):
            digits = match["digits"]
            # A three-digit number is read as a group, such as 46.9, never as a class like 01.11.
            names = self.names.get(digits.zfill(2)[:2])
            section = self.names.get(match["section"])
            return None if names and section and section[1] != names[1] else names
        if self.key == "sic" and (match := _SIC.fullmatch(code)):
            # The SEC drops the leading zero of farming codes: 100 is 0100.
            digits = match["digits"]
            return self.names.get(digits.zfill(4 if len(digits) > 2 else 2)[:2])
        return self.names.get(code.lstrip("0"))

    def share_known(self, codes: list[str]) -> float:
        return sum(self.look_up(code) is not None for code in codes) / max(len(codes), 1)


def _load_systems() -> dict[str, CodeSystem]:
    systems = {}
    declared = tomllib.loads(files(__package__).joinpath("codes.toml").read_text("utf-8"))
    for key, system in declared.items():
        groups, levels = system.pop("groups"), tuple(system.pop("levels"))
        names = {code: (name, group) for group in groups for code, name in groups[group].items()}
        systems[key] = CodeSystem(key=key, levels=levels, names=names, **system)
    return systems


CODE_SYSTEMS = _load_systems()


def fitting_systems(grouping: str, values: pd.Series) -> list[CodeSystem]:
    """The systems worth offering for a column, the best fit first."""
    codes = _distinct_codes(values)
    systems = [system for system in CODE_SYSTEMS.values() if system.grouping == grouping]
    fitting = [system for system in systems if system.share_known(codes) >= KNOWN_TO_OFFER]
    return sorted(fitting, key=lambda system: -system.share_known(codes))


def suggest_system(
    grouping: str, values: pd.Series, sectors: pd.Series | None = None
) -> CodeSystem | None:
    """The system that a column plainly uses, or None where only the user can tell.

    Any register may number its legal forms from 1, so those rest on the same rows' `sectors`.
    """
    codes = _distinct_codes(values)
    fitting = fitting_systems(grouping, values)
    likely = [system for system in fitting if system.share_known(codes) >= KNOWN_TO_ASSUME]
    if len(likely) != 1:
        return None
    system = likely[0]
    if system.only_beside:
        beside = None if sectors is None else suggest_system("sector", sectors)
        return system if beside and beside.key == system.only_beside else None
    is_own_numbering = {"1", "2", "3", "4"} <= {code.lstrip("0") for code in codes}
    is_dotted = all("." in code for code in codes)
    is_telling = len(codes) >= system.telling_count or is_dotted
    return system if is_telling and not is_own_numbering else None


def name_codes(values: pd.Series, system: CodeSystem, level: str) -> pd.Series:
    """Each code's name at one of the system's levels. Other values stay as they are."""
    depth = system.levels.index(level)
    positions, distinct = values.factorize()
    names = [found[depth] if (found := system.look_up(code)) else str(code) for code in distinct]
    named = pd.array(names, dtype="str").take(positions, allow_fill=True)
    return pd.Series(named, index=values.index, name=values.name)


_FINANCIAL_CODE = re.compile(
    r"""K | (
        K?\ ?6[4-6](\d?|\d{3,4}|(\.\d+)+)                      # NACE, at any depth but 4 digits
      | K?\ ?(6[46]\d\d|65(11|12|20|30))                       # NACE classes
      | (?!6010|61[1239]0|620[1239]|6312|6391)6[0-3]\d\d|6712  # SIC, less NACE's IT and media
      | J6[6-9]                                                # China's CSRC
    )(\s.*)?""",
    re.VERBOSE,
)
_FINANCIAL_WORDS = re.compile(
    r"""(?<!NON-)(?<!NON\ )(?<!NO\ )(?<!NAO\ )(?<!FOOD\ )(?<!BLOOD\ )\b(
        BANK(S|ING|EN|A|Y|OV\w+|WESEN)? | BANQUES? | BANCAIRES? | BANC(A|OS?|ARI[AO]S?)
      | FINANC(E|IALS?|IERE?S?|IER[AO]S?|EIR[AO]S?|N\w+) | FINANZ\w* | KREDITINSTITUT\w*
      | (RE)?INSUR(ANCE|ERS?) | (RE)?ASSURANCES? | (RUCK)?VERSICHER\w+
      | (RE|RES)?SEGUROS | A?SEGURADORAS? | POISTOV\w+ | POJISTOV\w+ | PENEZNICTVI
    )\b | 银行 | 保险 | (?<!非)金融 | 证券 | 资本市场""",
    re.VERBOSE,
)


def is_financial(sectors: pd.Series) -> Mask:
    """Which rows are banks, insurers and the like, whose statements follow other rules.

    Each value is judged alone. The four numbers that are financial in just one of SIC and NACE
    (6020, 6311, 6399, 6512) count as financial: a score is better withheld than misleading.
    """
    positions, distinct = sectors.factorize()
    verdicts = [_names_finance(_tidy(sector)) for sector in distinct]
    # A missing sector has position -1, which picks the last verdict.
    financial: Mask = np.array([*verdicts, False])[positions]
    return financial


def _names_finance(sector: str) -> bool:
    letters = unicodedata.normalize("NFKD", sector)
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bool(_FINANCIAL_CODE.fullmatch(sector) or _FINANCIAL_WORDS.search(unaccented))


def _tidy(value: object) -> str:
    """A code as text. Spreadsheets turn 7 into 7.0."""
    return str(value).strip().upper().removesuffix(".0")


def _distinct_codes(values: pd.Series) -> list[str]:
    return sorted({_tidy(value) for value in values.dropna().unique()} - {""})
