"""Text as people and their editors really save it."""

import codecs
import re
from pathlib import Path

from yatzy_sim.errors import InputError
from yatzy_sim.support.files import reporting

_PIECE = 1 << 16  # bytes
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_at_most(path: Path, most: int, what: str) -> bytes:
    data = bytearray()
    with reporting(f"read the {what}", path), path.open("rb") as file:
        # One read of `most` bytes would set them all aside, however small the file.
        while len(data) <= most and (piece := file.read(_PIECE)):
            data += piece
    if len(data) > most:
        raise InputError(f"a {what} can have at most {most:,} bytes")
    return bytes(data)


def encoding_of(data: bytes) -> str:
    """UTF-8, unless the first bytes say otherwise."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    return encoding or "utf-8-sig"


def decoded(data: bytes) -> str:
    """With Unix line ends. What is not Unicode is taken for Windows' "ANSI"."""
    try:
        return unix_lines(data.decode(encoding_of(data)))
    except UnicodeDecodeError:
        return unix_lines(data.decode("cp1252", errors="replace"))


def unix_lines(text: str) -> str:
    return re.sub(r"(?<!\r)\r+\n|\r", "\n", text).rstrip("\x1a")
