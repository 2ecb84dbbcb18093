"""Parse and evaluate an arithmetic expression, as people and models type it. It cannot execute code."""

import decimal
import operator
import re
from fractions import Fraction

from . import ToolError
from .arithmetic import (
    CONSTANTS,
    MULTI_ARGUMENT_FUNCTIONS,
    UNARY_FUNCTIONS,
    Number,
    apply_function,
    format_number,
    power,
)
from .dates import evaluate_dates
from .units import convert_units

MAX_LENGTH = 2000
SYNTAX = "Write only numbers and operators."  # with no example: a model that lacks a number would copy it
SYMBOLS = {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "π": " pi ", "²": "^2 ", "³": "^3 "}
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
GROUPED_NUMBER = r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!,?\d)"
TOKEN = rf"{NUMBER}|x(?![a-z])|[a-z_]\w*|\*\*|//|\S"
PRODUCTS = {"/": operator.truediv, "//": operator.floordiv, "mod": operator.mod}
PRODUCTS |= dict.fromkeys(("*", "x", "of"), operator.mul)
FUNCTIONS = UNARY_FUNCTIONS | MULTI_ARGUMENT_FUNCTIONS
# Ambiguous notations, each with its error message.
AMBIGUOUS = {
    r"(?:÷|\s/|/\s)\s*-?[\d.,]+/[\d.(]": "dividing by a fraction is ambiguous. Write (3/4) / (1/2).",
    r"(?:\^|\*\*)\s*-?1/\d": "a fraction as a power is ambiguous. Write 8^(1/3).",
    r"\d%(?:\s+[\d.$€£]|\s*\()": "that % could be a percentage or a remainder. Write 20% of 50, or 20 mod 50.",
}


def evaluate_expression(expression: str) -> str:
    """Return the value of `expression` as text, or raise `ToolError`."""
    if len(expression) > MAX_LENGTH:
        raise ToolError(f"the expression is over {MAX_LENGTH:,} characters. Work it out in parts.")
    expression = expression.strip().strip("=? ")
    return convert_units(expression, _evaluate_number) or evaluate_dates(expression.lower(), _evaluate_number)


def _evaluate_number(expression: str) -> str:
    try:
        parser = Parser(tokenize(expression.lower()))
        value = parser.parse_sum()
        parser.expect("")
        return format_number(value)
    except ZeroDivisionError:
        raise ToolError("division by zero is undefined, so this has no result.") from None
    except OverflowError, decimal.Overflow, decimal.Underflow:
        raise ToolError("the result is too large or too small to compute. Use smaller numbers.") from None
    except ValueError, decimal.InvalidOperation:
        raise ToolError("this is undefined: a root, log or function got a number outside its range.") from None
    except RecursionError:
        raise ToolError("the expression is nested too deeply. Work it out in parts.") from None


def tokenize(text: str) -> list[str]:
    """Split lower-case `text` into numbers, names and operators."""
    if re.search(r"\b0x|!!|[²³]{2}", text):
        raise ToolError(f"that notation is not supported. {SYNTAX}")
    for pattern, message in AMBIGUOUS.items():
        if re.search(pattern, text):
            raise ToolError(message)
    text = re.sub(r"\b(?:math|np|numpy)\.|[$€£](?=\d)", " ", text.translate(str.maketrans(SYMBOLS)))
    # A % that an operand follows is the remainder; any other is a percentage.
    text = re.sub(r"%(?=\s*(?!(?:of|x|mod)\b)[\w(.√])|(?<=\s)%(?=\s*[-+]\S)", " mod ", text)
    text = re.sub(r"\b(min|max|sum|mean|gcd|lcm|pow)\(([\d,.]+)\)", separate_arguments, text)
    tokens: list[str] = []
    in_arguments = [False]
    for match in re.finditer(f"{GROUPED_NUMBER}|{TOKEN}", text):
        token = match[0]
        if token == "(":
            in_arguments.append(bool(tokens) and tokens[-1] in MULTI_ARGUMENT_FUNCTIONS)
        elif token == ")" and len(in_arguments) > 1:
            in_arguments.pop()
        if in_arguments[-1] and re.compile(r"\d{1,3},\d{3}(?!\d)").match(text, match.start()):
            raise ToolError("a comma there could mark thousands. Write round(1250), or max(1, 250) with a space.")
        tokens.append(token.replace(",", "") or token)
    return tokens


def separate_arguments(call: re.Match[str]) -> str:
    """These functions need several arguments, so read max(1,234) as two."""
    # In sum(1,250,2,500), each one-digit number may be the thousands of the next.
    is_ambiguous = re.search(r",0\d", call[2]) or re.fullmatch(r"(?:\d,\d{3},)+\d,\d{3}", call[2])
    return call[0] if is_ambiguous else call[0].replace(",", ", ")


