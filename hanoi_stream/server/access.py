"""Who may watch, and who may control."""

import hmac

import anyio

from hanoi_stream.errors import Unauthorized

_WRONG_TOKEN_SECONDS = 0.5


class Access:
    """Each check raises Unauthorized, after a pause if a wrong token was tried."""

    def __init__(self, token: str, view_token: str | None) -> None:
        self._token = token
        self.view_token = view_token

    async def check_control(self, token: object) -> None:
        if not _matches(token, self._token):
            await _discourage(token)
            raise Unauthorized(
                "control needs the server's token, which the presenter's link holds"
            )

    async def check_view(self, token: object) -> None:
        if not self.view_token:
            return
        if not (_matches(token, self.view_token) or _matches(token, self._token)):
            await _discourage(token)
            if token:
                raise Unauthorized("the view token is wrong; check the address")
            raise Unauthorized(
                "this server needs its view token; add token=... to the address"
            )


async def _discourage(guess: object) -> None:
    if guess:
        await anyio.sleep(_WRONG_TOKEN_SECONDS)


def _matches(token: object, secret: str) -> bool:
    if not isinstance(token, str):
        return False
    return hmac.compare_digest(
        token.encode(errors="surrogatepass"), secret.encode(errors="surrogatepass")
    )
