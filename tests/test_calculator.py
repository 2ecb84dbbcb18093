import math
import operator
import random
from datetime import date, timedelta
from fractions import Fraction

import pytest

from agent.tools import calculator

VALID_EXPRESSIONS = {
    "0.1 + 0.2": "0.3",
    "12345678901234567890 * 98765432109876543210": str(12345678901234567890 * 98765432109876543210),
    "12345678901234567890 + 0.1": "12345678901234567890.1",
    "2^10": "1024",
    "2*3^2": "18",
    "2^3^2": "512",
    "-2^2": "-4",
    "2**-2": "0.25",
    "(-8)^(1/3)": "-2",
    "1/3": "0.333333333333333",
    "1/3*3": "1",
    "7 // 2": "3",
    "7 % 4": "3",
    "7%4": "3",
    "7 % -4": "-1",
    "6 × 7": "42",
    "6x7": "42",
    "8 ÷ 2": "4",
    "1 − 1": "0",
    "1,000 + 2,000": "3000",
    "$1,234.50 * 2 =": "2469",
    "sqrt(1,024)": "32",
    "max(1,234)": "234",
    "10% of 250": "25",
    "10 % of 250": "25",
    "250 * 10%": "25",
    "148 - 35% of 148": "96.2",
    "148 - 148 * 35%": "96.2",
    "100 - 5 * 10%": "99.5",
    "200 * (1 + 10%)": "220",
    "math.sqrt(144)": "12",
    "sqrt(2)": "1.4142135623731",
    "sqrt(2)^2": "2",
    "√16 + 3²": "13",
    "math.factorial(25)": str(math.factorial(25)),
    "5!": "120",
    "LCM(2, 5)": "10",
    "round(2.675, 2)": "2.68",
    "round(-2.5)": "-3",
    "round(pi, 2)": "3.14",
    "floor(-1.5)": "-2",
    "sin(pi)": "0",
    "log(e)": "1",
    "log(1000, 10)": "3",
    "2(3 + 4)": "14",
    "1.5e3 + 007": "1507",
    "1.05**360": "42476396.40868",
    "(1 + 0.05/365)^(365*30)": "4.48122868852452",
    "1^(10^100)": "1",
    "floor(log(1000,10))": "3",
    "ceil(sqrt(2)^2)": "2",
    "100/10/2": "5",
    "1000/10/2": "50",
    "2024 - 3 - 15": "2006",
    "(3/4) / (1/2)": "1.5",
    "3/4 of 20": "15",
    "100 / (10% of 50)": "20",
    "(10% + 5%) * 200": "30",
    "(100% - 35%) * 148": "96.2",
    "sum(100,200,300)": "600",
    "round(1250.5,0)": "1251",
    "mean(85,90,100)": "91.6666666666667",
    "max(7,120,35)": "120",
    "1800/12/4": "37.5",
    "1920/12/4": "40",
    "30/2/15": "1",
    "2027-11": "2016",
    "round(pi, 20)": "3.14159265358979323846",
    "round(sin(1), 20)": "0.84147098480789650665",
    "floor(sqrt(10^16-1))": "99999999",
    "floor(log10(10^16-1))": "15",
    "ceil(cbrt(10^18+1))": "1000001",
    "floor(tanh(50))": "0",
    "floor(e*10^20) mod 1000": "536",
    "sqrt(10^16+1) - 10^8": "0.000000005",
    "2024-03-15 - 2024-01-10": "65 days",
    "(2024-03-15 - 2024-03-01) / 7": "2",
    "2024-02-20 + 10 days": "Friday 1 March 2024 (2024-03-01)",
    "2024-03-01 - 2 weeks + 1": "Saturday 17 February 2024 (2024-02-17)",
    "2024-01-31 + 1 month": "Thursday 29 February 2024 (2024-02-29)",
    "weekday(2031-05-17)": "Saturday 17 May 2031 (2031-05-17)",
    "(today + 45 days) - today": "45 days",
    "March 1st, 2024 - 28 Feb 2024": "2 days",
}
INVALID_EXPRESSIONS = {
    "1/0": "zero",
    "tan(pi/2)": "undefined",
    "sqrt(-1)": "undefined",
    "9**9**9": "too large",
    "floor(9)**floor(1e9)": "too large",
    "(((9**64)**64)**64)**64": "too large",
    "factorial(10^9)": "too large",
    "round(1, 10^9)": "too large",
    "lcm(9^2999, 9^2999 + 1, 9^2999 + 2)": "too large",
    "1e999999999": "too large",
    "0.5^100000": "too small",
    "100 + 10%": "ambiguous",
    "100 - (5 + 5)%": "ambiguous",
    "6/2(1+2)": "ambiguous",
    "50 + (10%)": "ambiguous",
    "10% + 50": "ambiguous",
    "50 + -10%": "ambiguous",
    "100 / 10% of 50": "a / (b% of c)",
    "20% 50": "20% of 50",
    "3/4 ÷ 1/2": "(3/4) / (1/2)",
    "6 / 1/2": "(3/4) / (1/2)",
    "8^1/3": "8^(1/3)",
    "round(1,250*1.2)": "thousands",
    "round(1,250)": "thousands",
    "sum(1,250,2,500)": "thousands",
    "12/25/24 - 1/1/24": "YYYY-MM-DD",
    "2027-01 - 2026-06": "YYYY-MM-DD",
    "2027-11 - 2026-12": "YYYY-MM-DD",
    "2024/12/25 - 2024/11/10": "YYYY-MM-DD",
    "2024-02-30 + 1": "not a valid date",
    "today * 2": "date",
    "Jan 5 - Dec 20": "YYYY-MM-DD",
    "today + 9999999 days": "years 1 to 9999",
    "floor(sqrt(10^400-1))": "too large",
    "asin(2)": "undefined",
    "log(0)": "undefined",
    "15/3/2024 + 30": "date",
    "15.03.2024": "date",
    "03/15/24": "date",
    "1,5 + 2": "ambiguous",
    "0,500": "ambiguous",
    "1,0000": "ambiguous",
    "max(1,000, 2,500)": "thousands",
    "1 000": "unexpected",
    "1.000.000": "unexpected",
    "0x10": "not supported",
    "age**0.43": "'age'",
    "a house costs $300,000": "only numbers",
    "frob(2)": "sqrt",
    "sqrt(1, 2)": "argument",
    "__import__('os').getcwd()": "unknown word",
    "(1).real": "unexpected",
    "(1 + 2": "end of the expression",
    "": "end of the expression",
    "(" * 900 + "1" + ")" * 900: "deeply",
    "1+" * 1001 + "1": "2,000",
}


