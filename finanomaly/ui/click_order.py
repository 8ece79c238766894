"""A click waits until the one before it has been saved.

Streamlit abandons a rerun as soon as the next is asked for, even before its callbacks have run.
Leaving a note by clicking on another page sends two such requests at once, and the second no longer
carries the note.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

# A request for a fragment that has left the page is never answered.
_MOST_SECONDS = 5


@dataclass
class KeepClickOrder:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            tab = _Tab(receive, send)
            receive, send = tab.receive, tab.send
        await self.app(scope, receive, send)


class _Tab:
    """Callbacks run after a rerun has announced itself, and before it draws anything."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._announced, self._saved = False, asyncio.Event()
        self._saved.set()

    async def receive(self) -> Message:
        message = await self._receive()
        request = BackMsg.FromString(message.get("bytes") or b"")
        if request.HasField("rerun_script") and not request.rerun_script.is_auto_rerun:
            # A fragment's rerun abandons nothing, so the slider never waits.
            if not request.rerun_script.fragment_id:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._saved.wait(), _MOST_SECONDS)
            self._announced = False
            self._saved.clear()
        return message

    async def send(self, message: Message) -> None:
        if not self._saved.is_set():
            kind = ForwardMsg.FromString(message.get("bytes") or b"").WhichOneof("type")
            self._announced |= kind == "new_session"
            if self._announced and kind in ("delta", "ref_hash", "script_finished"):
                self._saved.set()
        await self._send(message)
