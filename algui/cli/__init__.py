"""Commands. The only importer of the window, and only when one is asked for."""

import io
import multiprocessing
import sys


def main() -> None:
    """The ``algui`` command."""
    # In a bundle, a worker process is this same program, and takes over here.
    multiprocessing.freeze_support()
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe its legacy code page. A terminal knows its own encoding.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")

    # Imported late, so that worker processes do not pay for it.
    from algui.cli.program import algui

    # Otherwise click takes "labels[1].csv" for a pattern on Windows, and finds labels1.csv.
    algui(prog_name="algui", windows_expand_args=False)
