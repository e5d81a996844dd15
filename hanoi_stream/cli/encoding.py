"""Output that never fails, whatever the encoding of the terminal or pipe."""

import codecs

from hanoi_stream.host.terminals import set_up_output

_PLAIN_DRAWING = str.maketrans("█▐▌│┃━─▼▶◀⋮→←", "###||=-v><:><")


def write_any_text() -> None:
    codecs.register_error("hanoi-stream", _stand_in)
    set_up_output(errors="hanoi-stream")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """Return a stand-in for characters that the output cannot encode.

    Drawings keep their shape in ASCII. Any other character becomes its escape.
    """
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN_DRAWING)
    return text.encode("ascii", "backslashreplace").decode(), error.end
