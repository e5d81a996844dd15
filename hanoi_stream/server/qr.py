"""The viewers' link as a QR code, for the presenter to show."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import segno

from hanoi_stream.errors import BadRequest
from hanoi_stream.wire.codec import Fields

MAX_LINK = 1000


def qr_code(link: str, view_token: str | None) -> Fields:
    """The link, and its code as rows of 0 and 1. Raises BadRequest.

    The link gets the view token, and loses any other: a presenter's own address holds
    the control token.
    """
    try:
        url = urlsplit(link)
    except ValueError:
        url = urlsplit("")
    if url.scheme not in ("http", "https"):
        raise BadRequest("link must be a page's address")
    query = [(key, value) for key, value in parse_qsl(url.query) if key != "token"]
    if view_token:
        query.append(("token", view_token))
    link = url._replace(query=urlencode(query, safe="/"), fragment="").geturl()
    if len(link.encode(errors="replace")) > MAX_LINK:
        raise BadRequest(f"link must be at most {MAX_LINK:,} bytes")
    code = segno.make_qr(link.encode(errors="replace"))
    return {"link": link, "rows": ["".join(map(str, row)) for row in code.matrix]}
