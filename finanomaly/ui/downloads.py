"""The one way in which a page offers a file."""

import mimetypes
import secrets
from collections.abc import Callable

import streamlit as st

from finanomaly.engagement.stored_file import safe_name


def download_button(
    label: str,
    make: Callable[[], bytes],
    file_name: str,
    *,
    key: str | None = None,
    primary: bool = False,
) -> None:
    """`make` runs on a click, outside the page's script, so it can't call Streamlit."""
    media_type = mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    st.download_button(
        label,
        make,
        safe_name(file_name),
        f"{media_type}; ticket={secrets.token_hex(16)}",
        key=key or f"download {label}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )
