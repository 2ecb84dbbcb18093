"""Web search without an API key: DuckDuckGo's HTML page, or Wikipedia when that is blocked."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import parse_qs, quote, urlsplit

from ..functions.call_context import report_coverage
from ..settings import get_setting
from ..util.text import truncate_line
from . import ToolError
from .services import fetch_json, fetch_text

MAX_HITS = 5
type Hit = dict[str, str]  # title, link, snippet


def search_web(query: str) -> str:
    """Return the top results for `query`."""
    query = " ".join(word.lstrip("!") for word in query.split()).strip()  # a !bang would redirect
    if not 0 < len(query) < 500:
        raise ToolError("the query must have 1 to 499 characters. Search for a few words.")
    try:
        if results := format_hits(search_duckduckgo(query)):
            return results
        report_coverage("", 0)
        return "No results were found. Try other words."
    except ToolError as error:
        cause = str(error).partition(". ")[0]
    try:
        results = format_hits(search_wikipedia(query))
    except ToolError as error:
        raise ToolError(f"{cause}, and {error}") from None
    if not results:
        raise ToolError(f"{cause}, and Wikipedia has no such article. Try other words.")
    return f"{cause}, so these results are from Wikipedia only.\n{results}"


def format_hits(hits: list[Hit]) -> str:
    """Return the title, link and snippet of each hit."""
    return "\n".join(
        f"- {truncate_line(hit['title'], 120)} ({hit['link']})\n  {truncate_line(hit['snippet'], 300)}".rstrip()
        for hit in hits[:MAX_HITS]
    )


def search_duckduckgo(query: str) -> list[Hit]:
    """Return DuckDuckGo's hits, without advertisements."""
    url = get_setting("AGENT_SEARCH_URL", "https://html.duckduckgo.com/html/")
    status, text = fetch_text("DuckDuckGo", "POST", url, data={"q": query, "b": ""})
    page = ResultsParser()
    page.feed(text)
    # Pages echo the query, so only their structure can tell an empty search from a challenge.
    if not page.blocks:
        is_blocked = status < 500
        raise ToolError("DuckDuckGo blocked the search" if is_blocked else "DuckDuckGo is unavailable")
    return [hit for hit in page.blocks if hit["link"] and "ad" not in hit and "duckduckgo.com/y.js" not in hit["link"]]


def search_wikipedia(query: str) -> list[Hit]:
    """Return Wikipedia's hits."""
    url = get_setting("AGENT_WIKIPEDIA_URL", "https://en.wikipedia.org/w/api.php")
    body = fetch_json("Wikipedia", url, action="query", list="search", srsearch=query, srlimit=MAX_HITS, format="json")
    return [
        {
            "title": hit["title"],
            "link": "https://en.wikipedia.org/wiki/" + quote(hit["title"].replace(" ", "_"), "/(),:"),
            "snippet": html.unescape(re.sub("<[^>]*>", "", hit.get("snippet") or "")),
        }
        for hit in (body.get("query") or {}).get("search") or []
    ]


class ResultsParser(HTMLParser):
    """Parses each result block separately, so that a missing snippet cannot shift the others."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Hit] = []
        self.field = self.closing_tag = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Start a result block or one of its fields."""
        attributes = {name: value or "" for name, value in attrs}
        classes = attributes.get("class", "").split()
        if "result" in classes:
            self.blocks.append({"title": "", "link": "", "snippet": ""})
            if "result--ad" in classes:
                self.blocks[-1]["ad"] = "yes"
        elif self.blocks and "result__a" in classes:
            self.field, self.closing_tag = "title", tag
            link = attributes.get("href", "")
            is_redirect = re.match(r"(https?:)?(//duckduckgo\.com)?/l/\?", link)
            self.blocks[-1]["link"] = parse_qs(urlsplit(link).query).get("uddg", [""])[0] if is_redirect else link
        elif self.blocks and "result__snippet" in classes:
            self.field, self.closing_tag = "snippet", tag

    def handle_endtag(self, tag: str) -> None:
        """End the current field."""
        if tag == self.closing_tag:
            self.field = ""

    def handle_data(self, data: str) -> None:
        """Append text to the current field."""
        if self.field:
            self.blocks[-1][self.field] += data