class Parser:
    """A recursive descent parser. Each parse method returns the value of what it consumed."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]
        self.is_percentage = False  # whether the last operand was a bare percentage

    def accept(self, *expected: str) -> str:
        """Consume and return the next token if it is one of `expected`, or else return ""."""
        return self.tokens.pop() if self.tokens[-1] in expected else ""

    def expect(self, expected: str) -> None:
        """Consume the token `expected`, or raise `ToolError`."""
        if self.tokens[-1] != expected:
            raise self.build_syntax_error()
        self.accept(expected)

    def build_syntax_error(self) -> ToolError:
        """Return the error for an unexpected next token."""
        token = self.tokens[-1]
        if token == ",":
            return ToolError("a comma there is ambiguous. Use a point for decimals, and give one expression.")
        if token.isidentifier():
            known = f" The functions are {', '.join(FUNCTIONS)}." if self.tokens[-2] == "(" else ""
            return ToolError(f"unknown word {token!r}. {SYNTAX}{known}")
        return ToolError(f"unexpected {repr(token) if token else 'end of the expression'}. {SYNTAX}")

    def parse_sum(self) -> Number:
        """Parse terms joined by + and -."""
        value = self.parse_product()
        while sign := self.accept("+", "-"):
            was_percentage, term = self.is_percentage, self.parse_product()
            # 100 + 10% is 110 or 100.1, whereas both readings agree on 1 + 10%.
            if was_percentage != self.is_percentage and 1 not in (value, term):
                raise ToolError("adding a percentage is ambiguous. Write 80 + 5% of 80, or 80 + 0.05.")
            self.is_percentage = was_percentage and self.is_percentage
            value = apply_function(operator.add if sign == "+" else operator.sub, value, term)
        return value

    def parse_product(self) -> Number:
        """Parse factors joined by *, / and their synonyms."""
        value, symbol = self.parse_unary(), ""
        while True:
            after_division = symbol in ("/", "//", "mod")
            if self.tokens[-1] in ("(", "√", *CONSTANTS, *FUNCTIONS):
                if after_division:
                    raise ToolError("a/b(c) is ambiguous. Write a/(b*c) or (a/b)*c.")
                symbol = "*"
            elif self.tokens[-1] == "of" and after_division and self.is_percentage:
                raise ToolError("a / b% of c is ambiguous. Write a / (b% of c).")
            elif self.tokens[-1] in PRODUCTS:
                symbol = self.accept(*PRODUCTS)
            else:
                self.is_percentage = self.is_percentage and not symbol
                return value
            value = apply_function(PRODUCTS[symbol], value, self.parse_unary())

    def parse_unary(self) -> Number:
        """Parse a sign, an atom, and any factorial, percent sign or exponent."""
        if sign := self.accept("+", "-"):
            return apply_function(operator.neg if sign == "-" else operator.pos, self.parse_unary())
        value = self.parse_atom()
        if self.accept("!"):
            value = apply_function(FUNCTIONS["factorial"], value)
        if self.accept("%"):
            value = apply_function(operator.truediv, value, Fraction(100))
            self.is_percentage = True
        if self.accept("^", "**"):
            value = apply_function(power, value, self.parse_unary())
            self.is_percentage = False
        return value

    def parse_atom(self) -> Number:
        """Parse a number, a constant, a function call or a parenthesized expression."""
        self.is_percentage = False
        if name := self.accept(*CONSTANTS):
            return CONSTANTS[name]()
        if self.accept("√"):
            return apply_function(FUNCTIONS["sqrt"], self.parse_atom())
        if name := self.accept(*FUNCTIONS):
            return self.parse_call(name)
        if self.accept("("):
            value = self.parse_sum()
            self.expect(")")
            return value
        if not re.fullmatch(NUMBER, self.tokens[-1]):
            raise self.build_syntax_error()
        digits, _, exponent = self.accept(self.tokens[-1]).partition("e")
        return apply_function(
            operator.mul, Fraction(digits), apply_function(power, Fraction(10), Fraction(exponent or 0))
        )

    def parse_call(self, name: str) -> Number:
        """Parse the arguments of the function `name`, and apply it."""
        self.expect("(")
        arguments = [self.parse_sum()]
        while self.accept(","):
            arguments.append(self.parse_sum())
        self.expect(")")
        self.is_percentage = False
        try:
            return apply_function(FUNCTIONS[name], *arguments)
        except TypeError:
            raise ToolError(f"{name} does not take {len(arguments)} argument(s). Check the commas.") from None
