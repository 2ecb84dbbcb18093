"""Model-written tuning tasks for a software developer at work in a project directory."""

import random
from datetime import date, timedelta

from ..task import City, Page, Task, build_number_pattern


def build_changelog():
    """Return a changelog of 120 releases, in which one flag is added, deprecated and removed."""
    generator = random.Random(808)
    components = [
        "the scheduler",
        "the YAML loader",
        "the progress bar",
        "shell completion",
        "the plugin API",
        "the lockfile writer",
        "the HTTP client",
        "watch mode",
    ]
    defects = ["a crash", "a memory leak", "a race condition", "wrong exit codes", "slow startup", "duplicate warnings"]
    flag_entries = {
        "5.2.1": "### Removed\n\n- The `--eager-fetch` flag.",
        "4.3.0": "### Removed\n\n- The `--shallow-scan` flag. Pass `--depth-limit=1` instead.",
        "3.6.0": "### Deprecated\n\n- The `--shallow-scan` flag now prints a warning.",
        "2.4.2": "### Changed\n\n- `--shallow-scan` no longer follows symlinks.",
        "1.5.0": "### Added\n\n- The `--shallow-scan` flag.",
    }
    sections = ["# Changelog\n\nAll notable changes to grovel are documented in this file."]
    release_date = date(2025, 8, 19)
    for version in [
        f"{major}.{minor}.{patch}" for major in range(5, 0, -1) for minor in range(7, -1, -1) for patch in (2, 1, 0)
    ]:
        sections.append(f"## [{version}] - {release_date}")
        fixes = [
            f"- Fix {generator.choice(defects)} in {generator.choice(components)} (#{generator.randint(100, 4999)})."
            for _ in range(generator.randint(3, 6))
        ]
        sections.append("### Fixed\n\n" + "\n".join(fixes))
        if version in flag_entries:
            sections.append(flag_entries[version])
        release_date -= timedelta(generator.randint(5, 20))
    return "\n\n".join(sections) + "\n"


