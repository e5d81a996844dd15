"""Reaching a NATS server. Each failure is one line, with no credentials in it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import anyio
import nats.errors
from nats.aio.client import Client
from nats.js.errors import APIError, ServiceUnavailableError

from hanoi_stream.errors import BadRequest, Unavailable
from hanoi_stream.host.sockets import describe_socket_error

TIMEOUT = 2

# JetStream's error codes
_NO_LEADER = 10008
_NOT_ENABLED = (None, 10039, 10076)  # with None, nobody answered
_NO_ROOM = (10002, 10023, 10047)  # in the account, in the server, for a new stream
_STORE_FAILED = 10077


class Busy(Unavailable):
    """The broker is there but does not answer, as while its cluster elects a leader."""


class Full(Unavailable):
    """The broker has no room for a write. It can still be read, and purged."""


class Broker(NamedTuple):
    url: str
    login: dict[str, str]

    @classmethod
    def at(cls, address: str) -> "Broker":
        """Return the broker at an address. Raises BadRequest, without quoting it."""
        with suppress(ValueError):
            parts = urlsplit(address.strip())
            if _is_broker_url(parts):
                host_and_port = parts.netloc.rpartition("@")[2]
                return cls(f"{parts.scheme}://{host_and_port}", _login(parts))
        raise BadRequest(
            "--nats takes addresses like nats://user:password@host:4222; "
            "percent-encode the password"
        )

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn the library's errors into Unavailable."""
        try:
            yield
        except (nats.errors.Error, OSError) as error:
            raise self._describe(error) from None

    async def connect(self) -> Client:
        client = Client()
        troubles: list[Exception] = []

        async def remember(error: Exception) -> None:
            troubles[:] = [error]

        with self.reporting():
            try:
                await client.connect(
                    self.url,
                    name="hanoi-stream",
                    error_cb=remember,
                    # The library would queue writes meanwhile, and send them too late.
                    allow_reconnect=False,
                    max_reconnect_attempts=1,
                    reconnect_time_wait=0,
                    connect_timeout=TIMEOUT,
                    user=self.login.get("user"),
                    password=self.login.get("password"),
                    token=self.login.get("token"),
                )
            except nats.errors.NoServersError:
                await disconnect(client)
                raise troubles[0] from None
            except BaseException:
                await disconnect(client)
                raise
        return client

    def _describe(self, error: Exception) -> Unavailable:
        code = getattr(error, "err_code", None)
        if isinstance(error, TimeoutError) or code == _NO_LEADER:
            return Busy(f"NATS at {self.url} does not answer")
        if says_full(error):
            return Full(f"NATS at {self.url} is full; delete games, or give it room")
        if isinstance(error, ServiceUnavailableError) and code in _NOT_ENABLED:
            return Unavailable(
                f"NATS at {self.url} has no JetStream; "
                "start it with -js, and with room on its disk"
            )
        why = str(error).removeprefix("nats: ")
        if isinstance(error, APIError):
            why = getattr(error, "description", None) or why
        elif isinstance(error, OSError):
            why = describe_socket_error(error) or why
        return Unavailable(f"cannot use NATS at {self.url} ({why}); check --nats")


def is_old(client: Client) -> bool:
    """Return whether the client's broker is older than 2.10."""
    version = client.connected_server_version
    return (version.major, version.minor) < (2, 10)


def says_full(error: Exception) -> bool:
    """Return whether one of the library's errors means that JetStream has no room."""
    code = getattr(error, "err_code", None)
    if code == _STORE_FAILED:
        causes = "maximum bytes", "maximum messages", "no space left"
        return any(cause in str(error) for cause in causes)
    return code in _NO_ROOM


async def disconnect(client: Client) -> None:
    with anyio.move_on_after(0.5, shield=True), suppress(nats.errors.Error, OSError):
        await client.close()


def _is_broker_url(parts: SplitResult) -> bool:
    # After an unescaped / ? or # in a password, its first half would pass for the host.
    if parts.path.strip("/") or parts.query or parts.fragment:
        return False
    return parts.scheme in ("nats", "tls") and bool(parts.hostname) and parts.port != 0


def _login(parts: SplitResult) -> dict[str, str]:
    user = unquote(parts.username or "")
    if parts.password:
        return {"user": user, "password": unquote(parts.password)}
    if user:
        return {"token": user}
    return {}
