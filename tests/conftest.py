import os
import sys

import hypothesis
import pytest

os.environ["MPLBACKEND"] = "Agg"
# Many tests start a Python of their own, and each would compile the package's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_configure(config):
    """A deprecation fails a test also in another process, such as the one that reads workbooks."""
    os.environ["PYTHONWARNINGS"] = ",".join(config.getini("filterwarnings"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """New for each run of the tests, and shared by its workers."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["YATZY_SIM_CACHE"] = str(base / "cache")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `yatzy-sim` with these words. Gives its status, its output and its errors."""
    from yatzy_sim.cli import main

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["yatzy-sim", *line.split(), *map(str, more)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or 0, *capsys.readouterr()

    monkeypatch.setattr(sys, "path", [*sys.path])  # a bot's file adds its folder
    return run
