"""Hands out the workbench's page, and Pyodide if the server has a copy.

Both are only files here. What a learner writes stays in their browser.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus

import anyio
from websockets import Response

from hanoi_stream.exports.pyodide import Pyodide
from hanoi_stream.server.capacity import Capacity
from hanoi_stream.server.downloads import Download
from hanoi_stream.server.pages import response

WORKBENCH = "/code.html"


class Workbench:
    """`files` has the copy of Pyodide, by the paths of its URLs."""

    def __init__(self, pyodide: Pyodide, framers: str, capacity: Capacity) -> None:
        self.files: Mapping[str, bytes] = {}
        if not isinstance(pyodide, str):
            # Another copy gets another path, so a browser may keep this one for good.
            digest = hashlib.sha256(b"".join(pyodide.values())).hexdigest()
            folder = f"pyodide/{digest[:16]}/"
            self.files = {f"/{folder}{name}": data for name, data in pyodide.items()}
            pyodide = folder
        self._pyodide_url = pyodide
        self._framers = framers
        self._capacity = capacity
        self._page = b""
        self._packing = anyio.Lock()

    async def page(self) -> Response:
        """Return the page, which is packed when it is first asked for."""
        from hanoi_stream.exports.workbench import workbench_page  # slow to load

        async with self._packing:
            if not self._page:
                pack = partial(workbench_page, self._pyodide_url, has_server=True)
                self._page = (await anyio.to_thread.run_sync(pack)).encode()
        # The rest of its policy is in the page, where an exported one has it too.
        policy = f"frame-ancestors {self._framers}"
        return response(HTTPStatus.OK, self._page, "text/html; charset=utf-8", policy)

    @contextmanager
    def download(self, path: str) -> Iterator[Download]:
        """Take a subscriber's place while a file is sent. Raises Unavailable."""
        data = self.files[path]
        download = Download(len(data), lambda at, size: data[at : at + size])
        del download.head.headers["Cache-Control"]
        download.head.headers["Cache-Control"] = "private, max-age=31536000, immutable"
        with self._capacity.subscriber():
            yield download
