"""Write files so that neither a crash nor a wrong path costs the user an earlier one."""

import contextlib
import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from yatzy_sim.errors import FileError, InputTypeError, MissingFileError
from yatzy_sim.support.arguments import brief

PathLike = str | os.PathLike[str]
# Says what a file holds that a new one must not replace. It gives None for an earlier save.
Objection = Callable[[Path], str | None]

_ABANDONED_SECONDS = 3600
_RETRY_PAUSES = (0.01, 0.03, 0.06, 0.1, 0.3, 0.5)  # seconds


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected the path of a file, not {brief(path)}")
    return Path(os.path.expanduser(path))


@contextlib.contextmanager
def reporting(action: str, path: Path) -> Iterator[None]:
    """Turn the system's errors into ours, naming the file."""
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"cannot {action} {path}: {error.strerror or error}") from error


@contextlib.contextmanager
def draft_of(path: Path) -> Iterator[tuple[Path, Path]]:
    """The real file behind `path`, and a temporary name beside it."""
    with reporting("write", path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError(errno.EISDIR, "it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        prefix = f".{target.name.lstrip('.')[:50]}."  # a draft's own draft begins the same
        for stale in target.parent.glob(f"{glob.escape(prefix)}*.draft"):  # left by a kill
            with contextlib.suppress(OSError):
                if time.time() - stale.stat().st_mtime > _ABANDONED_SECONDS:
                    stale.unlink()
        draft = target.with_name(f"{prefix}{secrets.token_hex(4)}.draft")
        try:
            yield target, draft
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def check_writable(path: Path) -> None:
    with draft_of(path) as (_, draft):
        draft.write_bytes(b"\0")


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is completely written."""
    with draft_of(path) as (target, draft):
        with draft.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        put_in_place(draft, target)


def check_saving(path: Path, objection: Objection) -> None:
    """Refuse a path that the user chose, unless it is new, empty or an earlier save of the kind."""
    check_writable(path)
    with reporting("read", path):
        held = objection(path) if path.exists() and path.stat().st_size else None
    if held:
        raise FileError(
            f"cannot save to {path}: it holds {held}. "
            "The file is left as it is; use another path or delete it"
        )


def saving(path: PathLike, objection: Objection) -> contextlib.AbstractContextManager[BinaryIO]:
    """`replacing`, once `check_saving` allows it. Every `save` and output option writes so."""
    check_saving(where := as_path(path), objection)
    return replacing(where)


def put_in_place(draft: Path, target: Path) -> None:
    with contextlib.suppress(OSError):  # no earlier file, or a file system without modes
        shutil.copymode(target, draft)
    # Windows refuses while another program, such as a virus scanner, has either file open.
    for pause in _RETRY_PAUSES:
        with contextlib.suppress(PermissionError):
            os.replace(draft, target)
            return
        time.sleep(pause)
    os.replace(draft, target)


def same_place(one: Path, other: Path) -> bool:
    """Whether writing to one path replaces what the other holds."""
    with contextlib.suppress(OSError):
        if one.samefile(other) and one.stat().st_nlink == 1:  # as where case does not matter
            return True
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