@pytest.mark.parametrize("expression", VALID_EXPRESSIONS)
def test_valid_expression_gives_exact_result(expression):
    assert calculator(expression) == VALID_EXPRESSIONS[expression]


@pytest.mark.parametrize("expression", INVALID_EXPRESSIONS, ids=lambda text: text[:30])
def test_invalid_expression_is_rejected(expression):
    result = calculator(expression)
    assert result.startswith("Error:")
    assert INVALID_EXPRESSIONS[expression] in result


OPERATORS = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "//": (2, operator.floordiv),
    "%": (2, operator.mod),
}


def generate_expression(rng, depth):
    """Return minimally parenthesized text, its precedence and its value."""
    if not depth:
        text = f"{rng.randrange(1, 10 ** rng.randint(1, 20)):,}" + rng.choice(["", f".{rng.randrange(1000)}"])
        return text, 5, Fraction(text.replace(",", ""))

    def operand(min_precedence):
        text, precedence, value = generate_expression(rng, rng.randrange(depth))
        return text if precedence >= min_precedence else f"({text})", value

    symbol = rng.choice([*OPERATORS, "^", "sign"])
    if symbol == "sign":
        text, value = operand(3)
        return f"-{text}", 3, -value
    if symbol == "^":
        (text, value), exponent = operand(5), rng.randint(-2, 3)
        return f"{text}^{exponent}", 4, value**exponent
    precedence, apply = OPERATORS[symbol]
    (left, a), (right, b) = operand(precedence), operand(precedence + 1)
    return f"{left} {symbol} {right}", precedence, Fraction(apply(a, b))


def test_random_expressions_match_fraction_arithmetic():
    rng = random.Random(7)
    for _ in range(1500):
        try:
            text, _, value = generate_expression(rng, 4)
        except ZeroDivisionError:
            continue
        error = abs(Fraction(calculator(text)) - value)
        assert error == 0 if 10**30 % value.denominator == 0 else error <= abs(value) / 10**14, text


def test_percentages_separators_and_fractions_are_correct_or_rejected():
    rng, right = random.Random(11), 0
    for _ in range(300):
        a, b, c, d = (Fraction(rng.randint(2, 10 ** rng.randint(1, 7))) for _ in range(4))
        A, B, C, D = (format(int(number), rng.choice([",", ""])) for number in (a, b, c, d))
        intended = {
            f"{A}% of {B}": a / 100 * b,
            f"{A} - {B}% of {C}": a - b / 100 * c,
            f"{A} / {B}% of {C}": a / (b / 100 * c),
            f"{A} * (1 + {B}%)": a * (1 + b / 100),
            f"{A} + ({B}%)": a * (1 + b / 100),
            f"{A}/{B} ÷ {C}/{D}": a / b / (c / d),
            f"{A}/{B} + {C}/{D}": a / b + c / d,
            f"{A}/{B} of {C}": a / b * c,
            f"round({A}*{B})": a * b,
            f"max({A}, {B} * {C})": max(a, b * c),
        }
        for text, value in intended.items():
            result = calculator(text)
            if not result.startswith("Error:"):
                right += 1
                assert abs(Fraction(result) - value) <= abs(value) / 10**14, text
    assert right > 1500


TRANSCENDENTAL_FUNCTIONS = ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp"]


@pytest.mark.parametrize("name", [*TRANSCENDENTAL_FUNCTIONS, "degrees", "radians", "cbrt"])
def test_functions_match_the_math_module(name):
    rng = random.Random(3)
    for value in [0, 1, -1, *(round(rng.uniform(-1, 1), 4) for _ in range(20))]:
        assert float(calculator(f"{name}({value})")) == pytest.approx(getattr(math, name)(value), rel=1e-13)


def test_integer_square_roots_are_exact():
    rng = random.Random(5)
    for _ in range(100):
        value = rng.randrange(2, 10 ** rng.randint(1, 40)) ** 2 + rng.choice([-1, 0, 1])
        assert calculator(f"floor(sqrt({value}))") == str(math.isqrt(value))


@pytest.mark.parametrize("day_count", [0, 2, 100, 250, 360])
def test_date_without_a_year_is_counted_from_today(day_count):
    later, earlier = date.today() + timedelta(day_count), date.today() - timedelta(day_count)
    assert calculator(f"{later:%B} {later.day} - today") == f"{day_count} days"
    assert calculator(f"today - {earlier.day} {earlier:%b}") == f"{day_count} days"
