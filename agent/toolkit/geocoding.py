"""Resolve a city's name with Open-Meteo's geocoder."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from ..settings import get_setting
from . import ToolError
from .services import fetch_json

type Location = dict[str, Any]
STATES = """al alabama,ak alaska,az arizona,ar arkansas,ca california,co colorado,ct connecticut,de delaware,
dc district of columbia,fl florida,ga georgia,hi hawaii,id idaho,il illinois,in indiana,ia iowa,ks kansas,
ky kentucky,la louisiana,me maine,md maryland,ma massachusetts,mi michigan,mn minnesota,ms mississippi,
mo missouri,mt montana,ne nebraska,nv nevada,nh new hampshire,nj new jersey,nm new mexico,ny new york,
nc north carolina,nd north dakota,oh ohio,ok oklahoma,or oregon,pa pennsylvania,ri rhode island,
sc south carolina,sd south dakota,tn tennessee,tx texas,ut utah,vt vermont,va virginia,wa washington,
wv west virginia,wi wisconsin,wy wyoming,ab alberta,bc british columbia,mb manitoba,nb new brunswick,
nl newfoundland and labrador,ns nova scotia,on ontario,pe prince edward island,qc quebec,sk saskatchewan,
nsw new south wales,qld queensland,sa south australia,tas tasmania,vic victoria,wa western australia"""
STATE_CODES = {name: code for code, name in (entry.split(None, 1) for entry in STATES.split(","))}
COUNTRY_ALIASES = {
    "US": ["usa", "america", "united states of america"],
    "GB": ["uk", "britain", "great britain"],
    "AE": ["uae"],
    "NL": ["holland"],
    "CZ": ["czech republic"],
    "TR": ["turkey"],
    "KR": ["korea"],
}


def find_location(text: str) -> Location:
    """Return the location that `text` names, such as "Paris, Texas", or raise `ToolError`."""
    if not normalize_name(text) or len(text) > 200:
        raise ToolError("give the name of one city, in at most 200 characters.")
    name, _, qualifier = (part.strip() for part in text.partition(","))
    hits = fetch_locations(text.strip(" ,"))
    if location := select_location(hits, name, qualifier):
        return location
    # Older geocoders know only bare names, and none takes "White Plains NY": split it and match here.
    for bare_name, region in split_qualifiers(name, qualifier):
        candidates = fetch_locations(bare_name)
        if location := select_location(candidates, bare_name, region):
            return location
        hits = hits or (candidates if qualifier else [])
    others = f" Similar names: {'; '.join(map(format_location, hits[:3]))}." if hits else ""
    raise ToolError(f"no place called {text!r} was found. Check the spelling, as 'City, Country'.{others}")


def split_qualifiers(name: str, qualifier: str) -> Iterator[tuple[str, str]]:
    """Yield pairs of a bare name and its region, with up to three trailing words of `name` moved to the region."""
    if qualifier and name:
        yield name, qualifier
    words = name.split()
    for word_count in (1, 2, 3):
        if word_count < len(words):
            yield " ".join(words[:-word_count]), " ".join([*words[-word_count:], qualifier])


def format_location(location: Location) -> str:
    """Return the name, region and country of `location`."""
    parts = (location.get("name"), location.get("admin1"), location.get("country") or location.get("country_code"))
    return ", ".join(dict.fromkeys(filter(None, parts)))


def fetch_locations(name: str) -> list[Location]:
    """Return the geocoder's hits for `name`."""
    url = get_setting("AGENT_GEOCODING_URL", "https://geocoding-api.open-meteo.com/v1/search")
    hits = fetch_json("the weather service", url, name=name, count=100).get("results") or []
    return [hit for hit in hits if None not in (hit.get("latitude"), hit.get("longitude"))]


def select_location(hits: list[Location], name: str, qualifier: str) -> Location | None:
    """Return the first hit whose region or country matches `qualifier`."""
    if not normalize_name(qualifier):
        return hits[0] if hits else None
    # The best hit may go by another name (Bombay, Mumbai); further down, such a hit is another town.
    named = [
        hit
        for hit in hits
        if hit is hits[0] or f"{normalize_name(hit.get('name'))} ".startswith(f"{normalize_name(name)} ")
    ]
    for get_labels in (get_state_labels, get_all_labels):  # in a conflict the state wins: CA is California, then Canada
        for hit in named:
            any_label = "|".join(filter(None, map(normalize_name, get_labels(hit))))
            if re.fullmatch(f"(?:(?:{any_label}) )+", f"{normalize_name(qualifier)} "):
                return hit
    return None


def get_state_labels(location: Location) -> list[str | None]:
    """Return the names of the state of `location`."""
    state = normalize_name(location.get("admin1"))
    return [state, state.removesuffix(" region"), STATE_CODES.get(state)]


def get_all_labels(location: Location) -> list[str | None]:
    """Return the names of every region that contains `location`."""
    fields = [location.get(field) for field in ("admin2", "admin3", "country", "country_code")]
    return [*get_state_labels(location), *fields, *COUNTRY_ALIASES.get(location.get("country_code", ""), [])]


def normalize_name(text: str | None) -> str:
    """Return `text` in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", (text or "").casefold())
    words = re.findall(r"\w+", re.sub("[.\u0300-\u036f]", "", letters))
    return " ".join(words).removeprefix("the ")
