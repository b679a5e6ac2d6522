"""Describes what scripts can rely on: names, signatures, flags, JSON keys and export columns.

To pin a release, run this file with that release installed, and keep its output beside it.
"""

import contextlib
import csv
import inspect
import json
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import algui
from algui.cli.program import algui as program

POOL_MEMBERS = ["__len__", "columns", "coordinates", "points", "unusable_rows"]
COMMAND_LINES = [
    "examples",
    "count grid.csv --list",
    "label grid.csv --oracle kind --positive b --spot-checks 2 --session w.algui --out plain.csv",
    "export w.algui --out sure.csv --confidences --line line.json",
    "predict line.json grid.csv --out new.csv",
    "tree example:circle,m=5 --strategy optimal --out tree.json",
    "claims",
    "hunt --points 4 --steps 2 --workers 1",
    "race example:circle,m=5 --strategies greedy",
    "race example:circle,m=8 --strategies greedy --growth --targets 2",
]


def surface():
    return {"names": _names(), "commands": _commands(), **_outputs()}


def _names():
    pool = algui.example_pool("circle,m=4")
    session = algui.Session(pool)
    tree = session.tree()
    objects = {"Session": session, "Tree": tree, "Node": tree.root, "Pool": pool}
    objects["SpotReport"] = session.spot_report()
    names = {name: _described(getattr(algui, name)) for name in algui.__all__}
    for owner, value in objects.items():
        members = POOL_MEMBERS if owner == "Pool" else _public(value)
        names |= {f"{owner}.{name}": _described(getattr(value, name)) for name in members}
    names["Pool"] = dict(list(names["Pool"].items())[:2])
    return names | {f"Status.{status.name}": status.value for status in algui.Status}


def _public(value):
    return [name for name in dir(value) if not name.startswith("_")]


def _described(value):
    """A callable's parameters, or else a value's type."""
    if value is algui.InputError or value is algui.Status:
        return [base.__name__ for base in value.__bases__]
    if not callable(value):
        return str(getattr(value, "dtype", type(value).__name__))
    return {
        name: {
            "place": None if part.kind is part.KEYWORD_ONLY else place,
            "default": "required" if part.default is part.empty else _spelled(part.default),
        }
        for place, (name, part) in enumerate(inspect.signature(value).parameters.items())
    }


def _spelled(default):
    return getattr(default, "__name__", repr(default))


def _commands():
    context = click.Context(program)
    return {
        name: {
            flag: {
                "is_flag": part.is_flag,
                "choices": {str(choice): True for choice in getattr(part.type, "choices", [])},
            }
            for part in program.get_command(context, name).params
            if isinstance(part, click.Option)
            for flag in part.opts
        }
        for name in program.list_commands(context)
    }


def _outputs():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rows = (f"{x},{y},{'ab'[x + y > 3]}\n" for x in range(4) for y in range(4))
        Path("grid.csv").write_text("x,y,kind\n" + "".join(rows))
        printed = {}
        for line in COMMAND_LINES:
            result = CliRunner().invoke(program, [*line.split(), "--json"])
            assert result.exit_code == 0, result.output
            printed[line] = _shape(json.loads(result.stdout))
        files = {n: _shape(json.loads(Path(n).read_text())) for n in ("line.json", "tree.json")}
        headers = {
            name: next(csv.reader(Path(name).read_text().splitlines()))
            for name in ("plain.csv", "sure.csv", "new.csv")
        }
    return {"json": printed, "files": files, "columns": headers}


def _shape(value):
    """The keys and types of JSON, with a list described by its first entry."""
    if isinstance(value, dict):
        return {key: _shape(part) for key, part in value.items()}
    if isinstance(value, list):
        return {"each": _shape(value[0])} if value else {}
    return type(value).__name__


if __name__ == "__main__":
    print(json.dumps(surface(), indent=1))
