"""Marks the parts of a kernel that can go, and takes them away.

The generator wraps a part as «simpler¦part». It promises that the kernel stays valid when any set of parts give way
to their simpler forms, so reducing a failure needs no knowledge of C++.
"""

import re
from collections.abc import Callable

START = re.compile("«([^«»¦]*)¦")


def part(text: str, simpler: str = "") -> str:
    return f"«{simpler}¦{text}»"


def plain(marked: str) -> str:
    """The source with every remaining part in it."""
    return START.sub("", marked).replace("»", "")


def end_of_part(marked: str, start: int) -> int:
    depth = 0
    for position in range(start, len(marked)):
        depth += {"«": 1, "»": -1}.get(marked[position], 0)
        if depth == 0:
            return position + 1
    raise ValueError("a part has no end")


def reduce(marked: str, still_fails: Callable[[str], bool]) -> str:
    """Tries once to do without each part: statements before expressions, and outer ones before inner ones.

    >>> body = part("a = 1;") + part("b = " + part("f(" + part("g(c)", "c") + ")", "0") + ";")
    >>> plain(reduce(part("if (x) ") + "{" + body + "}", lambda smaller: "f(" in plain(smaller)))
    '{b = f(c);}'
    """
    for wants_statements in (True, False):
        position = 0
        while found := START.search(marked, position):
            position = found.start() + 1
            if (found[1] == "") == wants_statements:
                smaller = (
                    marked[: found.start()]
                    + found[1]
                    + marked[end_of_part(marked, found.start()) :]
                )
                if still_fails(smaller):
                    marked, position = smaller, found.start()
    return marked
