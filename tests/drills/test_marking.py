"""One set of cases, marked by Python for the terminal and by the card's script in a browser."""

import pytest

from drillbook.apps.cli.practice import split_cells
from drillbook.drills.marking.marker import mark
from drillbook.resources import TEMPLATES


def part(cells, rule="exact", columns=1, name="x", **more):
    cells = cells.split()
    return {"name": name, "rule": rule, "rows": len(cells) // columns, "columns": columns, "cells": cells, **more}


QR = [part("3/5 -4/5 4/5 3/5", "signs", 2, "Q"), part("5 1 0 2", "signs", 2, "R")]
IRRATIONAL = part("880797077977882/1000000000000000", within=["1/2000"])
TINY = part(f"6626/{10**22}", within=[f"5/{10**22}"])
SLOPE = {**part("15 24 42", "expression", points=[{"x": 0.5}, {"x": 1}, {"x": 2}]), "rows": 1}
CASES = [
    *(([part("2/3")], [[text]], ["right"]) for text in ("2/3", "4/6", " 2 / 3 ", "-2/-3", "+2/3", "1/1.5")),
    *(([part("3/2")], [[text]], ["right"]) for text in ("1.5", "1,5", "1.50", "150%")),
    *(([part("2/3")], [[text]], ["close"]) for text in ("0.67", "0,667", ".66", "67%")),
    *(([part("2/3")], [[text]], ["wrong"]) for text in ("0.68", "1", "3/2", "-2/3", "0.5")),
    *(([part("2/3")], [[text]], ["unreadable"]) for text in ("two", "1/0", "1f3", "2//3", "9" * 99, "constructor")),
    ([part("-4")], [["−4"]], ["right"]),
    ([part("2/3")], [[""]], ["blank"]),
    ([part("1 2")], [["1", ""]], ["unreadable"]),
    ([part("1 -2", "scale")], [["-1/2", "1"]], ["right"]),
    ([part("1 -2", "scale")], [["0.447", "-0.894"]], ["right"]),
    ([part("1 3", "scale")], [["0.316", "0.949"]], ["right"]),
    ([part("1 3", "scale")], [["0.32", "0.95"]], ["close"]),
    ([part("1 3", "scale")], [["0.1", "0.1"]], ["wrong"]),
    ([part("1 3", "scale")], [["1/sqrt(10)", "3/√10"]], ["right"]),
    *(([part("-3/2")], [[text]], ["right"]) for text in ("-(30/20)", "1-5/2", "-3*2^-1", "-√9/2", "ln e^-1,5")),
    *(([part("-3/2")], [[text]], ["unreadable"]) for text in ("sqrt(-1)", "(1", "2 3", "9^9^9", "1/(1/0)", "x", "ln")),
    *(([IRRATIONAL], [[text]], ["right"]) for text in ("0.881", "0.8808", "88.1%", "1/(1+e^-2)", "e²/(1+exp(2))")),
    *(([IRRATIONAL], [[text]], ["close"]) for text in ("0.88", "0.882", "37/42")),
    *(([IRRATIONAL], [[text]], ["wrong"]) for text in ("0.87", "1", "2pi", "ln 2")),
    *(([part("99/194", within=["1/200"])], [[text]], ["right"]) for text in ("0.51", "51%", "0.5103", "99/194")),
    *(
        ([TINY], [[text]], ["right"])
        for text in ("6.63e-19", "6,63E-19", "6.63 × 10^-19", "6.63*10^(-19)", "2*3.313e-19")
    ),
    *(([TINY], [[text]], ["wrong"]) for text in ("0", "6.63e-18", "2*1.1e-19", "1/10^12")),
    ([TINY], [["6.6e-19"]], ["close"]),
    *(([part("3000")], [[text]], ["right"]) for text in ("3e3", "3x10^3", "6e3/2", "2997+2e+3-2*e")),
    *(([part("0")], [[text]], ["right"]) for text in ("sin(pi)", "sqrt(2)^2-2")),
    ([part("5 1 0 2", columns=2)], [["5", "1", "", "2"]], ["right"]),
    ([part("5 1 0 2", columns=2)], [["5", "", "0", "2"]], ["unreadable"]),
    ([part("-1 3", "set")], [["3", "-1"]], ["right"]),
    ([part("-1 3", "set")], [["3", "3"]], ["wrong"]),
    *(([SLOPE], [[text]], ["right"]) for text in ("6(3x+1)", "18x+6", "6 + 18*x", "2(3x+1)*3")),
    *(([SLOPE], [[text]], ["wrong"]) for text in ("2(3x+1)", "24", "18x^2+6")),
    ([SLOPE], [["18y+6"]], ["unreadable"]),
    ([part("yes", "verdict"), part("4", name="det")], [["yes"], [""]], ["right", "blank"]),
    ([part("1 -2", "scale")], [["0", "0"]], ["wrong"]),
    ([part("1 -2", "scale")], [["1", "2"]], ["wrong"]),
    ([part("2 3", "scale", origin=["1", "1"])], [["0", "-1"]], ["right"]),
    ([part("2 3", "scale", origin=["1", "1"])], [["1", "1"]], ["wrong"]),
    ([part("yes", "verdict")], [["Y"]], ["right"]),
    ([part("yes", "verdict")], [["no"]], ["wrong"]),
    (QR, [["-3/5", "-4/5", "-4/5", "3/5"], ["-5", "-1", "0", "2"]], ["right", "right"]),
    (QR, [["-3/5", "-4/5", "-4/5", "3/5"], ["5", "1", "0", "2"]], ["right", "wrong"]),
    ([part("2/3")], [["8/2"]], ["wrong: Divide."]),
]


def key_and_typed(parts, texts):
    key = {"parts": parts, "mistakes": [{"name": "x", "cells": ["4"], "message": "Divide."}]}
    return key, {item["name"]: typed for item, typed in zip(parts, texts, strict=True)}


def told(status, message):
    return f"{status}: {message}" if message else status


@pytest.mark.parametrize(("parts", "texts", "expected"), CASES)
def test_in_python(parts, texts, expected):
    assert [told(result.status, result.message) for result in mark(*key_and_typed(parts, texts))] == expected


def test_in_the_browser(chromium):
    page = chromium.new_page()
    marking = "".join((TEMPLATES / "cards" / name).read_text("utf-8") for name in ("expression.js", "marking.js"))
    script = f"(cases) => {{ {marking}; return cases.map((pair) => mark(...pair)); }}"
    marked = page.evaluate(script, [list(key_and_typed(parts, texts)) for parts, texts, _ in CASES])
    page.close()
    assert [[told(m["status"], m["message"]) for m in marks] for marks in marked] == [case[2] for case in CASES]


@pytest.mark.parametrize(
    ("typed", "cells"),
    [
        ("(1, -2)", "1 -2"),
        ("(1,5)", "1 5"),
        ("1,5 2", "1,5 2"),
        ("[[1, 2], [3, 4]]", "1 2 3 4"),
        ("((1, 2), (3, 4))", "1 2 3 4"),
        ("(1/sqrt(2), -1 / sqrt(2))", "1/sqrt(2) -1/sqrt(2)"),
        ("6(3x+1)", "6(3x+1)"),
    ],
)
def test_a_line_typed_in_the_terminal_is_cut_into_entries(typed, cells):
    assert split_cells(typed, len(cells.split())) == cells.split()
