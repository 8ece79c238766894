"""Dataclasses to JSON and arrays, and back. Types come from the code, never from the file."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def to_plain(value: Any, arrays: list[Array]) -> Any:
    """JSON-ready data. Each array is appended to `arrays` and stands as its number there."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return len(arrays) - 1
    if is_dataclass(value):
        value = {entry.name: getattr(value, entry.name) for entry in fields(value)}
    if isinstance(value, dict):
        return {key: to_plain(entry, arrays) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(entry, arrays) for entry in value]
    return value.item() if isinstance(value, np.generic) else value


def from_plain(kind: Any, plain: Any, array: Callable[[int], Array]) -> Any:
    """Rebuild a value of this type, raising TypeError or a LookupError if the data doesn't fit."""
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin is UnionType:
        (present,) = (part for part in parts if part is not NoneType)
        return None if plain is None else from_plain(present, plain, array)
    if origin is np.ndarray:
        return array(_expect(int, plain))
    if isinstance(origin, type) and is_dataclass(origin):
        hints = get_type_hints(origin)
        names = [entry.name for entry in fields(origin)]
        return origin(**{name: from_plain(hints[name], plain[name], array) for name in names})
    if origin is dict:
        return {k: from_plain(parts[1], entry, array) for k, entry in _expect(dict, plain).items()}
    if origin in (list, tuple):
        entries = _expect(list, plain)
        kinds = parts if origin is tuple and ... not in parts else [parts[0]] * len(entries)
        return origin(from_plain(*pair, array) for pair in zip(kinds, entries, strict=True))
    if origin is Literal:
        return parts[parts.index(plain)]
    return float(_expect(int | float, plain)) if origin is float else _expect(origin, plain)


def _expect(kind: Any, plain: Any) -> Any:
    if not isinstance(plain, kind):
        raise TypeError(f"expected {kind}, found {type(plain).__name__}")
    return plain
