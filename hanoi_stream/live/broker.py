"""Reaching the bucket on a NATS server. Whatever goes wrong is one line, with no credentials in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import anyio
import nats.errors
from nats.aio.client import Client
from nats.js.errors import APIError, BucketNotFoundError, ServiceUnavailableError
from nats.js.kv import KeyValue

from hanoi_stream.errors import BadRequest, Unavailable

BUCKET = "hanoi-stream"
TIMEOUT = 2
_NO_LEADER = 10008


class Busy(Unavailable):
    """The broker is there but does not answer, as while its cluster elects a leader."""


class Broker(NamedTuple):
    url: str
    login: dict[str, str]

    @classmethod
    def at(cls, address: str) -> "Broker":
        """Raises BadRequest, without quoting the address."""
        with suppress(ValueError):
            parts = urlsplit(address.strip())
            # After an unescaped / ? or # in a password, its first half would pass for the host.
            rest = parts.path.strip("/") + parts.query + parts.fragment
            if (
                parts.scheme in ("nats", "tls")
                and parts.hostname
                and parts.port != 0
                and not rest
            ):
                user, password = (
                    unquote(parts.username or ""),
                    unquote(parts.password or ""),
                )
                login = (
                    {"user": user, "password": password}
                    if password
                    else {"token": user}
                    if user
                    else {}
                )
                return cls(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", login)
        raise BadRequest(
            "--nats takes addresses like nats://user:password@host:4222; percent-encode the password"
        )

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except (nats.errors.Error, OSError) as error:
            if (
                isinstance(error, TimeoutError)
                or getattr(error, "err_code", None) == _NO_LEADER
            ):
                raise Busy(f"NATS at {self.url} does not answer") from None
            if isinstance(error, ServiceUnavailableError):
                raise Unavailable(
                    f"NATS at {self.url} has no JetStream; start it with -js"
                ) from None
            why = (
                error.description
                if isinstance(error, APIError)
                else str(error).removeprefix("nats: ")
            )
            if isinstance(error, ConnectionError) and error.errno:
                why = os.strerror(error.errno)
            raise Unavailable(
                f"cannot use NATS at {self.url} ({why}); check --nats"
            ) from None

    async def connect(self) -> Client:
        """The library's own reconnecting is off: it would queue writes, and send them too late."""
        client, troubles = Client(), list[Exception]()

        async def remember(error: Exception) -> None:
            troubles[:] = [error]

        with self.reporting():
            try:
                await client.connect(
                    self.url,
                    name="hanoi-stream",
                    error_cb=remember,
                    allow_reconnect=False,
                    max_reconnect_attempts=1,
                    reconnect_time_wait=0,
                    connect_timeout=TIMEOUT,
                    user=self.login.get("user"),
                    password=self.login.get("password"),
                    token=self.login.get("token"),
                )
            except BaseException as error:
                await disconnect(client)
                raise (
                    troubles[0]
                    if isinstance(error, nats.errors.NoServersError)
                    else error
                ) from None
        return client


async def disconnect(client: Client) -> None:
    with anyio.move_on_after(0.5, shield=True), suppress(nats.errors.Error, OSError):
        await client.close()


async def open_bucket(client: Client, replicas: int) -> KeyValue:
    stream = client.jetstream(timeout=TIMEOUT)
    try:
        return await stream.key_value(BUCKET)
    except BucketNotFoundError:
        return await stream.create_key_value(bucket=BUCKET, replicas=replicas)
