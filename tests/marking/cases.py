"""The one table of cases that the terminal and the card must both pass."""

import math
from fractions import Fraction

from drillbook.drills.marking.marker import mark, overall


def part(cells, rule="exact", columns=1, name="x", within=None, **more):
    cells = cells.split()
    if within:
        more["within"] = [within] * len(cells)
    shape = {"rows": len(cells) // columns, "columns": columns}
    return {"name": name, "label": "$x$", "rule": rule, **shape, "cells": cells, **more}


def real(value, within=None):
    return part(str(Fraction(f"{value:.15g}")), within=within)


def expression(function, *names):
    places = [0.37, 0.83, 1.29, 4.19, -0.59, -1.13, -2.41]
    points = [{name: places[at - 2 * n] for n, name in enumerate(names or "x")} for at in range(len(places))]
    cells = " ".join(str(Fraction(f"{function(*point.values()):.15g}")) for point in points)
    return {**part(cells, "expression", points=points), "rows": 1}


def key(*parts, mistakes=""):
    known = [{"name": "x", "cells": cells.split(), "message": "Known."} for cells in mistakes.split(";") if cells]
    return {"parts": list(parts), "mistakes": known}


def one(answer, mistakes="", **by_status):
    """Spellings are parted by " | ", and boxes by " & ". The status `known` is wrong, with the mistake named."""
    answer = part(answer) if isinstance(answer, str) else answer
    return [
        (key(answer, mistakes=mistakes), {"x": text.split(" & ")}, [status])
        for status, texts in by_status.items()
        for text in texts.split(" | ")
    ]


def statuses(marks):
    return ["known" if each["message"] else each["status"] for each in marks]


def in_the_terminal(key, typed):
    """In the form in which the card gives its marks."""

    def tree(term):
        return {"kind": term.kind, "operands": list(map(tree, term.operands)), "text": term.text}

    marks = mark(key, typed)
    listed = [{**each._asdict(), "terms": list(map(tree, each.terms)), "boxes": list(each.boxes)} for each in marks]
    return {"marks": listed, "overall": overall(key, marks)}


QR = key(part("3/5 -4/5 4/5 3/5", "signs", 2, "Q"), part("5 1 0 2", "signs", 2, "R"))
SINGULAR = key(part("no", "verdict"), part("4", name="det"), {**part("", "scale", name="v"), "rows": 2})

NUMBERS = [
    *one(
        "2/3",
        right=r"2/3 | 4/6 |  2 / 3  | -2/-3 | +2/3 | 1/1.5 | 2:3 | 2÷3 | ⅔ | $\frac{2}{3}$ | ２／３ | ٢/٣ | २/३ | 2/3."
        " | 0,667 | .667 | ,667 | 0.666 | 0.666667 | 0.66... | 0.(6) | 0,6̅ | 66.7% | 66 2/3 % | 200/3% | 2/3 ≈ 0.67",
        close="0.67 | 0,7 | 67% | 6.7e-1",
        wrong="0.68 | 0.66 | 0.668 | 0.670 | 1 | 3/2 | -2/3 | 0.5 | 667/1000 | 2/3 = 0.5 | 0.667% | 2/3%",
        unreadable=f"deux | 1/0 | 1f3 | 2//3 | {'9' * 400} | {'(' * 99} | constructor | <b>2/3</b> | 2/3, 1 | x < 2/3"
        " | x != 2/3 | x >= 2/3 | x = 1 or x = 2/3 | ±2/3 | 2/3 or 1/3 | 2/3 = | 2 thirds",
        blank=" |   | -",
    ),
    *one("3/2", right="1.5 | 1,5 | 1.50 | 1,500 | 150% | 1 1/2 | 1½ | 3÷2 | 1·5 | 1٫5", wrong="11/2 | 1 1/3 | 2"),
    *one(
        "-3/2",
        right="-(30/20) | 1-5/2 | -3*2^-1 | -√9/2 | ln e^-1,5 | −1 1/2 | - 1.5 | －1.5 | ー1。5 | –3/2 | minus 1.5",
        unreadable="sqrt(-1) | (1 | 1) | 2 3 | 9^9^9 | 1/(1/0) | x | ln | 1e999 | -1.5x | (-1.5)!",
    ),
    *one(
        "2205",
        right="2,205 | 2.205 | 2 205 | 2\u202f205 | 2'205 | 2,205.0 | 2.205,00 | 2.205 e3 | 2,205E+3 | y=2205"
        " | 2.205 x 10^3 | 2.205·10³ | 45·49 | P(X = 2) = 2205 | ≈2205 | f'(2) = 2205 | 2.21e3 | 2205 parameters",
        close="2200",
        wrong="2000 | 2204 | 22,05 | 220.5",
    ),
    *one("2230", close="2.2e3 | 2200"),
    *one(real(81 * math.pi, "1/2"), right="254", close="250", wrong="300 | 260 | 255"),
    *one("152", wrong="150"),
    *one("-4", right="−4"),
    *one(part("99/194", within="1/200"), right="0.51 | 51% | 0.5103 | 99/194"),
    *one("9/2500", close="0.004", wrong="0.003 | 0.00"),
    *one("1/6", wrong="0.2"),
    *one("12/19", right="0'632 | 0´632 | 12 over 19 | 12 out of 19 | 12/19 or 0.63 | 12/19 -> 0.63"),
    *one("5/16", right=r"\binom{5}{2} \cdot 0.5^5 | \(\boxed{\dfrac{5}{16}}\)"),
    *one("16000", right="1.6万"),
    *one("102205", right="1,02,205 | 102.205"),
    *one("69/500", right="0·138 | 0。138 | 1.38×10⁻¹ | 0.138 000 | 13,8 % | 13.8 percent", wrong="0.138% | 138"),
    *one("0", right="sin(pi) | sqrt(2)^2-2 | -0 | 0,0", wrong="0·138 | 1e-12 | tan(pi/2) | 0.001"),
    *one("4/3", right="1.333333 | 1.33", close="1.3", wrong="1 | 1.34 | 1.3343"),
    *one("58/3", close="19", wrong="20"),
    *one("3000", right="3e3 | 3x10^3 | 6e3/2 | 2997+2e+3-2*e", wrong="3001"),
    *one("123456789012", right="123,456,789,012", wrong="123456789013"),
    *one("120", right="5! | 10!/(7!3!)"),
    *one(
        real(math.log2(10)),
        right="log2(10) | log_2(10) | log_{2} 10 | log₂10 | log2 10 | ld 10 | log(10) | log(10, 2) | Ln(10)/LN(2)",
        wrong="ln(10) | log10(10) | log3(10) | ln2(10)",
    ),
    *one(real(math.log(3.5)), right="ln(7/2) | ln 7/2 | log(3,5) | ln7 - ln2 | -ln(2/7)", wrong="log10(3.5) | lg 3.5"),
    *one(
        real(2**-0.5, "1/2000"),
        right=r"1/Sqrt(2) | √2/2 | 2^-0.5 | 2^(-½) | \frac{\sqrt{2}}{2} | sin 45° | cos(π/4) | 1/1.414 | 0.707",
        close="0.71 | 1/1.41",
        wrong="0.708 | 70/99 | sqrt(2)",
    ),
    *one(
        real(1 / (1 + math.exp(-2)), "1/2000"),
        right="0.881 | 0.8808 | 88.1% | 1/(1+e^-2) | e²/(1+exp(2))",
        close="0.88 | 0.9",
        wrong="0.87 | 0.882 | 37/42 | 1 | 2pi | ln 2 | 1/1+e^-2",
    ),
    *one(part("8/57", within="1/200"), right="0.14 | 14% | 0.1403 | 0.08/0.57", wrong="0.141 | 0.144 | 0.1 | 1/7"),
    *one(
        part(f"6626/{10**22}", within=f"5/{10**22}"),
        right="6.63e-19 | 6,63E-19 | 6.63 × 10^-19 | 6.63*10^(-19) | 2*3.313e-19",
        close="6.6e-19",
        wrong="0 | 6.63e-18 | 2*1.1e-19 | 1/10^12",
    ),
]
MISTAKES = [
    *one("1/33", "1/10", known="0.1 | 1/10 | 10%", wrong="0.0 | 0", close="0.03 | 3%", right="0.0303"),
    *one("1/33", "1/34", known="0.03 | 0.0294", right="0.0303"),
    *one("101/8", "63/5", known="12.6", right="12.625 | 12.63 | 12.62"),
    *one("15/31", "14/29", known="0.483", right="0.484"),
    *one("37/77", "25/52", unreadable="0.481", right="0.4805", known="0.4808"),
    *one("2/3", "4", known="8/2"),
]
UNITS = [
    *one(part("36", unit="J"), right="36 | 36 J | 36J | E = 36 J", wrong="35 J", unreadable="36 N | 36 calories"),
    *one(
        part("2650", unit="J"),
        right="2,65 kJ | 2650 N·m | 2650 kg m²/s² | 2.65 kilojoules | 2650 Joule | 2650 Дж | 2650 J (kinetic)",
        close="2.7 kJ",
        wrong="2650 kJ | 2.65",
    ),
    *one(part("5", unit="g/cm^3"), right="5 g/mL | 5000 kg/m3 | 5 g cm⁻³", wrong="5 kg/m^3"),
    *one(part("8314/1000", unit="J/(mol K)"), right="8.314 J/mol/K | 8.314 J K^-1 mol^-1 | 8.314 J/(mol·K)"),
    *one(part("72", unit="km/h"), right="72 km per hour", unreadable="20 m/s"),
    *one(part("5", unit="Hz"), right="5 1/s | 5/s | 5 s⁻¹"),
    *one(part("3", unit="apples"), right="3 apples", unreadable="3 pears"),
    *one(part("3 4", unit="m"), right="(3, 4) m | 300 cm & 4 m"),
    *one({**expression(lambda t: 3 * t, "t"), "unit": "m"}, right="3t | 3t m", wrong="3 m"),
    *one("2650", right="2,65 kJ", unreadable="2650 kJ"),
    *one("5", "5000", unreadable="5 km"),
    *one(part("49/5", unit="m/s^2"), right="9.8 m/s² | 9,8 m / s^2", unreadable="9.8 m/s"),
    *one(part("2/5", unit="%"), right="0.4 | 0.4%", wrong="40% | 0.004"),
    *one("36", right="36 J | 36% | 36 m/s^2 | 36°", wrong="35%", unreadable="35 J | 36 kJ | 36 ms | 36 x | 36 sqrt"),
    *one("21/8", right="2.625 bits", wrong="2.5 bits"),
]
WORDS = [
    *one(
        "2",
        "3",
        right="rank 2 | The rank is 2. | Rang: 2 | 秩为2 | 2个 | ранг равен 2 | two | rank two | 2 (not full)"
        " | 2, so singular | Ans. 2 | F1: 2 | 2 sq units | 2 units² | 2 bits/symbol"
        " | 2 -> singular | rank = 2 (singular) | environ 2,0 | 2 free variables",
        known="rank 3",
        wrong="negative 2 | 2 squared | moins 2",
        unreadable="rank 1 | not 2 | more than 2 | half of 2 | 2 million | 2 thirds | sigmoid(2) | 2xy | 2 alpha | ±2"
        " | 1 (sqroot 4) | 2 bzw 3",
    ),
    *one(
        {**part("no", "verdict"), "label": "Singular?"},
        right="not singular | non-singular | nonsingular | No (det = 4) | no it is invertible | No. Rank 3",
        wrong="singular | yes singular",
        unreadable="no idea | not sure | yes or no",
    ),
    *one({**part("no", "verdict"), "label": "Normal?"}, right="n | no"),
]
HABITS = {
    "the same number in brackets": one("2/3", right="0.67 (2/3)"),
    "a comparison with zero": one("-3", right="-3 != 0"),
    "a point with no places": one("1 -2", right="[ 1. -2.]"),
    "a times sign within an exponent or an angle": one(expression(lambda x: math.exp(2 * x)), right="e^2*x"),
    "an x that multiplies": one(expression(lambda x: 2 * math.cos(x)), right="2 x cos(x)"),
    "a number after a factor": one(expression(lambda x: 2 * math.cos(x)), right="cos(x)2"),
    "a power that is not raised": one(expression(lambda x: x * x + 3), right="x2+3"),
    "a base in brackets": one("3", right="log(2)8"),
    "a fraction from the bottom up": one("2/3", right="3分之2"),
    "a fraction of TeX with no braces": one("2/3", right=r"\frac23"),
    "a binomial coefficient between its numbers": one("5/16", right="5C2 * 0.5^5"),
    "a binomial coefficient as a function": one("5/16", right="C(5,2)/32"),
    "a currency sign in front": one(part("5", unit="€"), right="€5"),
    "per second with no space": one(part("5", unit="m/s"), right="5 ms⁻¹"),
    "a list as a program prints it": one("1 -2", right="np.array([1, -2])"),
    "a shape": one("3 4 4", right="3 × 4x4"),
    "a percent sign in front": one("1/4", right="%25"),
    "a space after the decimal point": one("1/4", right="0, 25"),
    "a full stop that multiplies": one("303/10000", right="3,03.10^-2"),
    "a power of ten with no times sign": one("303/10000", right="3.03 10^-2"),
    "a power of ten that is not raised": one("303/10000", right="3.03 x 10-2"),
    "a rounding in brackets": one("1/33", right="1/33 (≈ 0.03)"),
    "a note on the precision": one("1/33", right="0.0303 (3 s.f.)"),
    "a comma at the end": one("1/4", right="1/4,"),
    "a vector in angle brackets": one("1 -2", right="<1, -2>"),
    "bars between entries": one("1 -2", right="(1|-2)"),
    "two values in one": one(part("-1 3", "set"), right="1 ± 2"),
}
EXPRESSIONS = [
    *one(
        expression(lambda x: 18 * x + 6),
        right="6(3x+1) | 18x+6 | 6 + 18*x | 2(3x+1)*3 | f'(x) = 18X + 6 | 6[3x+1] | 18·x+6 | 6.(3x+1)",
        wrong="2(3x+1) | 24 | 18x^2+6 | 18|x|+6 | 18x+6.1",
        unreadable="18y+6",
    ),
    *one(expression(lambda x: 3 * abs(x)), right="3|x| | |3x| | 3abs(x) | 3sqrt(x^2)", wrong="3x | 3sqrt(x)^2"),
    *one(expression(lambda x: math.sin(x) ** 2), right="sin^2(x) | sin²x | sin(x)^2 | sin x sin x", wrong="sin x^2"),
    *one(expression(lambda x: 2 * math.exp(2 * x)), right="2e^(2x) | 2e^2x | 2exp(2x) | 2e^{2x}", wrong="2xe^2"),
    *one(expression(lambda x: 1 / (2 * x)), right="1/(2x) | 1/2x | 0,5/x | x⁻¹/2", wrong="x/2 | 1/2*x | ½x"),
    *one(expression(lambda x: x**3 / 3), right="x³/3 | 1/3x^3 | 0.333x^3", close="0.33x^3", wrong="0.3x^3"),
    *one(expression(lambda x: (x + 1) ** 5), right="x^5+5x^4+10x^3+10x^2+5x+1", wrong="(x+1)^5+0.000001"),
    *one(expression(math.cbrt), right=r"x^(1/3) | ∛x | x^1/3 | \sqrt[3]{x}", wrong="x/3"),
    *one(expression(lambda x: x), wrong="x^2/2"),
    *one(expression(lambda x: math.exp(-2 * x) * (1 - 2 * x)), right="e^-2x(1-2x) | e^-2x-2xe^-2x", wrong="e^-2x"),
    *one(expression(lambda x: math.exp(2 * x) * math.sin(x)), right="e^2xsinx | e^2x sin x"),
    *one(expression(lambda x: math.exp(-x * x / 2)), right="e^-x^2/2 | e^-x²/2"),
    *one(expression(lambda x: (x + 1) / (2 * x)), right="1/2x(x+1)"),
    *one(expression(math.atan), right="arctan x | tan^-1(x) | arctg(x)"),
    *one(expression(lambda a, b: a * b * b, r"\theta", "x_{1}"), right="θx₁² | theta*x_1^2 | x1^2 theta", wrong="θx1"),
]
LISTS = [
    *one(
        "1 -2",
        right="1 & -2 | 1 -2 | (1, -2) | 1,-2 | [1; -2] | v = (1,-2)^T | (x, y) = (1, -2) | x = 1, y = -2"
        " | (1, -2) &  | 1/2 (2, -4) | (3 -6)/3 | -(-1, 2)",
        wrong="-2 & 1 | 1 &  | 1 & 2",
        unreadable="1 | 1 - 2 | 1 -2 3 | 1 & -2; 3 | (1, -2)^2",
    ),
    *one("3/2 2", right="1,5 2 | 1,5; 2 | 1 1/2 2 | 1,5 & 2"),
    *one("1 5", right="(1,5)"),
    *one(part("5 1 0 2", columns=2), right=r"\begin{pmatrix} 5&1 \\ 0&2 \end{pmatrix}"),
    *one(part("1 3", "scale"), right="t(1, 3) | span{(1,3)} | ±(1, 3) | v = k·[2; 6]"),
    *one("0 4", right=" & 4"),
    *one(part("5 1 0 2", columns=2), right="5 & 1 &  & 2 | [[5, 1], [0, 2]] | 5 1; 0 2 | (5,1)(0,2)", wrong="5 0 1 2"),
    *one(part("-1 3", "set"), right="3 & -1 | λ1 = 3 and λ2 = -1", wrong="3 & 3"),
    *one(
        part("1 3", "scale"),
        right="-1/2 & -1.5 | 0.316 & 0.949 | 1/sqrt(10) & 3/√10 | (1/sqrt(10), 3 / sqrt(10)) | 0.33 & 1",
        close="0.32 & 0.95",
        wrong="0.1 & 0.1 | 0 & 0 | 1 & -3 | 100 & 301 | sin(pi) & 3sin(pi)",
    ),
    *one(part("1 -2", "scale"), right="-1/2 & 1 | 0.447 & -0.894 | (1/sqrt(5), -2 / sqrt(5))", wrong="1 & 2"),
    *one(part("1 2 3 4", columns=2), right="((1, 2), (3, 4))", wrong="1 &  & 3 & 4"),
    *one(part("2 3", "scale", origin=["1", "1"]), right="0 & -1", wrong="1 & 1 | 4 & 6"),
    *one(
        part("yes", "verdict"), right="Y | Yes. | yes, it is | ja | Sí | да | 是", wrong="no | NEIN", unreadable="maybe"
    ),
]
SEVERAL_PARTS = [
    (QR, {"Q": ["-3/5", "-4/5", "-4/5", "3/5"], "R": ["-5", "-1", "0", "2"]}, ["right", "right"]),
    (QR, {"Q": ["-3/5 -4/5 -4/5 3/5"], "R": ["5", "1", "0", "2"]}, ["right", "wrong"]),
    (SINGULAR, {"x": ["no"], "det": [""]}, ["right", "blank", "right"]),
    (SINGULAR, {"x": ["no"], "det": ["4"], "v": ["0", "0"]}, ["right", "right", "right"]),
    (SINGULAR, {"x": ["yes"], "det": ["4?"], "v": ["1", "2"]}, ["wrong", "unreadable", "wrong"]),
]
CASES = [*NUMBERS, *MISTAKES, *UNITS, *WORDS, *EXPRESSIONS, *LISTS, *SEVERAL_PARTS]
CASES += [case for [case] in HABITS.values()]
