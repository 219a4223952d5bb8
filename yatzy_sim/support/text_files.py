"""Text as people and their editors really save it."""

import re
from pathlib import Path

from yatzy_sim.errors import InputError
from yatzy_sim.support.files import reporting

_PIECE = 1 << 16  # bytes
# Latin-1 has the five bytes that Windows-1252 lacks, so a comment may be in any code page.
_ENCODINGS = ["ascii", "utf_8", "cp1252", "latin_1"]
_ENCODINGS += [f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")]


def read_at_most(path: Path, most: int, what: str) -> bytes:
    data = bytearray()
    with reporting(f"read the {what}", path), path.open("rb") as file:
        # One read of `most` bytes would set them all aside, however small the file.
        while len(data) <= most and (piece := file.read(_PIECE)):
            data += piece
    if len(data) > most:
        raise InputError(f"a {what} can have at most {most:,} bytes")
    return bytes(data)


def decoded(data: bytes, encoding: str | None = None) -> str:
    """The text, with Unix line ends. Unless `encoding` is given, it is Unicode or Windows-1252."""
    if encoding is not None:
        try:
            return unix_lines(data.decode(encoding).removeprefix("\ufeff"))
        except (LookupError, ValueError) as error:
            raise InputError(f"cannot read it with encoding={encoding!r}: {error}") from None
    from charset_normalizer import from_bytes

    # Digits and signs count as "mess", so the usual threshold would reject a good sheet.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    # The library ranks by how much a text looks like prose, and so takes some UTF-8 sheets for
    # Windows-1252. We need its ranking only for UTF-16 and UTF-32, which have zero bytes.
    best = min(matches, key=lambda x: b"\0" in data or _ENCODINGS.index(x.encoding), default=None)
    if best is None:
        raise InputError("this is not a text file, or its encoding is unknown. Save it as UTF-8")
    return unix_lines(str(best))


def unix_lines(text: str) -> str:
    return re.sub(r"(?<!\r)\r+\n|\r", "\n", text).rstrip("\x1a")
