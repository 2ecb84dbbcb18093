"""Mock weather and search services, which serve the fictional data of one task."""

import html
import random
import re
from datetime import date, timedelta

from .task import Page

UNRELATED_PAGES = [
    Page("", "Top 10 things to know this week", "Our editors pick the stories and guides that are worth your time."),
    Page("", "Community forum: recent questions", "Browse 240 open threads, or sign in to ask your own question."),
]
PARTLY_CLOUDY = 2  # WMO weather code


def build_response(task, request):
    """Return the response to `request`, whose path names the service."""
    match request.path.strip("/"):
        case "geocoding":
            return geocode_city(task.cities, request.query["name"])
        case "forecast":
            return build_forecast(task.cities[int(float(request.query["latitude"]))])
        case "search":
            return render_results(task.pages, request.form["q"])
    return {"query": {"search": []}}  # Wikipedia


def geocode_city(cities, name):
    """Return the cities called `name`. The latitude holds the city's index."""
    results = [
        {
            "name": city.name,
            "admin1": city.region,
            "country": city.country,
            "country_code": city.country_code,
            "latitude": index,
            "longitude": 0,
        }
        for index, city in enumerate(cities)
        if name.casefold() in map(str.casefold, (city.name, *city.aliases))
    ]
    return {"results": results} if results else {}


def build_forecast(city):
    today = date.today()
    return {
        "current": {
            "time": f"{today}T14:00",
            "temperature_2m": city.temperature,
            "weather_code": PARTLY_CLOUDY,
            "wind_speed_10m": city.wind,
            "relative_humidity_2m": city.humidity,
        },
        "daily": {
            "time": [str(today), str(today + timedelta(1))],
            "weather_code": [PARTLY_CLOUDY] * 2,
            "temperature_2m_max": city.high,
            "temperature_2m_min": city.low,
            "precipitation_probability_max": city.rain_chance,
        },
    }


def render_results(pages, query):
    results = [page for page in pages if re.search(page.query_pattern, query, re.IGNORECASE)] + UNRELATED_PAGES
    random.Random(results[0].title).shuffle(results)
    return "".join(
        f'<div class="result web-result"><a class="result__a" href="https://example.org/{index}">'
        f'{html.escape(page.title)}</a><a class="result__snippet">{html.escape(page.snippet)}</a></div>'
        for index, page in enumerate(results)
    )
