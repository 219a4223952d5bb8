"""Text as people and their editors really save it."""

import re
from pathlib import Path

from yatzy_sim.errors import InputError, within
from yatzy_sim.support.files import reporting
from yatzy_sim.support.spelling import without_invisible

# Latin-1 has the five bytes that Windows-1252 lacks, so a comment may be in any code page.
_ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "latin-1"]
_ENCODINGS += ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_END_OF_FILE = "\x1a"  # Ctrl-Z, which old Windows programs append
_NOT_TEXT = "this is not a text file. Save it as plain text, in UTF-8"


def read_at_most(path: Path, most: int, what: str) -> bytes:
    with reporting(f"read the {what}", path), path.open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise InputError(f"a {what} can have at most {most:,} bytes")
    return data


def read_text(path: Path, most: int, what: str) -> str:
    with within(str(path)):
        return decoded(read_at_most(path, most, what))


def decoded(data: bytes, encoding: str | None = None, if_not_text: str = _NOT_TEXT) -> str:
    """The text, as `cleaned` gives it. Without `encoding`, it is Unicode or Windows-1252."""
    if encoding is None:
        import chardet

        content = data.rstrip(_END_OF_FILE.encode())
        found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError(if_not_text)
    try:
        text = data.decode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"cannot read it with encoding={encoding!r}: {error}") from None
    if "\0" in text:
        raise InputError(if_not_text)
    return cleaned(text)


def cleaned(text: str) -> str:
    """With Unix line ends, and without byte order marks and other characters that don't show."""
    return re.sub(r"(?<!\r)\r+\n|\r", "\n", without_invisible(text)).rstrip(_END_OF_FILE)
