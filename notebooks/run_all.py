"""Run the notebooks at full size and save them with their output."""

import argparse
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).resolve().parent
WIDGET = "application/vnd.jupyter.widget-view+json"


def is_worth_saving(output: nbformat.NotebookNode) -> bool:
    """A widget is dead without its kernel, and a progress bar leaves an empty output."""
    return "data" not in output or (WIDGET not in output.data and any(output.data.values()))


def execute(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The notebook with fresh output."""
    client = NotebookClient(notebook, timeout=900, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True
    client.execute(cwd=str(FOLDER))
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if is_worth_saving(out)]
    return notebook


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="which notebooks (default: all)")
    wanted = parser.parse_args().numbers
    paths = {int(path.name[:2]): path for path in sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))}
    if unknown := set(wanted) - set(paths):
        parser.error(f"there is no notebook {min(unknown)}: choose from {list(paths)}")
    for number in wanted or paths:
        began = time.monotonic()
        nbformat.write(execute(nbformat.read(paths[number], as_version=4)), paths[number])
        print(f"{paths[number].name}: {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
