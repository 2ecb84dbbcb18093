"""Unit conversion for the calculator, as in "2 lb 6 oz in g". A small model misremembers the factors."""

import re
from collections.abc import Callable
from fractions import Fraction

from . import ToolError

# Each base dimension is a prime, so that no two products of them are equal.
LENGTH, MASS, TIME, DATA = map(Fraction, (2, 3, 5, 7))
ENERGY = MASS * LENGTH**2 / TIME**2
# For each dimension, the names of its units and their sizes. Liquid measures are those of the US.
DEFINITIONS = {
    LENGTH: """m meter metre 1, km kilometer kilometre 1e3, cm centimeter centimetre 1e-2, mm 1e-3,
        in inch inches 0.0254, ft foot feet 0.3048, yd yard 0.9144, mi mile 1609.344""",
    LENGTH**2: "m2 sqm 1, km2 1e6, ft2 sqft 0.09290304, ha hectare 1e4, acre 4046.8564224",
    LENGTH**3: """m3 1, l liter litre 1e-3, ml 1e-6, gal gallon 0.003785411784, quart 0.000946352946,
        pint 0.000473176473, cup 0.0002365882365, tbsp 0.00001478676478125, tsp 0.00000492892159375""",
    MASS: """kg kilogram 1, g gram 1e-3, mg 1e-6, tonne 1e3, lb pound 0.45359237, oz ounce 0.028349523125,
        st stone 6.35029318""",
    TIME: "s sec second 1, ms 1e-3, min minute 60, h hr hour 3600, day 86400, week 604800",
    DATA: """bit 1, kbit 1e3, mbit Mb 1e6, gbit Gb 1e9, byte B 8, kB KB 8e3, MB 8e6, GB 8e9, TB 8e12,
        kib 8192, mib 8388608, gib 8589934592, tib 8796093022208""",
    LENGTH / TIME: "mph 0.44704, kph kmh 5/18, knot 463/900",
    DATA / TIME: "kbps 1e3, Mbps mbps 1e6, Gbps gbps 1e9",
    ENERGY: "j joule 1, kj 1e3, kcal 4184, wh 3600, kwh 3.6e6",
    ENERGY / TIME: "w watt 1, kw 1e3, hp 745.69987158227022",
    ENERGY / LENGTH**3: "pa 1, hpa 1e2, kpa 1e3, bar 1e5, atm 101325, psi 44482216152605/6451600000",
}
UNITS = {
    name: (Fraction(size), dimension)
    for dimension, entries in DEFINITIONS.items()
    for *names, size in map(str.split, entries.split(","))
    for name in names
}
IMPLIED_SUBUNITS = {"ft|foot|feet": "in", "lbs?": "oz", "st|stone": "lb"}  # as in "6 ft 2"
KELVIN_CONVERSIONS = {"c": ("1", "273.15"), "f": ("5 / 9", "459.67"), "k": ("1", "0")}  # the scale, and the offset
TEMPERATURE = r"(?i)(.*[\d)]) ?°?([cfk])(?:elsius|ahrenheit|elvin)? (?:in|to) °?([cfk])(?:elsius|ahrenheit|elvin)?"
UNIT = r"(?!x\b|mod\b|of\b)[A-Za-z]+[23]?(?:/[A-Za-z]+)?\b(?!\()"
QUANTITY = rf"(?<![\w.])(\d[\d,]*+\.?\d*+(?:e[-+]?\d+)?+|\.\d++) ?({UNIT})"


def convert_units(expression: str, evaluate_number: Callable[[str], str]) -> str | None:
    """Return the value of an `expression` that ends with "in" or "to" and a unit. Return None for any other."""
    if match := re.fullmatch(TEMPERATURE, expression):
        scale, offset = KELVIN_CONVERSIONS[match[2].lower()]
        target_scale, target_offset = KELVIN_CONVERSIONS[match[3].lower()]
        value = evaluate_number(f"(({match[1]}) + {offset}) * {scale} / ({target_scale}) - {target_offset}")
        return f"{value} {match[3].upper()}"
    if not (match := re.fullmatch(rf"(.+) (?:in|to) ({UNIT})", expression)):
        return None
    source, target = match.groups()
    for unit, subunit in IMPLIED_SUBUNITS.items():
        source = re.sub(rf"((?<![a-z])(?:{unit}) ?[\d.]+)$", rf"\1 {subunit}", source)
    # Scaling the base units changes the value unless the dimensions agree.
    values = {
        evaluate_number(f"({_replace_units(source, is_scaled)}) / {_format_size(target, is_scaled)}")
        for is_scaled in (False, True)
    }
    if len(values) > 1:
        raise ToolError(f"that quantity cannot be expressed in {target}. Give each number its unit.")
    return f"{values.pop()} {target}"


def _replace_units(text: str, is_scaled: bool) -> str:
    def replace_quantities(match: re.Match[str]) -> str:
        """Adjacent quantities are added, as in 2 lb 6 oz."""
        terms = [f"{number} * {_format_size(unit, is_scaled)}" for number, unit in re.findall(QUANTITY, match[0])]
        return f"({' + '.join(terms)})"

    return re.sub(rf"{QUANTITY}(?: {QUANTITY})*", replace_quantities, text)


def _format_size(unit: str, is_scaled: bool) -> str:
    sizes = []
    for name in unit.split("/"):
        entry = UNITS.get(name) or UNITS.get(name.lower()) or UNITS.get(name.lower().removesuffix("s"))
        if not entry:
            raise ToolError(f"unknown unit {name!r}. Write only numbers and operators.")
        size, dimension = entry
        sizes.append(f"({size * dimension if is_scaled else size})")
    return f"({' / '.join(sizes)})"