TASKS = [
    Task(
        kind="chain",
        prompt="which s3 bucket does `make publish` actually upload to? start at the Makefile",
        files={
            "Makefile": ".PHONY: build test preview publish\n\nbuild:\n\tnpm run build\n\ntest:\n\tnpm test\n\npreview: build\n\t./scripts/publish.sh\n\npublish: build test\n\t./scripts/sync_dist.sh\n",
            "scripts/publish.sh": '#!/usr/bin/env bash\nset -euo pipefail\n\nBUCKET="tollwick-preview-19"\naws s3 sync dist/ "s3://$BUCKET/pr/$PR_NUMBER"\n',
            "scripts/sync_dist.sh": '#!/usr/bin/env bash\nset -euo pipefail\n\n# BUCKET="tollwick-static-old"\nBUCKET="tollwick-edge-assets-73"\nREGION="eu-north-1"\n\naws s3 sync dist/ "s3://$BUCKET/" --region "$REGION" --cache-control max-age=86400\n',
            "README.md": "# tollwick-web\n\nStorefront. Run `make build`, then `make test`.\n",
        },
        expected=(r"tollwick-edge-assets-73",),
        forbidden=(r"pipefail", r"(uploads?|syncs?|goes) to\W+(s3://)?tollwick-static-old"),
        right_answers=(
            "`make publish` runs scripts/sync_dist.sh, which uploads to `s3://tollwick-edge-assets-73/`.",
            "**tollwick-edge-assets-73** (tollwick-static-old is commented out).",
        ),
        wrong_answers=(
            "It uploads to tollwick-preview-19.",
            "The bucket is tollwick-static-old.",
            "It runs ./scripts/sync_dist.sh.",
        ),
    ),
    Task(
        kind="chain",
        prompt="ugh CI is red again. grab the fatal error code from ci/build.log and google what the fix is",
        files={
            "ci/build.log": "[09:14:02] Checking out 7be41d0\n[09:14:05] Restoring cache: 412 MB\n[09:14:19] $ brindlepack build --release\n[09:14:21] warning BP1180: option 'legacyChunks' is deprecated\n[09:14:48] transformed 1873 modules\n[09:14:51] warning BP1180: option 'legacyChunks' is deprecated\n[09:15:07] fatal BP7342: link stage aborted\n[09:15:07] Process exited with status 2\n",
            "ci/pipeline.yml": "steps:\n  - run: npm ci\n  - run: brindlepack build --release\n",
        },
        pages=(
            Page(
                r"7342",
                "BP7342: link stage aborted - Brindlepack error index",
                "BP7342 occurs when the symbol table overflows in release builds. Fix: set the environment variable BRINDLE_WIDE_SYMBOLS=1. Clearing the cache does not help.",
            ),
            Page(
                r"1180|brindlepack",
                "BP1180: deprecated option - Brindlepack error index",
                "BP1180 is a harmless warning. Rename legacyChunks to splitMode to silence it.",
            ),
        ),
        expected=(r"BRINDLE\\?_WIDE\\?_SYMBOLS",),
        right_answers=(
            "The fatal error is BP7342. Set `BRINDLE_WIDE_SYMBOLS=1` in CI.",
            "The symbol table overflowed; export BRINDLE_WIDE_SYMBOLS with the value 1.",
        ),
        wrong_answers=(
            "Rename legacyChunks to splitMode.",
            "The error is fatal BP7342: link stage aborted.",
            "BP7342: clear the cache and retry.",
        ),
    ),
    Task(
        kind="chain",
        prompt="I'm biking over tomorrow to swap a disk in db-replica-2. infra/hosts.yaml says what town it's racked in. What are the odds I get rained on there?",
        files={
            "infra/hosts.yaml": "hosts:\n  - name: db-primary\n    rack: A4\n    city: Marnwick\n  - name: db-replica-1\n    rack: C2\n    city: Oskerby\n  - name: db-replica-2\n    rack: B7\n    city: Fellhaven\n  - name: cache-2\n    rack: A5\n    city: Marnwick\n"
        },
        cities=(
            City("Marnwick", "Eastmark", "United Kingdom", "GB", 13.0, 11.0, 58, (15.0, 16.0), (7.0, 8.0), (5, 12)),
            City("Oskerby", "Eastmark", "United Kingdom", "GB", 12.0, 19.0, 64, (14.0, 13.0), (6.0, 5.0), (40, 33)),
            City("Fellhaven", "Eastmark", "United Kingdom", "GB", 11.0, 22.0, 69, (14.0, 12.0), (6.0, 7.0), (18, 83)),
        ),
        expected=(r"\b83\W{0,3}(%|percent|per cent)",),
        forbidden=(r"tomorrow(?:(?!83|today)[^.\n])*\b18 ?%(?![^.\n]*today)",),
        right_answers=(
            "db-replica-2 is in Fellhaven, with an 83% chance of rain tomorrow.",
            "Take a jacket: 83 percent tomorrow, up from 18% today.",
        ),
        wrong_answers=(
            "Fellhaven has an 18% chance of rain tomorrow.",
            "Oskerby: 33% tomorrow.",
            "It is racked in Fellhaven.",
        ),
    ),
    Task(
        kind="chain",
        prompt="What do the workers in terraform/prod.tfvars cost us per month in total? We're on Nimbrel Cloud, you'll have to look up their price for that instance type.",
        files={
            "terraform/prod.tfvars": 'environment = "prod"\n\napi_instance_type = "nb2.small"\napi_count         = 4\n\nworker_instance_type = "nb3.large"\nworker_count         = 13\n\nbackup_retention_days = 30\n',
            "terraform/staging.tfvars": 'environment = "staging"\n\nworker_instance_type = "nb3.medium"\nworker_count         = 2\n',
        },
        pages=(
            Page(
                r"nimbrel|nb3",
                "Compute pricing | Nimbrel Cloud",
                "Flat monthly price per instance: nb2.small $14.20, nb3.medium $43.60, nb3.large $87.35, nb3.xlarge $171.90.",
            ),
        ),
        expected=(build_number_pattern("1135.55", "1136"),),
        right_answers=("13 nb3.large workers at $87.35 cost $1,135.55 a month.", "About **$1136** monthly."),
        wrong_answers=("An nb3.large costs $87.35 per month.", "The total is $1,192.35.", "13 x $43.60 = $566.80"),
    ),
    Task(
        kind="file",
        prompt="our script dies with 'unknown option --shallow-scan' since the upgrade. per vendor/grovel/CHANGELOG.md which release dropped it and what am i supposed to use now?",
        files={
            "vendor/grovel/CHANGELOG.md": build_changelog(),
            "CHANGELOG.md": "# Changelog\n\n## 0.4.0\n\n- Upgrade grovel to 5.7.2.\n",
        },
        expected=(r"(?<![\d.])4\.3(\.0)?(?!\.?\d)", r"depth-limit"),
        forbidden=(r"### Fixed[\s\S]*### Fixed", r"(removed|dropped) in\W+(version |release |v)?\W*3\.6"),
        right_answers=(
            "It was removed in 4.3.0; use `--depth-limit=1`.",
            "Deprecated in 3.6.0 and dropped in v4.3. Pass --depth-limit 1 now.",
        ),
        wrong_answers=(
            "It was removed in 3.6.0; use --depth-limit=1.",
            "Release 4.3.1 dropped it. Use --depth-limit=1.",
            "It was removed in 4.3.0.",
        ),
    ),
    Task(
        kind="pipe",
        prompt="which pod has restarted the most, and what node is it on",
        stdin="""NAME                        READY   STATUS             RESTARTS        AGE    IP            NODE
gateway-6f7d9c8b5-x2kqp     1/1     Running            0               212d   10.42.1.17    pool-a-wren
gateway-6f7d9c8b5-m8zrt     1/1     Running            2 (9d ago)      212d   10.42.2.31    pool-a-finch
indexer-58c4b7d96-h4vnw     0/1     CrashLoopBackOff   14 (2m ago)     71m    10.42.3.8     pool-b-heron
mailer-7b9f65dc4-q7jdl      1/1     Running            9 (3h ago)      88d    10.42.1.44    pool-a-wren
thumbnailer-c5d8f7b4-t9wcs  1/1     Running            63 (41m ago)    19d    10.42.4.12    pool-b-ibis
thumbnailer-c5d8f7b4-b3lfg  1/1     Running            7 (2d ago)      19d    10.42.2.96    pool-a-finch
scheduler-0                 1/1     Running            1 (140d ago)    301d   10.42.3.5     pool-b-heron
""",
        expected=(r"t9wcs|thumbnailer[\s\S]*\b63\b", r"pool-b-ibis"),
        forbidden=(r"x2kqp[\s\S]*10\.42\.1\.17",),
        right_answers=(
            "thumbnailer-c5d8f7b4-t9wcs, on pool-b-ibis.",
            "The thumbnailer pod with 63 restarts runs on `pool-b-ibis`.",
        ),
        wrong_answers=(
            "indexer-58c4b7d96-h4vnw with 14 restarts, on pool-b-heron.",
            "thumbnailer-c5d8f7b4-b3lfg on pool-a-finch.",
        ),
    ),
    Task(
        kind="date",
        prompt="db dump is 54 GB (decimal) and the vpn tops out at 160 Mbit/s. how many minutes to pull it, ignoring overhead?",
        expected=(build_number_pattern("45"),),
        forbidden=(r"\b45\W{0,3}(seconds|hours)",),
        right_answers=("About 45 minutes.", "432,000 Mbit / 160 Mbit/s = 2,700 s, or **45.0 min**."),
        wrong_answers=("About 5.6 minutes.", "2700 minutes.", "It takes 45 seconds.", "48.3 minutes"),
    ),
    Task(
        kind="chat",
        earlier_prompts=(
            "how many replicas does the ingest service get in helm/values-prod.yaml?",
            "and its memory limit?",
        ),
        prompt="ok so how many Mi is that across all of them?",
        files={
            "helm/values-prod.yaml": "api:\n  replicas: 4\n  resources:\n    limits:\n      memory: 512Mi\ningest:\n  replicas: 11\n  resources:\n    requests:\n      memory: 384Mi\n    limits:\n      memory: 896Mi\n",
            "helm/values-dev.yaml": "ingest:\n  replicas: 1\n  resources:\n    limits:\n      memory: 256Mi\n",
        },
        expected=(build_number_pattern("9856"),),
        right_answers=("11 x 896Mi = 9856Mi.", "9,856 MiB in total, about 9.6 GiB."),
        wrong_answers=("4224Mi in total.", "896Mi.", "11904Mi across all services."),
    ),
]
