"""Writes CSV and TSV files that a spreadsheet opens without running anything."""

import csv
from pathlib import Path

from algui.files.exports.table import LabeledTable
from algui.pools.cells import guard, may_need_guard


def write_delimited(path: Path, table: LabeledTable, *, tabs: bool) -> None:
    """Semicolons and decimal commas stay as the input had them."""
    delimiter = "\t" if tabs else ";" if table.items.delimiter == ";" else ","

    def text(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).replace(".", table.items.decimal_mark)
        return guard(str(cell))

    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(text, table.header))
        for columns in table.blocks():
            safe = (map(text, cells) if may_need_guard(cells) else cells for cells in columns)
            writer.writerows(zip(*safe, strict=True))
