"""Reads dates and times as seconds."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress

from algui.pools.items import Cell

ISO = "ISO 8601"
_FORMATS = (
    *(ISO, "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y.%m.%d", "%d-%m-%Y", "%m-%d-%Y"),
    *("%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%b %d, %Y", "%B %d, %Y", "%Y-%m", "%a, %d %b %Y"),
)
_CLOCK = re.compile(r"(?:^|,? +)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?$", re.IGNORECASE)
_ZONE = re.compile(r"(?<=:\d\d) ?(?:UTC|GMT|Z|([-+])(\d\d):?(\d\d))$")
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d")
_EPOCH = datetime.datetime(1970, 1, 1)
_LONGEST = 40
_SAMPLE = 300
_ENOUGH = 0.95


def seconds(cell: Cell, date_format: str) -> float | None:
    """Seconds since 1970, since midnight, or of a duration; None if the cell is none of those.

    >>> seconds("2.1.1970 0:01", "%d.%m.%Y"), seconds("1:30 PM", ISO), seconds("soon", ISO)
    (86460.0, 48600.0, None)
    """
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds()
    text = str(cell).strip()
    if len(text) > _LONGEST or not any(map(str.isdigit, text)):
        return None
    if _ISO_START.match(text):
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text)
            offset = moment.utcoffset() or datetime.timedelta()
            return (moment.replace(tzinfo=None) - _EPOCH - offset).total_seconds()
    clock = 0.0
    if zone := _ZONE.search(text):
        if zone[1] and not re.search(r"\d{4}", text[: zone.start()]):
            return None  # Such as 9:00-10:30, which is a span of time.
        clock = -int(zone[1] + "60") * (60 * int(zone[2]) + int(zone[3])) if zone[1] else 0
        text = text[: zone.start()]
    if found := _CLOCK.search(text):
        hour, minute, second, half = found.groups()
        hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
        clock += 3600 * hours + 60 * int(minute) + float(second or 0)
        text = text[: found.start()]
    if not text:
        return clock
    if date_format == ISO:
        date_format = "%Y-%m-%d"  # With an hour such as 9:05 PM, or a month of one digit.
    with suppress(ValueError):
        return (datetime.datetime.strptime(text, date_format) - _EPOCH).total_seconds() + clock
    return None


def date_formats(cells: Sequence[Cell]) -> list[str]:
    """The formats that read the most of these filled cells; none unless that is nearly all."""
    sample = cells[:: 1 + len(cells) // _SAMPLE]
    read = {}
    for name in _FORMATS:
        if any(seconds(cell, name) is not None for cell in sample[:10]):
            read[name] = sum(seconds(cell, name) is not None for cell in sample)
            if name == ISO and read[name] == len(sample):
                break
    most = max(read.values(), default=0)
    return [name for name, count in read.items() if count == most >= _ENOUGH * len(sample)]
