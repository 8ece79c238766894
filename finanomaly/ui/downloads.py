"""The one way in which a page offers a file.

Streamlit serves downloads from /media/ to anyone, at an address made from the file's type, name
and part of its content. A random ticket in the type makes each address unique, and tells the
server whose download it is.
"""

import mimetypes
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from finanomaly.engagement.store import Engagement
from finanomaly.engagement.stored_file import safe_name
from finanomaly.errors import InputError
from finanomaly.ui import session

_TICKET_SECONDS, _SIGN_IN_COOKIES = 600, "_streamlit_user"


@dataclass(frozen=True)
class _Ticket:
    engagement: Engagement
    sign_in: dict[str, str]
    expires: float


_tickets: dict[str, _Ticket] = {}


def download_button(
    label: str,
    make: Callable[[], bytes],
    file_name: str,
    *,
    key: str | None = None,
    primary: bool = False,
) -> None:
    """`make` runs on a click, outside the page's script, so it can't call Streamlit."""
    engagement, sign_in = session.engagement(), _sign_in(st.context.cookies)
    number = secrets.token_hex(16)

    def make_with_ticket() -> bytes:
        content = make()
        _drop_expired_tickets()
        _tickets[number] = _Ticket(engagement, sign_in, time.monotonic() + _TICKET_SECONDS)
        return content

    media_type = mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    st.download_button(
        label,
        make_with_ticket,
        safe_name(file_name),
        f"{media_type}; ticket={number}",
        key=key or f"download {label}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )


def may_download(content_type: str, cookies: Mapping[str, str]) -> bool:
    """Only the sign-in that asked for the file may fetch it, and only while it is a member."""
    _drop_expired_tickets()
    ticket = _tickets.get(content_type.partition("ticket=")[2].partition(";")[0])
    if ticket is None:
        return False
    try:
        ticket.engagement.check_access()
    except InputError:
        return False
    return secrets.compare_digest(ascii(ticket.sign_in), ascii(_sign_in(cookies)))


def _sign_in(cookies: Mapping[str, str]) -> dict[str, str]:
    return {name: cookies[name] for name in sorted(cookies) if name.startswith(_SIGN_IN_COOKIES)}


def _drop_expired_tickets() -> None:
    for number, ticket in _tickets.copy().items():
        if ticket.expires < time.monotonic():
            _tickets.pop(number, None)
