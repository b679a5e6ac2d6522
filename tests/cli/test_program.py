import json
import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pytest

from algui.cli.program import COMMANDS
from algui.files.work.session_file import load_state

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@contextmanager
def start(*arguments, **keywords):
    """The command in a process, which hears Ctrl-C even if a shell has made the tests ignore it."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([sys.executable, "-m", "algui", *arguments], **pipes | keywords) as child:
        signal.signal(signal.SIGINT, handler)
        try:
            yield child
        finally:
            child.kill()


def read_until(descriptor, text):
    seen = b""
    while text not in seen:
        assert select.select([descriptor], [], [], 60)[0], seen
        more = os.read(descriptor, 4096)
        assert more, seen
        seen += more
    return seen


@pytest.fixture
def windows(monkeypatch):
    """What each window would have been opened with."""
    opened = []
    monkeypatch.setattr("algui.gui.shell.preflight.check", lambda display: None)
    monkeypatch.setattr("algui.gui.shell.app.run", lambda *work: opened.append(work) or 0)
    return opened


def test_version(algui):
    assert algui("--version").stdout == f"algui {version('algui')}\n"


def test_help_loads_neither_qt_nor_scipy():
    command = [sys.executable, "-X", "importtime", "-m", "algui", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"PySide6", "pyqtgraph", "scipy"}
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)


def test_the_window_opens_on_nothing_a_pool_or_saved_work(algui, grid, windows):
    algui("label grid.csv --session w.algui", "p\n")
    for line in "", "grid.csv", "open example:grid --session new.algui", "w.algui":
        algui(line)
    algui("open grid.csv --session w.algui --budget 7")
    assert [(state and len(state.pool), path and path.name) for state, path, _ in windows] == [
        (None, None),
        (36, None),
        (25, "new.algui"),
        (None, "w.algui"),
        (None, "w.algui"),
    ]
    saved = load_state("w.algui")
    assert (saved.settings.budget, len(saved.answers)) == (7, 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count missing.csv", "missing.csv"),
        ("missing.csv", "missing.csv"),
        ("lable grid.csv", "lable"),
        ("count .", "."),
        ("count grid.csv --columns x,height", "height"),
        ("count grid.csv --columns x,kind", "smooth class"),
        ("count infinite.csv", "infinite.csv"),
        ("count example:circel", "circle"),
        ("count example:circle,m=many", "many"),
        ("count example:circle --columns x", "example"),
        ("count grid.csv --encoding klingon", "klingon"),
        ("count grid.csv --hypotheses table", "grid.csv"),
        ("tree example:square,m=5000", "limit"),
        ("tree example:circle --seconds nan", "--seconds"),
        ("tree grid.csv --strategy random --ties best", "greedy"),
        ("tree grid.csv --out tree.txt", ".json"),
        ("tree grid.csv --weights grid.csv --prior margin", "--weights"),
        ("label grid.csv --oracle kind --classes high,tall", "low"),
        ("label grid.csv --positive high", "--oracle"),
        ("label grid.csv --oracle kind --positive tall", "tall"),
        ("label grid.csv --error-rate 0.5", "error rate"),
        ("label grid.csv --budget -1", "budget"),
        ("label grid.csv --classes a,A", "--classes"),
        ("label grid.csv --confidences", "--out"),
        ("label grid.csv --out ./grid.csv", "input"),
        ("label grid.csv --session grid.csv", "input"),
        ("label grid.csv --session infinite.csv", "infinite.csv"),
        ("label grid.csv --session o.csv --out o.csv", "o.csv"),
        ("label grid.csv --session w.algui --out nowhere/o.csv", "nowhere"),
        ("label grid.csv --session w.algui --out o.pdf", ".csv"),
        ("label grid.csv --line line.txt", ".json"),
        ("label example:claim2 --line line.json", "table"),
        ("label missing.algui", "missing.algui"),
        ("export grid.csv", "grid.csv"),
        ("predict grid.csv grid.csv --out o.csv", "not a line"),
        ("race grid.csv --strategies greedy,psychic", "psychic"),
        ("hunt --points 2", "points"),
        ("hunt --points 8 --out nowhere/o.csv", "nowhere"),
        ("hunt --points 8 --steps 5 --seconds 5", "only one"),
        ("figure grid.csv --out figure.bmp", ".png"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(algui, grid, line, cause):
    Path("infinite.csv").write_text("x,y\n1,2\n3,inf\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in algui.refuses(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_unexpected_error_is_logged_and_loses_no_answer(algui, grid, tmp_path, monkeypatch):
    def fail(*arguments):
        raise ZeroDivisionError("a bug")

    monkeypatch.setattr("algui.crashlog.user_log_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("algui.cli.labeling.report_run", fail)
    message = algui("label grid.csv --session w.algui", "p\nn\n", status=1).stderr
    assert str(tmp_path / "errors.log") in message
    assert "Traceback" not in message
    assert "in fail\n" in (tmp_path / "errors.log").read_text()
    assert len(load_state("w.algui").answers) == 2


@posix
def test_ctrl_c_keeps_the_answers_under_any_locale(algui):
    Path("été.csv").write_text("x,名前\n1,é\n2,猫\n3,c\n4,d\n5,e\n", encoding="utf-8")
    plain = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with start("label", "été.csv", "--out", "o.csv", "--json", env=plain) as process:
        os.write(process.stdin.fileno(), b"\xff\np\n")
        read_until(process.stderr.fileno(), b"Question 2")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert json.loads(process.stdout.read())["asked"] == 1
    assert "1,é,positive,asked" in Path("o.csv").read_text(encoding="utf-8")


@posix
def test_ctrl_c_ends_a_hunt_with_its_best_pool_and_the_bar_stays_off_stdout(algui):
    screen, terminal = os.openpty()
    command = "hunt --points 6 --seconds 100 --workers 1 --out o.csv --json"
    variables = os.environ | {"TERM": "xterm"}
    with start(*command.split(), stderr=terminal, env=variables, process_group=0) as process:
        os.close(terminal)
        assert b"Hunting" in read_until(screen, b"Best so far")
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) == 0
        assert json.loads(process.stdout.read())["value"] >= 1
    os.close(screen)
    assert algui.json("count o.csv")["points"] == 6


@posix
@pytest.mark.parametrize("command", ["count example:circle,m=200 --list", "count example:circle"])
def test_a_closed_pipe_ends_the_command_quietly(command):
    with start(*command.split()) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait(30) == 1


@posix
def test_ctrl_c_during_long_work_writes_nothing(algui):
    screen, terminal = os.openpty()
    command = "tree example:square,m=150 --strategy optimal --seconds 100 --out t.json --json"
    with start(*command.split(), stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        read_until(screen, b"Building the optimal tree")
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in read_until(screen, b"Interrupted.")
        assert (process.wait(30), process.stdout.read()) == (130, b"")
    os.close(screen)
    os.close(terminal)
    assert not list(Path().iterdir())
