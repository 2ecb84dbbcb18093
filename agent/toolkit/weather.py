"""Open-Meteo's forecast, as a few short lines."""

from typing import Any

from ..settings import get_setting
from . import ToolError, geocoding
from .services import fetch_json

CREDIT = "Source: https://open-meteo.com/"
WMO_CODES = """0 clear,1 mainly clear,2 partly cloudy,3 overcast,45 fog,48 rime fog,51 light drizzle,53 drizzle,
55 dense drizzle,56 light freezing drizzle,57 dense freezing drizzle,61 light rain,63 rain,65 heavy rain,
66 light freezing rain,67 heavy freezing rain,71 light snow,73 snow,75 heavy snow,77 snow grains,
80 light showers,81 showers,82 violent showers,85 light snow showers,86 heavy snow showers,95 thunderstorm,
96 thunderstorm with light hail,97 heavy thunderstorm,99 thunderstorm with heavy hail"""
WMO_DESCRIPTIONS = {
    int(code): description for code, description in (entry.split(None, 1) for entry in WMO_CODES.split(","))
}
TIMES = {"now": ["now"], "today": ["now", "today"], "tomorrow": ["tomorrow"], "all": ["now", "today", "tomorrow"]}
CURRENT_FIELDS = {
    "temperature_2m": "temperature {}",
    "weather_code": "{}",
    "wind_speed_10m": "wind {}",
    "relative_humidity_2m": "humidity {}",
}
DAILY_FIELDS = {
    "temperature_2m_max": "high {}",
    "temperature_2m_min": "low {}",
    "precipitation_probability_max": "chance of rain {}",
    "weather_code": "{}",
}


def fetch_report(city: str, about: str, when: str) -> str:
    """Return the weather in `city`, limited to the measurement `about` and the time `when`."""
    location = geocoding.find_location(city)
    forecast = fetch_json(
        "the weather service",
        get_setting("AGENT_FORECAST_URL", "https://api.open-meteo.com/v1/forecast"),
        latitude=location["latitude"],
        longitude=location["longitude"],
        current=",".join(CURRENT_FIELDS),
        daily=",".join(DAILY_FIELDS),
        timezone="auto",  # or "today" would be Greenwich's
        forecast_days=2,
    )
    current, daily = forecast.get("current") or {}, forecast.get("daily") or {}
    now = format_fields(select_fields(about, CURRENT_FIELDS), current, forecast.get("current_units") or {})
    lines = {"now": f"Now: {now}"} if now else {}
    today = (current.get("time") or "")[:10]
    days = [(index, date) for index, date in enumerate(daily.get("time") or []) if date >= today]
    for day, (index, date) in zip(("today", "tomorrow"), days, strict=False):
        values = {field: daily[field][index] for field in DAILY_FIELDS if index < len(daily.get(field) or [])}
        if text := format_fields(select_fields(about, DAILY_FIELDS), values, forecast.get("daily_units") or {}):
            lines[day] = f"{day.title()} ({date}): {text}"
    if not lines:
        raise ToolError(
            f"the weather service has no data for {geocoding.format_location(location)}. Try a city nearby."
        )
    requested = [lines.get(time, f"{time.title()}: no reading") for time in TIMES.get(when, TIMES["all"])]
    return "\n".join([f"Weather in {geocoding.format_location(location)}", *requested, CREDIT])


def select_fields(about: str, templates: dict[str, str]) -> dict[str, str]:
    """Return the requested measurement and the conditions. Given twenty numbers, a small model picks the wrong one."""
    requested = [field for field, template in templates.items() if about in field + template]
    return {field: templates[field] for field in [*requested, "weather_code"]} if requested else templates


def format_fields(templates: dict[str, str], values: dict[str, Any], units: dict[str, str]) -> str:
    """Fill in the templates of the fields that have a value."""
    known = [field for field in templates if values.get(field) is not None]
    return ", ".join(templates[field].format(format_value(field, values[field], units.get(field))) for field in known)


def format_value(field: str, value: Any, unit: str | None) -> str:
    """Return `value` with its unit."""
    if field == "weather_code":
        return WMO_DESCRIPTIONS.get(value, "unknown conditions")
    if field.startswith("wind"):
        return f"{value} {(unit or 'km/h').replace('mp/h', 'mph')}"
    if not field.startswith("temperature"):
        return f"{value}%"
    # Small models get the conversion wrong, so a result holds both scales.
    if unit == "°F":
        return f"{value} °F ({(value - 32) / 1.8:.1f} °C)"
    return f"{value} °C ({value * 1.8 + 32:.1f} °F)"
