"""The six tools. The model sees a function's name, parameters and docstring, and never its code.

`declare` attaches metadata: whether a tool `writes` data, or `sends` its arguments over the network. Its other
keywords, which functions/metadata.py defines, mostly help a small model to choose a call.
"""

from collections.abc import Callable
from typing import Literal

from .functions.metadata import declare
from .toolkit import few_shot, hints, return_errors_as_text

# Lazy, so that a run loads only the tools that it uses.
lazy from .toolkit import expressions, files, notes, search, weather


@declare(writes=False, sends=True, service="the weather service (Open-Meteo)", examples=few_shot.WEATHER)
@return_errors_as_text
def get_weather(
    city: str,
    about: Literal["temperature", "wind", "humidity", "rain", "all"] = "all",
    when: Literal["now", "today", "tomorrow", "all"] = "all",
) -> str:
    """Get how hot, cold, windy, humid or rainy it is in a city.

    Args:
        city: its name, with the state or country if the user gave one
        about: the reading that is asked about
        when: the time that is asked about
    """
    return weather.fetch_report(city, about, when)


@declare(writes=False, sends=False, private=False, examples=few_shot.CALCULATOR, arithmetic="expression")
@return_errors_as_text
def calculator(expression: str) -> str:
    """Work out arithmetic, dates or units, when you have all the numbers.

    Args:
        expression: numbers, + - * / ^ ( ), functions such as sqrt; or today + 30 days, 2031-05-17 - today, 3 km in ft
    """
    return expressions.evaluate_expression(expression)


@declare(
    writes=True,
    sends=False,
    private=False,
    alias="remember",
    examples=few_shot.SAVE_NOTE,
    confirm="Does any part of it ask you to save, note down or remember something?",
)
@return_errors_as_text
def save_note(text: str) -> str:
    """Save a note, only when the user asks you to remember something.

    Args:
        text: the whole fact to keep
    """
    return notes.append_note(text)


@declare(writes=False, sends=False, alias="recall", examples=few_shot.READ_NOTES, hint=hints.has_matching_note)
@return_errors_as_text
def read_notes(search: str = "") -> str:
    """Read the saved notes, for any question about the user's own life.

    Args:
        search: words to look for, or the day that a note was saved
    """
    return notes.search_notes(search)


@declare(
    writes=False,
    sends=False,
    examples=few_shot.READ_FILE,
    hint=hints.require_named_files,
    choices=hints.list_path_choices,
)
@return_errors_as_text
def read_file(path: str, part: int = 1, find: str = "") -> str:
    """Read a text file, or a directory.

    Args:
        path: its path, from the current directory
        part: which part of a long file
        find: words to look for; a long file then gives its best passages and the number of matches
    """
    return files.read_path(path, part, find)


@declare(
    writes=False,
    sends=True,
    service="the search service (DuckDuckGo or Wikipedia)",
    alias="search",
    examples=few_shot.WEB_SEARCH,
)
@return_errors_as_text
def web_search(query: str) -> str:
    """Search the web for prices, products, news, people and places.

    Args:
        query: a few words
    """
    return search.search_web(query)


TOOLS: list[Callable[..., str]] = [get_weather, calculator, save_note, read_notes, read_file, web_search]
