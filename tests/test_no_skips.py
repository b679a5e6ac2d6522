"""CI passes ``--no-skips``, so that a missing package or tool cannot switch a test off."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = """
import pytest

def test_package(): pytest.importorskip("no_such_package")

@pytest.mark.skipif(True, reason="no such tool")
def test_tool(): pass

def test_data(shared_data): pass

def test_plain(): pass
"""


def test_only_absent_data_may_skip_a_test(tmp_path):
    here, folder = Path(__file__).parent, tmp_path / "project" / "tests"
    folder.mkdir(parents=True)
    shutil.copy(here / "conftest.py", folder)
    (folder / "test_a.py").write_text(TESTS)
    (folder / "test_b.py").write_text("import pytest; pytest.importorskip('no_such_package')")
    command = [sys.executable, "-m", "pytest", "--no-skips", "--continue-on-collection-errors"]
    alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=folder, env=alone, capture_output=True, text=True)
    assert "1 failed, 1 passed, 1 skipped, 2 errors" in done.stdout
    assert "bootstrap.py test --no-skips" in (here.parent / ".ci" / "run").read_text()
