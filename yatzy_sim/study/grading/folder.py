"""What a class's folder holds, and a copy of it for each student."""

import re
import shutil
from collections import Counter
from pathlib import Path

from yatzy_sim.bots.files import is_card_file
from yatzy_sim.errors import InputError
from yatzy_sim.support.files import reporting
from yatzy_sim.support.threads import stop_if_asked

_MOST_FILES = 1000
# What Python, macOS and Windows leave in a folder.
_LITTER = re.compile(r"__pycache__|__MACOSX|\._.*|Thumbs\.db|desktop\.ini")


def can_play(path: Path) -> bool:
    return (path.suffix.lower() == ".py" or is_card_file(path.name)) and not path.is_dir()


def entries_in(folder: Path) -> dict[str, Path]:
    """What was handed in, by name. A bot's file drops its ending, unless two then share a name."""
    with reporting("read", folder):
        found = sorted(x for x in folder.absolute().iterdir() if not _LITTER.fullmatch(x.name))
        bots = set(filter(can_play, found))
    if not 0 < len(bots) <= _MOST_FILES:
        raise InputError(
            f"{folder} must hold 1 to {_MOST_FILES:,} .py, .txt or .md files, but has "
            f"{len(bots):,}. Folders within it are not searched"
        )
    taken = Counter([*(path.name for path in found), *(path.stem for path in bots)])
    return {
        path.stem if path in bots and taken[path.stem] == 1 else path.name: path
        for path in found
        if path in bots or not path.name.startswith(".")
    }


def copy_folder(file: Path, target: Path) -> Path:
    """Copy the folder that holds `file`, but not its hidden folders. Return the file's copy."""

    def left_out(parent: str, names: list[str]) -> list[str]:
        stop_if_asked()
        hidden = [name for name in names if name.startswith(".") or name == "__pycache__"]
        return [name for name in hidden if Path(parent, name).is_dir()]

    try:
        shutil.copytree(file.parent, target, ignore=left_out)
    except shutil.Error as error:  # the rest was copied, and another's unreadable file is no matter
        for source, _, cause in error.args[0]:
            if Path(source) == file:
                raise InputError(f"cannot read {file.name}: {cause}") from None
    return target / file.name
