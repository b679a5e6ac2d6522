"""What goes wrong only on Windows, imitated here. packaging/check_wine.py tries the real thing."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from algui import workers
from algui.cli import outputs

ROOT = Path(__file__).resolve().parents[1]
WINDOWS = SimpleNamespace(platform="win32")
AS_ON_WINDOWS = """
import os, types, click.core, algui.cli
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
algui.cli.main()
"""


def test_arguments_are_not_expanded_and_pipes_carry_utf8(tmp_path):
    (tmp_path / "line.csv").write_text("x\n1\n2\n3\n4\n")
    (tmp_path / "labels1.csv").write_text("Not algui's.")
    arguments = "label", "line.csv", "--classes", "né,猫", "--out", "labels[1].csv"
    done = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS, *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)},
        input="猫\nq\n".encode(),
        capture_output=True,
        check=True,
    )
    assert (tmp_path / "labels1.csv").read_text() == "Not algui's."
    assert "猫,asked" in (tmp_path / "labels[1].csv").read_text("utf-8")
    assert "猫" in (done.stdout + done.stderr).decode()


def test_no_more_workers_are_started_than_windows_allows(monkeypatch):
    asked = []

    def executor(count, *_, **__):
        asked.append(count)
        return ThreadPoolExecutor(1)

    monkeypatch.setattr(workers, "sys", WINDOWS)
    monkeypatch.setattr(workers, "ProcessPoolExecutor", executor)
    with workers.local_executor(128), workers.local_executor(8):
        assert asked == [61, 8]


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        (r"C:\work\a.algui", r"C:\work\a.algui"),
        (r"C:\my work\Ann's.algui", '"C:\\my work\\Ann\'s.algui"'),
        ("a&b.algui", '"a&b.algui"'),
    ],
)
def test_a_printed_path_can_be_pasted_into_cmd(monkeypatch, path, typed):
    monkeypatch.setattr(outputs, "sys", WINDOWS)
    assert outputs.pasteable(PureWindowsPath(path)) == typed
