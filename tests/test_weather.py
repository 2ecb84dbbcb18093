import pytest

from agent.tools import get_weather

from .conftest import load_capture
from .loopback import HttpResponse

FORECAST = {
    "current": {
        "time": "2026-05-02T01:00",
        "temperature_2m": -10,
        "weather_code": 71,
        "wind_speed_10m": 0,
        "relative_humidity_2m": None,
    },
    "daily": {"time": ["2026-05-02", "2026-05-03"], "temperature_2m_max": [0, None], "weather_code": [42, 95]},
}
LOCATIONS = [
    ("Portland", "Oregon", "United States", "US"),
    ("Portland", "Maine", "United States", "US"),
    ("Paris", "Île-de-France Region", "France", "FR"),
    ("Paris", "Texas", "United States", "US"),
    ("White Plains", "Maryland", "United States", "US"),
    ("White Plains", "New York", "United States", "US"),
    ("Springfield", "Nova Scotia", "Canada", "CA"),
    ("Springfield", "California", "United States", "US"),
    ("Seattle", "Washington", "United States", "US"),
    ("London", "Ontario", "Canada", "CA"),
    ("London", "England", "United Kingdom", "GB"),
]


def geocode_bare_names(request):
    """Knows only bare names."""
    hits = [
        dict(zip(("name", "admin1", "country", "country_code"), location, strict=True), latitude=index, longitude=0)
        for index, location in enumerate(LOCATIONS)
        if location[0].lower() == request.query["name"].lower()
    ]
    return {"results": hits} if hits else {}


def test_report_has_current_and_daily_values(start_web_services):
    received = start_web_services(geocoding=geocode_bare_names, forecast=FORECAST)
    assert get_weather("Portland, Maine").splitlines() == [
        "Weather in Portland, Maine, United States",
        "Now: temperature -10 °C (14.0 °F), light snow, wind 0 km/h",
        "Today (2026-05-02): high 0 °C (32.0 °F), unknown conditions",
        "Tomorrow (2026-05-03): thunderstorm",
        "Source: https://open-meteo.com/",
    ]
    assert (received[-1].query["latitude"], received[-1].query["timezone"]) == ("1", "auto")


@pytest.mark.parametrize(
    ("requested", "selected"),
    [
        ("portland", "Portland, Oregon"),
        ("Portland, ME", "Portland, Maine"),
        ("Paris, France", "Paris, Île-de-France"),
        ("Paris, ile de france", "Paris, Île-de-France"),
        ("Paris Texas U.S.A.", "Paris, Texas"),
        ("White Plains NY", "White Plains, New York"),
        ("White Plains New York, USA", "White Plains, New York"),
        ("Seattle, Washington, United States", "Seattle, Washington"),
        ("Springfield, CA", "Springfield, California"),
        ("London, UK", "London, England"),
        ("London, CA", "London, Ontario"),
    ],
)
def test_qualifier_selects_the_location(start_web_services, requested, selected):
    start_web_services(geocoding=geocode_bare_names, forecast=FORECAST)
    assert selected in get_weather(requested)


@pytest.mark.parametrize(
    "requested", ["Paris, Germany", "Paris Germany", "Paris, Texas, France", "Portland Bill", "Nowhere", "", ","]
)
def test_unmatched_qualifier_is_an_error(start_web_services, requested):
    start_web_services(geocoding=geocode_bare_names, forecast=FORECAST)
    assert get_weather(requested).startswith("Error:")


def test_city_name_is_url_encoded(start_web_services):
    received = start_web_services(geocoding={})
    get_weather("a&count=1#é")
    assert received[0].query == {"name": "a&count=1#é", "count": "100"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (HttpResponse({"error": True, "reason": "Daily limit exceeded"}, 429), "Daily limit"),
        (HttpResponse("<html>", 503), "503"),
        (HttpResponse("<html>"), "no data"),
        ({"current": None, "daily": None}, "no data for Paris"),
    ],
)
def test_service_error_names_its_cause(start_web_services, reply, cause):
    start_web_services(geocoding=geocode_bare_names, forecast=reply)
    assert get_weather("Paris").startswith("Error:") and cause in get_weather("Paris")


def test_unreachable_service_is_reported():
    assert get_weather("Paris").startswith("Error: the weather service could not be reached")


@pytest.mark.parametrize(
    ("name", "requested", "expected"),
    [
        ("paris", "Paris, France", "Paris, Île-de-France Region, France\n"),
        ("portland", "Portland, Maine", "Portland, Maine, United States\n"),
        ("portland", "Portland, Illinois", "Error: no place"),  # that hit is Blue Island
        ("springfield", "Springfield", "Springfield, Missouri"),
        ("springfield", "Springfield, IL", "Springfield, Illinois"),
        ("da_nang", "Đà Nẵng, Vietnam", "in Da Nang, Vietnam\n"),
        ("missing_fields", "Antarctica", "in Antarctica\n"),
        ("missing_fields", "Ile MacMurdo, TF", "Île MacMurdo, TF\n"),
        ("no_match", "Zzz", "Error: no place"),
    ],
)
def test_captured_locations(start_web_services, name, requested, expected):
    start_web_services(geocoding=load_capture(f"geocode_{name}.json"), forecast=FORECAST)
    assert expected in get_weather(requested)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("paris_current_daily", ["19.4 °C (66.9 °F), partly cloudy, wind 12.3 km/h, humidity 56%", "rain 0%"]),
        (
            "toronto_imperial",
            ["32.6 °F (0.3 °C)", "13.2 mph", "Today (2026-03-05): high 39.3", "Tomorrow (2026-03-06)"],
        ),
        ("nulls", ["no reading", "(2026-10-17): high 18.3 °C (64.9 °F), clear"]),
    ],
)
def test_captured_forecasts(start_web_services, name, expected):
    start_web_services(geocoding=geocode_bare_names, forecast=load_capture(f"forecast_{name}.json"))
    report = get_weather("Paris")
    assert [part for part in expected if part not in report] == []
    assert "None" not in report


@pytest.mark.parametrize(
    ("about", "when", "lines"),
    [
        ("wind", "now", ["Now: wind 0 km/h, light snow"]),
        ("temperature", "today", ["Now: temperature -10 °C (14.0 °F), light snow", "Today (2026-05-02): high 0 °C"]),
        ("wind", "tomorrow", ["Tomorrow (2026-05-03): thunderstorm"]),
    ],
)
def test_report_is_limited_to_requested_values(start_web_services, about, when, lines):
    start_web_services(geocoding=geocode_bare_names, forecast=FORECAST)
    output = get_weather("Paris", about, when).splitlines()[1:-1]
    assert all(line.startswith(start) for line, start in zip(output, lines, strict=True))


def test_oversized_response_is_rejected(start_web_services):
    start_web_services(geocoding=HttpResponse(b"x" * 100_000 for _ in range(5000)))
    assert "over 2 MB" in get_weather("Paris")


def test_code_97_is_a_heavy_thunderstorm(start_web_services):
    start_web_services(geocoding=geocode_bare_names, forecast={"current": {"weather_code": 97}})
    assert "heavy thunderstorm" in get_weather("Paris")
