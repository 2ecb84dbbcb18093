import pytest

from agent.tools import web_search

from .conftest import load_capture
from .loopback import HttpResponse

CHALLENGE = '<form id="challenge-form"><div class="anomaly-modal__modal"></div></form>'
ARTICLE = {"query": {"search": [{"title": "AC/DC & co?", "snippet": "<span>A</span> &quot;band&quot;"}]}}


def build_result_block(title, link, snippet=None, kind="web-result"):
    text = f'<a class="result__snippet">{snippet}</a>' if snippet else ""
    return f'<div class="result {kind}"><h2><a class="result__a" href="{link}">{title}</a></h2>{text}</div>'


def test_snippets_stay_with_their_links_and_ads_are_skipped(start_web_services):
    page = [
        build_result_block("Buy", "https://shop.example", "ad", kind="result--ad"),
        build_result_block("Buy", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad", "ad"),
        build_result_block("<b>One</b> &amp; only", "https://a.example", "on <b>anomaly-modal</b> and challenge-form"),
        build_result_block("Two", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fb.example%2Fa%2520b&amp;rut=1"),
        build_result_block("Thrée", "https://c.example/?uddg=x", "third"),
    ]
    received = start_web_services(search="".join(page))
    assert web_search("!w a&b é").splitlines() == [
        "- One & only (https://a.example)",
        "  on anomaly-modal and challenge-form",
        "- Two (https://b.example/a%20b)",
        "- Thrée (https://c.example/?uddg=x)",
        "  third",
    ]
    assert (received[0].method, received[0].form) == ("POST", {"q": "w a&b é", "b": ""})


def test_empty_results_do_not_trigger_the_fallback(start_web_services):
    received = start_web_services(search='<div class="result result--no-result">anomaly-modal</div>', wikipedia=ARTICLE)
    assert (web_search("x").startswith("No results"), len(received)) == (True, 1)


@pytest.mark.parametrize("status", [200, 202, 403])
def test_blocked_search_falls_back_to_wikipedia(start_web_services, status):
    received = start_web_services(search=HttpResponse(CHALLENGE, status), wikipedia=ARTICLE)
    assert web_search("x").splitlines() == [
        "DuckDuckGo blocked the search, so these results are from Wikipedia only.",
        "- AC/DC & co? (https://en.wikipedia.org/wiki/AC/DC_%26_co%3F)",
        '  A "band"',
    ]
    assert len(received) == 2
    assert received[1].headers["User-Agent"].startswith("agent/")


@pytest.mark.parametrize(
    ("reply", "cause"), [(HttpResponse("Set a user agent", 403), "403"), ({"query": {"search": []}}, "no such article")]
)
def test_failure_of_both_services_is_reported(start_web_services, reply, cause):
    start_web_services(search=HttpResponse(CHALLENGE, 202), wikipedia=reply)
    assert web_search("x").startswith("Error: DuckDuckGo blocked") and cause in web_search("x")


@pytest.mark.parametrize("query", ["", " ! ", "x" * 500])
def test_invalid_query_is_rejected(query):
    assert web_search(query).startswith("Error: the query")


def test_unreachable_services_are_reported():
    assert web_search("x").startswith("Error: DuckDuckGo could not be reached, and Wikipedia could not")


@pytest.mark.parametrize("name", ["direct_links", "ad_uddg"])
def test_captured_results(start_web_services, name):
    start_web_services(search=load_capture(f"ddg_results_{name}.html"))
    lines = web_search("x").splitlines()
    assert len(lines) == 10
    assert all("(https://" in line and "duckduckgo" not in line and "<b>" not in line for line in lines[::2])


def test_captured_empty_search(start_web_services):
    start_web_services(search=load_capture("ddg_no_results.html"))
    assert web_search("x").startswith("No results")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("search", "/wiki/Python_(programming_language)"),
        ("search_empty_snippet", "/wiki/Python_programming)"),
        ("error_http200", "search is disabled"),
    ],
)
def test_captured_challenge_and_wikipedia(start_web_services, name, expected):
    start_web_services(
        search=HttpResponse(load_capture("ddg_challenge.html"), 202), wikipedia=load_capture(f"wikipedia_{name}.json")
    )
    result = web_search("x")
    assert "blocked" in result and expected in result and "<span" not in result
