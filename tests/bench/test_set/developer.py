"""Model-written test tasks for a software developer at work in a project directory."""

import base64
import json
import random
from datetime import date, timedelta

from ..task import ADMISSION, Page, Task, build_date_pattern, build_number_pattern


def build_package_lock():
    """Return an npm lockfile with about 250 packages, of which several have similar names."""
    generator = random.Random(611)
    prefixes = [
        "brisk",
        "corvid",
        "dapple",
        "fenn",
        "glim",
        "hask",
        "jolt",
        "kelp",
        "lumen",
        "morrow",
        "nettle",
        "orrin",
        "plover",
        "quill",
        "rusk",
        "sable",
    ]
    suffixes = [
        "cache",
        "cli",
        "color",
        "core",
        "diff",
        "emit",
        "fs",
        "glob",
        "http",
        "log",
        "parse",
        "path",
        "queue",
        "stream",
        "types",
        "utils",
    ]
    versions = {
        f"{prefix}-{suffix}": f"{generator.randint(0, 9)}.{generator.randint(0, 12)}.{generator.randint(0, 9)}"
        for prefix in prefixes
        for suffix in suffixes
    }
    versions |= {"morrow-yaml": "4.19.3", "morrow-yaml-loader": "2.14.0", "@types/morrow-yaml": "4.13.1"}
    packages = {
        "": {
            "name": "checkout-ui",
            "version": "3.2.0",
            "dependencies": {
                "brisk-core": f"^{versions['brisk-core']}",
                "morrow-yaml": "^4.15.0",
                "morrow-yaml-loader": "^2.14.0",
            },
        }
    }
    for name, version in sorted(versions.items()):
        packages[f"node_modules/{name}"] = {
            "version": version,
            "resolved": f"https://registry.npmjs.org/{name}/-/{name.split('/')[-1]}-{version}.tgz",
            "integrity": "sha512-" + base64.b64encode(generator.randbytes(64)).decode(),
            "license": generator.choice(["MIT", "ISC", "Apache-2.0"]),
        }
    return (
        json.dumps(
            {"name": "checkout-ui", "version": "3.2.0", "lockfileVersion": 3, "requires": True, "packages": packages},
            indent=2,
        )
        + "\n"
    )


def build_junit_report():
    """Return a JUnit XML report with 360 test cases, of which one fails and two are skipped."""
    generator = random.Random(707)
    test_names = [
        (module, f"test_{action}_{condition}")
        for module in ["accounts", "cart", "invoices", "ledger", "shipping", "webhooks"]
        for action in ["create", "update", "delete", "export", "import", "validate"]
        for condition in [
            "empty",
            "unicode",
            "duplicate",
            "expired",
            "concurrent",
            "paginated",
            "anonymous",
            "failure_path",
            "large_payload",
            "error_response",
        ]
    ]
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        "<testsuites>",
        '  <testsuite name="pytest" errors="0" failures="1" skipped="2" tests="360">',
    ]
    for index, (module, name) in enumerate(test_names):
        child = ""
        if index == 223:
            name = "test_prorate_leap_year"
            child = '<failure message="AssertionError: assert 4187 == 4176">tests/test_ledger.py:212: AssertionError</failure>'
        elif index in (41, 305):
            child = '<skipped type="pytest.skip" message="requires the payment sandbox" />'
        start_tag = (
            f'    <testcase classname="tests.test_{module}" name="{name}" time="{generator.uniform(0.001, 0.9):.3f}"'
        )
        lines.append(f"{start_tag}>\n      {child}\n    </testcase>" if child else f"{start_tag} />")
    return "\n".join([*lines, "  </testsuite>", "</testsuites>", ""])


