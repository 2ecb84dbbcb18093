"""Exact arithmetic on fractions. A value that has no short exact form becomes a 300-digit decimal."""

import decimal
import functools
import math
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

type Number = Fraction | Decimal  # a Decimal is an approximation
type Function = Callable[..., Number | int]

MAX_BITS = 10_000  # about 3,000 digits: fast to compute, and it fits in a result
MAX_ROUNDED = 10**100  # above this, rounding an approximation could depend on digits that it lacks
CONTEXT = Context(
    prec=300, traps=[decimal.Overflow, decimal.Underflow, decimal.InvalidOperation, decimal.DivisionByZero]
)


def apply_function(function: Function, *operands: Number) -> Number:
    """Call `function` on the `operands` as fractions. The result is exact only if they and the function are."""
    approximations = [operand.copy_abs() for operand in operands if isinstance(operand, Decimal)]
    with decimal.localcontext(CONTEXT):
        result = function(*map(Fraction, operands))
    if not approximations and not isinstance(result, Decimal) and _count_bits(result) <= MAX_BITS:
        return Fraction(result)
    result = result if isinstance(result, Decimal) else _approximate(result)
    if (result and abs(result.adjusted()) > 3000) or (function in STEP_FUNCTIONS and sum(approximations) > MAX_ROUNDED):
        raise OverflowError
    rounded = Context(prec=280).normalize(result)  # without the error in its last digits, sqrt(2)^2 is 2
    return rounded if len(rounded.as_tuple().digits) < 100 else result


def power(base: Fraction, exponent: Fraction) -> Number:
    """Return `base` to the power of `exponent`, exactly where the result is short."""
    if exponent.is_integer() and (_count_bits(base) - 1) * abs(exponent) <= MAX_BITS:
        return base**exponent.numerator
    sign = -1 if base < 0 and exponent.numerator % 2 else 1
    if base < 0 and exponent.denominator % 2 == 0:
        raise ValueError
    return sign * _approximate(abs(base)) ** _approximate(exponent)


def format_number(value: Number) -> str:
    """Return every digit of a short terminating decimal, or else 15 significant digits."""
    if isinstance(value, Decimal) and abs(value) > MAX_ROUNDED:
        return f"{Context(prec=15).normalize(value):e}"
    value = Fraction(value)
    integer_digits = len(str(abs(int(value))))
    terminates = 10**30 % value.denominator == 0
    context = Context(prec=integer_digits + 30 if terminates else max(15, integer_digits + 2))
    rounded = context.normalize(context.divide(value.numerator, value.denominator))
    return f"{rounded:f}" if terminates or rounded.adjusted() > -10 else f"{rounded:e}"


def _approximate(value: Fraction | int) -> Decimal:
    return CONTEXT.divide(value.numerator, value.denominator)


def _count_bits(value: Fraction | int) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _require_integer(value: Fraction | int, maximum: int | None = None) -> int:
    if not value.is_integer() or (maximum and abs(int(value)) > maximum):
        raise OverflowError if value.is_integer() else ValueError
    return int(value)


def _compute_sqrt(value: Fraction) -> Number:
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return root if root * root == value else _approximate(value).sqrt()


def _compute_log(value: Fraction, base: Fraction | int | None = None) -> Decimal:
    if value <= 0:
        raise ValueError
    return _approximate(value).ln() / (1 if base is None else _compute_log(Fraction(base)))


def _round_half_up(value: Fraction, digits: Fraction | int = 0) -> Fraction:
    scale = Fraction(10) ** _require_integer(digits, 100)
    return math.floor(abs(value) * scale + Fraction(1, 2)) / scale * (1 if value >= 0 else -1)


def _compute_sin(angle: Fraction, quarter_turns: int = 0) -> Decimal:
    """Sum the Taylor series. What is left of sin(pi) is rounding error, and becomes 0."""
    x = term = total = (_approximate(angle) + quarter_turns * _compute_pi() / 2) % (2 * _compute_pi())
    for n in range(2, 300, 2):
        term *= -x * x / (n * (n + 1))
        total += term
    return total if abs(total) > abs(x) / 10**250 else Decimal(0)


def _compute_angle(y: Fraction | Decimal, x: Decimal) -> Decimal:
    """Return the angle of the point (x, y): halve it until the Taylor series of the arctangent converges quickly."""
    y = _approximate(Fraction(y))
    for _ in range(9):
        x += (x * x + y * y).sqrt()
    return 512 * Decimal(sum((-1) ** n * (y / x) ** (2 * n + 1) / (2 * n + 1) for n in range(70)))


@functools.cache
def _compute_pi() -> Decimal:
    with decimal.localcontext(CONTEXT):
        return 4 * _compute_angle(Decimal(1), Decimal(1))


CONSTANTS: dict[str, Callable[[], Decimal]] = {"pi": _compute_pi, "e": lambda: CONTEXT.exp(1)}
STEP_FUNCTIONS = (math.floor, math.ceil, _round_half_up, operator.floordiv, operator.mod)
UNARY_FUNCTIONS: dict[str, Function] = {
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "factorial": lambda x: math.factorial(_require_integer(x, 1100)),
    "sqrt": _compute_sqrt,
    "cbrt": lambda x: power(x, Fraction(1, 3)),
    "exp": lambda x: _approximate(x).exp(),
    "ln": lambda x: _compute_log(x),
    "log2": lambda x: _compute_log(x, 2),
    "log10": lambda x: _compute_log(x, 10),
    "sin": lambda x: _compute_sin(x),
    "cos": lambda x: _compute_sin(x, 1),
    "tan": lambda x: _compute_sin(x) / _compute_sin(x, 1),
    "asin": lambda x: _compute_angle(x, _approximate(1 - x * x).sqrt()),
    "acos": lambda x: _compute_pi() / 2 - _compute_angle(x, _approximate(1 - x * x).sqrt()),
    "atan": lambda x: _compute_angle(x, Decimal(1)),
    "sinh": lambda x: (_approximate(x).exp() - _approximate(-x).exp()) / 2,
    "cosh": lambda x: (_approximate(x).exp() + _approximate(-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / (_approximate(2 * x).exp() + 1),
    "degrees": lambda x: _approximate(x) * 180 / _compute_pi(),
    "radians": lambda x: _approximate(x) * _compute_pi() / 180,
}
MULTI_ARGUMENT_FUNCTIONS: dict[str, Function] = {
    "round": _round_half_up,
    "log": _compute_log,
    "pow": power,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values),
    "mean": lambda *values: Fraction(sum(values), len(values)),
    "gcd": lambda *values: math.gcd(*map(_require_integer, values)),
    "lcm": lambda *values: math.lcm(*map(_require_integer, values)),
}
