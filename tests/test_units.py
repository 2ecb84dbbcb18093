import itertools
import math

import pytest

from agent.toolkit.units import UNITS
from agent.tools import calculator

CONVERSIONS = {
    "6 ft 2 in in cm": "187.96 cm",
    "6 ft 2 in cm": "187.96 cm",
    "10 st 4 in lb": "144 lb",
    "6ft 2in to m": "1.8796 m",
    "2 x 3 feet in inches": "72 inches",
    "1,500 m in km": "1.5 km",
    "20% of 3 kg in g": "600 g",
    "3 ft * 4 ft in m2": "1.11483648 m2",
    "1 acre in sqft": "43560 sqft",
    "1 gallon in cups": "16 cups",
    "1 cup in tsp": "48 tsp",
    "1 stone in oz": "224 oz",
    "60 mph in km/h": "96.56064 km/h",
    "10 knots in kph": "18.52 kph",
    "9 GB / 100 Mbit/s in minutes": "12 minutes",
    "1 MB in Mb": "8 Mb",
    "1 TiB in MiB": "1048576 MiB",
    "2 kW * 90 min in kWh": "3 kWh",
    "1 atm in psi": "14.6959487755134 psi",
    "212 F in C": "100 C",
    "-40°C to fahrenheit": "-40 F",
    "300 K in C": "26.85 C",
}


@pytest.mark.parametrize(("expression", "expected"), CONVERSIONS.items())
def test_conversion(expression, expected):
    assert calculator(expression) == expected


@pytest.mark.parametrize("expression", ["1 m + 1 kg in m", "5 * 12 + 9 in cm", "100 USD in EUR", "1 mb in bit", "3 km"])
def test_wrong_unknown_or_missing_unit_is_an_error(expression):
    assert calculator(expression).startswith("Error:")


def test_units_convert_only_within_their_dimension():
    names = list({definition: name for name, definition in UNITS.items()}.values())[::3]
    for source, target in itertools.product(names, repeat=2):
        result = calculator(f"7 {source} in {target}")
        (source_size, source_dimension), (target_size, target_dimension) = UNITS[source], UNITS[target]
        if source_dimension == target_dimension:
            assert math.isclose(float(result.split()[0]), 7 * source_size / target_size)
        else:
            assert "cannot be expressed" in result