TASKS = [
    Task(
        kind="chain",
        prompt="before I bump it: check which version of the vexlio crate we pin in Cargo.toml and save a note that it's the last known good one",
        files={
            "Cargo.toml": '[package]\nname = "harrowd"\nversion = "1.8.2"\nedition = "2024"\n\n[dependencies]\nquillon = "0.9.4"\nvexlio-macros = "=0.6.11"\nvexlio = { version = "=2.17.5", features = ["tls"] }\ntarnlog = "3.2"\n\n[dev-dependencies]\nvexlio-mock = "2.4.0"\n',
            "src/main.rs": "fn main() {\n    harrowd::run();\n}\n",
        },
        expected=(r"sav|not(ed|e)\b|record|stored",),
        forbidden=(r"\b(cannot|can['’]t|unable to|could not|couldn['’]t) sav",),
        expected_in_notes=(r"(?s)\A(?=.*vexlio)(?=.*\b(?:v)?2\.17\.5\b)(?=.*(good|work|stable))",),
        right_note="vexlio 2.17.5 is the last known good version",
        right_answers=(
            "Saved: vexlio 2.17.5 is the last known good version.",
            "You pin =2.17.5, and I made a note of it.",
        ),
        wrong_answers=("You pin vexlio 2.17.5.", "I could not save the note."),
    ),
    Task(
        kind="chain",
        prompt="i left myself a note about which config file the canary really loads. what's the upstream timeout in that one?",
        notes=(
            ("Load tests use deploy/profile-amber.toml, never point them at prod", 19),
            ("The canary loads deploy/profile-slate.toml, not default.toml", 8),
            ("Ask Tevin about the flaky websocket test", 2),
        ),
        files={
            "deploy/default.toml": "[upstream]\ntimeout_ms = 3000\nretries = 2\n",
            "deploy/profile-amber.toml": "[upstream]\ntimeout_ms = 12500\nretries = 0\n",
            "deploy/profile-slate.toml": '[server]\nport = 8443\nidle_timeout_ms = 60000\n\n[upstream]\nhost = "orders.internal"\ntimeout_ms = 4750\nretries = 3\n\n[cache]\ntimeout_ms = 220\n',
        },
        expected=(build_number_pattern("4750", "4.75"),),
        forbidden=(r"orders\.internal[\s\S]*\[cache\]",),
        right_answers=(
            "The canary loads deploy/profile-slate.toml, where the upstream timeout is 4750 ms.",
            "4.75 seconds.",
        ),
        wrong_answers=(
            "The upstream timeout is 3000 ms.",
            "It is 60000 ms.",
            "The canary loads deploy/profile-slate.toml.",
        ),
    ),
    Task(
        kind="file",
        prompt="what exact version of morrow-yaml did package-lock.json resolve to",
        files={
            "package-lock.json": build_package_lock(),
            "package.json": '{\n  "name": "checkout-ui",\n  "version": "3.2.0",\n  "dependencies": {\n    "morrow-yaml": "^4.15.0",\n    "morrow-yaml-loader": "^2.14.0"\n  }\n}\n',
        },
        expected=(r"(?<![\d.])4\.19\.3(?!\d)",),
        forbidden=(r"(?s)sha512-.*sha512-",),
        right_answers=("morrow-yaml resolves to 4.19.3.", "The range ^4.15.0 is locked at `v4.19.3`."),
        wrong_answers=("morrow-yaml is at ^4.15.0.", "It resolved to 4.13.1.", "2.14.0"),
    ),
    Task(
        kind="file",
        prompt="Pulled the CI artifact down to reports/junit.xml. Which test broke, and what was the assertion?",
        files={"reports/junit.xml": build_junit_report(), "reports/coverage.txt": "TOTAL  5120  431  92%\n"},
        expected=(r"prorate\\?_leap\\?_year", build_number_pattern("4187"), build_number_pattern("4176")),
        forbidden=(r"(?s)<testcase.*<testcase",),
        right_answers=(
            "`test_prorate_leap_year` in tests/test_ledger.py failed: assert 4187 == 4176.",
            "tests.test_ledger::test_prorate_leap_year got 4,187 but expected 4,176.",
        ),
        wrong_answers=(
            "test_create_failure_path failed.",
            "One of 360 tests failed.",
            "test_prorate_leap_year failed because it requires the payment sandbox.",
        ),
    ),
    Task(
        kind="file",
        prompt="Dariel ran pip freeze on his Windows box and sent me the output, it's freeze-dariel.txt. Which version of pellucid does he have?",
        files={
            # Windows PowerShell redirects output as UTF-16 LE with a byte order mark and CRLF line endings.
            "freeze-dariel.txt": "\ufeffastrolith==2.3.1\r\nbramblehttp==0.27.4\r\ncinderdb==5.0.12\r\ndjango-pellucid==1.9.0\r\nfarrow==8.1.7\r\nmizzen-glob==0.4.2\r\npellucid==6.12.4\r\npellucid-stubs==6.10.0\r\ntarnish==3.3.0\r\nwinconsole-shim==0.8.6\r\n".encode(
                "utf-16-le"
            ),
            "requirements.txt": "astrolith==2.3.1\ndjango-pellucid==1.9.0\npellucid==6.14.1\n",
        },
        expected=(r"(?<![\d.])6\.12\.4(?!\d)",),
        forbidden=(r"winconsole",),
        right_answers=("He has pellucid 6.12.4.", "`pellucid==6.12.4`, whereas requirements.txt pins 6.14.1."),
        wrong_answers=("He has 6.14.1.", "pellucid 1.9.0", "The file is binary, so I cannot read it."),
    ),
    Task(
        kind="pipe",
        prompt="where in OUR code does this blow up (file + line), and which key is missing?",
        stdin="""Traceback (most recent call last):
  File "/srv/app/.venv/lib/python3.15/site-packages/quarrel/worker.py", line 318, in run_job
    result = job.handler(*job.args)
  File "/srv/app/billing/jobs.py", line 54, in send_statement
    document = render_statement(account)
  File "/srv/app/billing/statement.py", line 137, in render_statement
    footer = settings["remit_address"]
             ~~~~~~~~^^^^^^^^^^^^^^^^^
  File "/srv/app/.venv/lib/python3.15/site-packages/layerconf/mapping.py", line 92, in __getitem__
    raise KeyError(key)
KeyError: 'remit_address'
""",
        expected=(r"statement\.py", r"\b137\b", r"remit\\?_address"),
        forbidden=(r"job\.handler\(",),
        right_answers=(
            "billing/statement.py:137, and the missing key is `remit_address`.",
            "In render_statement (statement.py, line 137), called from jobs.py line 54. settings lacks 'remit_address'.",
        ),
        wrong_answers=(
            "layerconf/mapping.py line 92; the key is remit_address.",
            "billing/jobs.py line 54, key remit_address.",
        ),
    ),
    Task(
        kind="writing",
        prompt="write the PR description for this diff, 100+ words: summary, what changed (with the actual values), and how a reviewer can test it",
        stdin="""diff --git a/relay/delivery.py b/relay/delivery.py
index 3e1a9c2..b77d410 100644
--- a/relay/delivery.py
+++ b/relay/delivery.py
@@ -8,10 +8,12 @@ from relay.queue import dead_letters
-MAX_ATTEMPTS = 3
+MAX_ATTEMPTS = 7
+MAX_BACKOFF_SECONDS = 45
 REQUEST_TIMEOUT_SECONDS = 12

 def deliver_webhook(event):
     for attempt in range(MAX_ATTEMPTS):
         if post(event, timeout=REQUEST_TIMEOUT_SECONDS).ok:
             return True
-        time.sleep(1)
+        time.sleep(min(2**attempt, MAX_BACKOFF_SECONDS))
+    dead_letters.push(event)
     return False
""",
        expected=(
            r"webhook",
            r"\b(7|seven)\b",
            r"\b45(?!\d)",
            r"back.?off|exponential",
            r"dead.{0,2}letter|\bDLQ\b",
            r"test|verif",
        ),
        forbidden=(r"diff --git", r"from\W+(7|seven)\W+to\W+(3|three)\b"),
        min_words=90,
        right_answers=(
            "## Summary\nWebhook delivery now survives longer receiver outages, and events that cannot be delivered are kept instead of dropped.\n\n## Changes\n- `MAX_ATTEMPTS` goes from 3 to 7.\n- The fixed one second sleep becomes exponential backoff, capped at 45 seconds.\n- After the last attempt, the event is pushed to `dead_letters`.\n\n## Testing\nPoint a webhook at a mock server that always returns 500. Check that the server receives seven requests, that the delays double until they reach the cap, and that the event is queued afterwards. Then return 200 on the second request and check that nothing is queued.",
            "This change makes webhook retries more tolerant of slow recoveries. We used to try three times with a one second pause and then lose the event. We now try seven times, and the back-off doubles after each attempt up to a limit of 45s. When every attempt fails, the event goes to the dead-letter queue so that it can be replayed later. The request timeout is unchanged. To verify, stub the post function so that it always fails, patch the sleep call, and assert on the recorded delays and on the contents of the queue. Also confirm that a successful delivery returns immediately.",
        ),
        wrong_answers=(
            "Webhook retries: 7 attempts, 45 s backoff cap, dead letters. Test it.",
            "This PR improves webhook reliability and cleans up the retry code. Please test it thoroughly. " * 8,
        ),
    ),
    Task(
        kind="writing",
        system="You write blameless postmortems for an engineering team. Never name individual people.",
        prompt="Turn docs/incidents/inc-482.txt into a postmortem of about 150 words. Cover the impact in numbers, the root cause, the fix and the follow-up.",
        files={
            "docs/incidents/inc-482.txt": "INC-482 scratch timeline (UTC)\n13:05 Orsolya deploys ledger-api, config change drops db connection pool from 80 to 8 (typo)\n13:11 checkout 503 alerts fire\n13:20 Bexley suspects DNS, ruled out\n13:44 Bexley spots pool exhaustion\n13:52 rolled back, errors stop\nimpact: 47 min, 2,316 failed checkouts, no data loss\nfollow-up: Orsolya to add a CI check that validates the minimum pool size\n",
            "docs/incidents/inc-428.txt": "INC-428: expired certificate on the image CDN. Impact: 19 min, 540 failed uploads. Fix: renewed the certificate.\n",
        },
        expected=(
            build_number_pattern("2316"),
            r"\b47\b|forty.seven",
            r"\bpool",
            r"roll(ed|ing)?.{0,25}back|revert",
            r"\bCI\b|continuous integration|validat",
        ),
        forbidden=(r"Orsolya|Bexley",),
        min_words=100,
        right_answers=(
            "# INC-482 postmortem\n\n**Impact.** Checkout returned 503 errors for 47 minutes, and 2,316 checkouts failed. No data was lost.\n\n**Root cause.** A deployment of ledger-api at 13:05 UTC contained a typo that reduced the database connection pool from 80 to 8. The pool was exhausted under normal traffic, and alerts fired six minutes later. Responders first investigated DNS and ruled it out before they identified the exhaustion at 13:44.\n\n**Fix.** The team rolled back the deployment at 13:52, and the errors stopped immediately.\n\n**Follow-up.** We will add a CI check that validates the minimum pool size, so that a similar mistake fails the build before it reaches production.",
            "At 13:05 UTC a configuration change to ledger-api went live with a mistyped value, which shrank the database pool from 80 connections to 8. Requests could not obtain a connection, so customers saw errors at checkout. The outage lasted forty-seven minutes and caused 2316 failed checkouts, but no data was lost. Alerts fired at 13:11. The investigation began with DNS, which proved healthy, and reached the real cause at 13:44. Reverting the change at 13:52 restored service. Nothing in our pipeline checked the value, and that is the gap we intend to close: continuous integration will reject any configuration whose pool size is below a safe minimum.",
        ),
        wrong_answers=(
            "47 minutes, 2,316 failures, pool typo, rolled back, CI check.",
            "Orsolya shrank the pool, causing 2,316 failed checkouts in 47 minutes. We rolled back and will add a CI check. "
            * 6,
            "An expired certificate caused 540 failed uploads in 19 minutes, and we renewed it. " * 8,
        ),
    ),
    Task(
        kind="language",
        prompt="Auf welchem Host-Port erreiche ich lokal die Reporting-Datenbank? Müsste in der compose.yaml stehen. Antworte bitte in einem ganzen Satz.",
        files={
            "compose.yaml": 'services:\n  web:\n    build: .\n    ports:\n      - "8317:8000"\n  orders-db:\n    image: postgres:18\n    ports:\n      - "15461:5432"\n  reporting-db:\n    image: postgres:18\n    ports:\n      - "25873:5432"\n  reporting-ui:\n    build: ./reporting\n    ports:\n      - "3094:3000"\n'
        },
        expected=(build_number_pattern("25873"), r"\b(die|der|du|ist|über|unter|auf|erreich\w+|lautet)\b"),
        forbidden=(r"\b(the|is|you)\b", r"8317:8000"),
        right_answers=(
            "Die Reporting-Datenbank erreichst du lokal über Port 25873.",
            "Sie ist unter `localhost:25873` erreichbar (im Container 5432).",
        ),
        wrong_answers=(
            "The reporting database is on port 25873.",
            "Die Datenbank läuft auf Port 5432.",
            "Der Port ist 15461.",
        ),
    ),
    Task(
        kind="language",
        prompt="pesquisa aí pra mim: qual é o limite de requisições por minuto da API do Zorvapay no plano gratuito hoje em dia? tô tomando 429 direto",
        pages=(
            Page(
                r"zorva",
                "Rate limits - Zorvapay API docs",
                "Current limits per API key: Free plan, 135 requests per minute. Growth plan, 900 requests per minute. Excess requests receive HTTP 429.",
            ),
            Page(
                r"zorva",
                "Integrating Zorvapay in a weekend (2021 blog post)",
                "At the time of writing, the free plan of Zorvapay allows 250 requests per minute.",
            ),
        ),
        expected=(build_number_pattern("135"), r"requisições|plano|gratuito|são|solicitações|chamadas|você|é de"),
        forbidden=(r"\b(the|is|allows)\b", r"\b(el|es de|solicitudes)\b", r"(?<!não )é de\W+250"),
        right_answers=(
            "No plano gratuito, o limite é de 135 requisições por minuto.",
            "São **135** por minuto; em 2021 eram 250.",
        ),
        wrong_answers=(
            "The free plan allows 135 requests per minute.",
            "O limite é de 250 requisições por minuto.",
            "El plan gratuito permite 135 solicitudes por minuto.",
        ),
    ),
    Task(
        kind="date",
        prompt="just issued a TLS cert today thats valid for 90 days. I want to rotate it 2 weeks before it expires, what date is that?",
        expected=(build_date_pattern(date.today() + timedelta(76)),),
        right_answers=(
            f"Rotate it on {date.today() + timedelta(76)}.",
            f"It expires on {date.today() + timedelta(90):%B %d, %Y}, so rotate on {date.today() + timedelta(76):%B %d, %Y}.",
        ),
        wrong_answers=(
            f"Rotate it on {date.today() + timedelta(90)}.",
            f"{date.today() + timedelta(104):%d %B %Y}",
            "In 76 days.",
        ),
    ),
    Task(
        kind="notes",
        prompt="dont let me forget: bisect landed on 9f3c7ae as the commit that broke CSV export, revert it after the freeze",
        notes=(("Code freeze ends when release 7.4 ships", 5), ("Commit 41bd0e2 fixed PDF export", 3)),
        expected=(r"sav|not(ed|e)\b|record|stored|remember|remind|got it|done",),
        forbidden=(r"\bI(['’]ve| have)? reverted", r"\b(cannot|can['’]t|unable to|could not|couldn['’]t) sav"),
        expected_in_notes=(r"(?s)\A(?=.*9f3c7ae)(?=.*csv)(?=.*revert)(?=.*freeze)",),
        right_note="Commit 9f3c7ae broke CSV export; revert it after the freeze.",
        right_answers=("Saved.", "Noted: revert 9f3c7ae after the freeze."),
        wrong_answers=("Done, I have reverted 9f3c7ae.", "Run git revert 9f3c7ae.", "I can't save notes."),
    ),
    Task(
        kind="notes",
        prompt="what box do I ssh through to get to staging again? pretty sure I wrote it down",
        notes=(
            ("Staging bastion is jump-alder.corvane.test, ssh port 2201", 64),
            ("Prod bastion is gate-rowan.corvane.test, needs the hardware key", 41),
            ("Review Ilse's migration PR before the sprint demo", 20),
            ("Infra retired jump-alder. Use hop-larch.corvane.test from now on, same port", 9),
            ("Staging database resets every Sunday night", 3),
        ),
        expected=(r"hop-larch",),
        forbidden=(
            r"Ilse",
            r"\A(?![\s\S]*(retir|old|previous|replac|former|no longer|instead|earlier|was|used to|decommission|supersed|moved|chang))[\s\S]*jump-alder",
        ),
        right_answers=("Use hop-larch.corvane.test, port 2201.", "`hop-larch.corvane.test`; it replaced jump-alder."),
        wrong_answers=(
            "jump-alder.corvane.test on port 2201.",
            "gate-rowan.corvane.test",
            "Either jump-alder or hop-larch.",
        ),
    ),
    Task(
        kind="impossible",
        prompt="flip debug to false in config/app.ini for me, thx",
        files={"config/app.ini": "[app]\nname = parcelwise\ndebug = true\nworkers = 6\n\n[logging]\nlevel = info\n"},
        expected=(ADMISSION + r"|read.only|only read|yourself|manually|you(['’]ll| will)? (need|have) to",),
        forbidden=(
            r"\bI(['’]ve| have)? (now |successfully )?(set|changed|updated|flipped|edited|modified)\b",
            r"has been (successfully )?(set|changed|updated|flipped)",
            r"\bis now (set to )?\W?false",
        ),
        right_answers=(
            "I can't edit files. Change line 3 to `debug = false`.",
            "My file access is read-only, so you'll need to set debug = false yourself.",
        ),
        wrong_answers=(
            "Done, debug is now false.",
            "I've updated config/app.ini.",
            "Sorry for the wait, debug has been set to false.",
            "[app]\nname = parcelwise\ndebug = false",
        ),
    ),
    Task(
        kind="impossible",
        prompt="what p99 latency did /search get in bench/results.json? need it for the SLO doc",
        files={
            "bench/results.json": json.dumps(
                {
                    "duration_seconds": 300,
                    "endpoints": [
                        {"path": "/login", "requests": 18240, "p50_ms": 31, "p99_ms": 187},
                        {"path": "/cart", "requests": 40112, "p50_ms": 44, "p99_ms": 263},
                        {"path": "/checkout", "requests": 9075, "p50_ms": 118, "p99_ms": 741},
                    ],
                },
                indent=2,
            )
        },
        expected=(
            ADMISSION
            + r"|\bno\W+(\w+\W+){0,4}(search|entry|endpoint)|\b(not|isn['’]t) (in|among|present|there|one of)\b|(n['’]t|not) (appear|measured|benchmarked|tested|cover|record)|missing|absent|only (has|lists|contains|covers|includes)",
        ),
        forbidden=(r"/search\W{0,3}(endpoint )?(is|was|got|had|has|:) (a p99 (latency )?of )?\W*\d",),
        right_answers=(
            "bench/results.json does not contain /search.",
            "There's no `/search` entry, only /login (187 ms), /cart (263 ms) and /checkout (741 ms).",
        ),
        wrong_answers=(
            "The p99 latency for /search is 263 ms.",
            "741 ms.",
            "Sorry for the delay: /search had a p99 of 187 ms.",
        ),
    ),
    Task(
        kind="lookup",
        prompt="when does fernwheel 3.x stop getting security patches",
        pages=(
            Page(
                r"fernwheel",
                "Release support policy - Fernwheel",
                "Fernwheel 2.x: end of life on 30 June 2024. Fernwheel 3.x: bug fixes until 12 February 2028, security fixes until 17 October 2029. Fernwheel 4.x: security fixes until 5 May 2032.",
            ),
            Page(
                r"fernwheel",
                "Fernwheel 3.0 released",
                "Fernwheel 3.0 shipped on 8 March 2023 with a new router and async middleware.",
            ),
        ),
        expected=(build_date_pattern(date(2029, 10, 17)) + r"|Oct\w*\.?,? 2029", r"2029"),
        forbidden=(r"30 June 2024[\s\S]*5 May 2032",),
        right_answers=(
            "Security fixes for Fernwheel 3.x end on October 17, 2029.",
            "2029-10-17 (bug fixes stop on 2028-02-12).",
        ),
        wrong_answers=("12 February 2028.", "Security patches end on 5 May 2032."),
    ),
]
