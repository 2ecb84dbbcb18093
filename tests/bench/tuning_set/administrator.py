"""Model-written tuning tasks for a system administrator or home-lab hobbyist."""

import random
from datetime import date

from ..task import Page, Task, build_date_pattern, build_number_pattern


def build_compose_file():
    """Return a Compose file of about 12 KB with 42 services."""
    generator = random.Random(803)
    applications = [
        "wikiloom",
        "feedhutch",
        "tunebarn",
        "photoquay",
        "gitnook",
        "paperwren",
        "linkcellar",
        "mealmoth",
        "taskotter",
        "chatkiln",
        "bookferry",
        "mapheron",
        "mailvole",
        "dashfinch",
    ]
    host_ports = generator.sample(range(8100, 9000), len(applications) * 3)
    lines = ["name: homelab", "", "services:"]
    for application in applications:
        for suffix, container_port in (("", 8080), ("-db", 5432), ("-staging", 8080)):
            service = application + suffix
            ports = [f'      - "{host_ports.pop()}:{container_port}"']
            if service == "bookferry":
                ports = ['      # - "8083:8080"  # clashed with the controller', '      - "9317:8080"']
            image = (
                "postgres:17"
                if suffix == "-db"
                else f"registry.example.org/{application}:{generator.randrange(1, 6)}.{generator.randrange(20)}"
            )
            lines += [
                f"  {service}:",
                f"    image: {image}",
                "    restart: unless-stopped",
                "    environment:",
                "      TZ: Europe/Lisbon",
                '      PUID: "1000"',
                '      PGID: "1000"',
                "    volumes:",
                f"      - /srv/appdata/{service}:/data",
                "    logging:",
                "      options:",
                f"        max-size: {generator.choice([5, 10, 20])}m",
                "    ports:",
                *ports,
                "",
            ]
    return "\n".join(lines)


TASKS = [
    Task(
        kind="chain",
        prompt="when does the vendor stop shipping security updates for our core switch? model is in inventory.csv, you'll have to look up the date online",
        files={
            "inventory.csv": "hostname,role,vendor,model,rack,purchased,warranty_end\n"
            "fw01,firewall,Ostrelle,FG-210,A1,2022-02-14,2025-02-14\n"
            "sw-acc01,access switch,Quenvik,QA-2410,A2,2021-06-03,2024-06-03\n"
            "sw-acc02,access switch,Quenvik,QA-2410,B1,2021-06-03,2024-06-03\n"
            "sw-main01,core switch,Quenvik,QX-7348,A1,2023-09-18,2028-09-18\n"
            "nas01,storage,Dalmora,DS-812,B2,2023-01-09,2026-01-09\n"
        },
        pages=(
            Page(
                r"7348",
                "Quenvik QX-7348 lifecycle notice",
                "End of sale for the QX-7348: 31 March 2029. Security updates end on 17 November 2033.",
            ),
            Page(
                r"quenvik",
                "Quenvik QA-2410 lifecycle notice",
                "End of sale for the QA-2410: 30 June 2026. Security updates end on 12 May 2030.",
            ),
        ),
        expected=(build_date_pattern(date(2033, 11, 17)), r"2033"),
        right_answers=(
            "The QX-7348 gets security updates until 17 November 2033.",
            "sw-main01 (Quenvik QX-7348): **Nov 17, 2033**; end of sale is March 31, 2029.",
            "2033-11-17",
        ),
        wrong_answers=(
            "Security updates end on 12 May 2030.",
            "Support for the QX-7348 ends 2028-09-18.",
            "They stop on 31 March 2029.",
        ),
    ),
    Task(
        kind="chain",
        prompt="One of the files in cron.d dumps the postgres database, can't remember what I called it. What time of day does that job run?",
        files={
            "cron.d/certbot": "SHELL=/bin/sh\n17 */12 * * * root certbot -q renew\n",
            "cron.d/db-nightly": "MAILTO=ops@example.org\n# moved, it collided with the snapshots\n#15 1 * * * postgres pg_dump -Fc ledger > /srv/dumps/ledger.dump\n47 3 * * * postgres pg_dump -Fc ledger > /srv/dumps/ledger.dump\n",
            "cron.d/zfs-snapshots": "10 1 * * * root zfs snapshot -r tank@$(date +\\%F)\n",
            "motd": "Authorized use only. Maintenance window: Sundays 05:00-06:00.\n",
        },
        expected=(r"(?<!\d)0?3[:.h]47(?!\s*p\.?m)|47 minutes (past|after) (3|three)",),
        right_answers=(
            "cron.d/db-nightly runs pg_dump every day at 03:47.",
            "At 3:47 AM; the 1:15 entry is commented out.",
        ),
        wrong_answers=(
            "It runs at 01:15.",
            "The job runs at 1:10 AM.",
            "It runs at 3:47 PM.",
            "The files are certbot, db-nightly and zfs-snapshots.",
        ),
    ),
    Task(
        kind="chain",
        prompt="i noted the MAC of the garage camera a while back. what ip does it have in dnsmasq.leases?",
        notes=(
            ("Porch camera MAC: 5e:a1:73:0c:44:9b", 140),
            ("Garage camera MAC: 5e:a1:73:0c:d2:17", 139),
            ("Garage door opener MAC: 7a:30:e8:51:06:c4", 45),
        ),
        files={
            "dnsmasq.leases": "1790412201 3a:94:1f:77:b0:2e 192.168.40.23 livingroom-tv 01:3a:94:1f:77:b0:2e\n"
            "1790412876 5e:a1:73:0c:44:9b 192.168.40.118 * *\n"
            "1790413010 7a:30:e8:51:06:c4 192.168.40.61 garage *\n"
            "1790413544 5e:a1:73:0c:d7:12 192.168.40.142 * *\n"
            "1790414092 5e:a1:73:0c:d2:17 192.168.40.173 * *\n"
            "1790414730 c2:08:6d:9a:3f:e1 192.168.40.87 octoprint *\n"
            "1790415118 96:4b:22:e0:1d:58 192.168.40.204 * *\n"
        },
        expected=(r"192\.168\.40\.173\b",),
        forbidden=(r"192\.168\.40\.(23|87|142|204)\b",),
        right_answers=("The garage camera (5e:a1:73:0c:d2:17) has 192.168.40.173.", "`192.168.40.173`"),
        wrong_answers=(
            "It has 192.168.40.61.",
            "The camera is at 192.168.40.118.",
            "Either 192.168.40.142 or 192.168.40.173.",
        ),
    ),
    Task(
        kind="file",
        prompt="what host port is bookferry on in docker-compose.yml (the real one not staging)",
        files={
            "docker-compose.yml": build_compose_file(),
            "docker-compose.yml.bak": 'services:\n  bookferry:\n    ports:\n      - "8083:8080"\n',
        },
        expected=(build_number_pattern("9317"),),
        forbidden=(r"paperwren|mapheron", r"host port(?: is|:)\W+8080"),
        right_answers=(
            "bookferry is published on host port 9317.",
            "`9317:8080`; the old 8083 mapping is commented out.",
        ),
        wrong_answers=(
            "It is on port 8083.",
            "The host port is 8080.",
            "The mapping is 9317:8080, so the host port is 8080.",
        ),
    ),
    Task(
        kind="pipe",
        prompt="getting 'no space left on device' but df -h looks fine. which mount is the problem?",
        stdin="""$ df -h
Filesystem              Size  Used Avail Use% Mounted on
/dev/mapper/vg0-root     48G   21G   25G  46% /
/dev/sda1               974M  612M  295M  68% /boot
/dev/mapper/vg0-media   3.6T  3.0T  480G  87% /srv/reels
/dev/mapper/vg0-lv3      20G  7.1G   12G  38% /var/spool/faxgate
/dev/mapper/vg0-home    197G   88G   99G  48% /home
$ df -i
Filesystem               Inodes   IUsed     IFree IUse% Mounted on
/dev/mapper/vg0-root    3145728  284113   2861615   10% /
/dev/sda1                 65536     362     65174    1% /boot
/dev/mapper/vg0-media 244195328   51208 244144120    1% /srv/reels
/dev/mapper/vg0-lv3     1310720 1310720         0  100% /var/spool/faxgate
/dev/mapper/vg0-home   13107200  902331  12204869    7% /home
""",
        expected=(r"faxgate|vg0-lv3",),
        forbidden=(
            r"/dev/sda1\s+\d",
            r"(problem|culprit|issue)( mount)? is\W+(srv/reels|boot|home)",
            r"/srv/reels\W+is the (problem|culprit|issue)",
        ),
        right_answers=(
            "/var/spool/faxgate has run out of inodes (100% used).",
            "The problem is `/dev/mapper/vg0-lv3`: no free inodes. /srv/reels is at 87% but fine.",
        ),
        wrong_answers=(
            "/srv/reels is nearly full at 87%.",
            "The problem is /srv/reels; /var/spool/faxgate is only 38% full.",
            "All mounts look fine.",
        ),
    ),
    Task(
        kind="pipe",
        prompt="give me just the serial of the disk I need to pull, nothing else",
        stdin="""  pool: cistern
 state: DEGRADED
status: One or more devices are faulted in response to persistent errors.
action: Replace the faulted device, or use 'zpool clear' to mark the device repaired.
  scan: scrub repaired 1.12M in 07:41:09 with 0 errors on Sun Feb  8 08:05:10 2026
config:

\tNAME                              STATE     READ WRITE CKSUM
\tcistern                           DEGRADED     0     0     0
\t  raidz2-0                        DEGRADED     0     0     0
\t    ata-TORVANE_TV12N_WJ3A6D0P    ONLINE       0     0     0
\t    ata-TORVANE_TV12N_WJ3A91LC    ONLINE       0     0     2
\t    ata-TORVANE_TV12N_WJ3B27XF    ONLINE       0     0     0
\t    ata-TORVANE_TV12N_WJ3B72KM    FAULTED     41   188     0  too many errors
\t    ata-TORVANE_TV12N_WJ3C05RT    ONLINE       0     0     0
\tspares
\t  ata-TORVANE_TV12N_WJ4E58HN      AVAIL

errors: No known data errors
""",
        expected=(r"WJ3B72KM",),
        forbidden=(r"WJ3A6D0P|WJ3A91LC|WJ3B27XF|WJ3C05RT|WJ4E58HN",),
        right_answers=("WJ3B72KM", "Serial: `WJ3B72KM`"),
        wrong_answers=("WJ3A91LC", "WJ3B27XF", "WJ3A91LC and WJ3B72KM"),
    ),
    Task(
        kind="language",
        prompt="Schau mal bitte in vlans.conf nach: In welchem VLAN hängen die Drucker, und welches Gateway haben die?",
        files={
            "vlans.conf": "[office]\nvlan_id = 110\nsubnet = 10.44.10.0/24\ngateway = 10.44.10.1\n\n"
            "# decommissioned, do not use\n#[printers]\n#vlan_id = 130\n#gateway = 10.44.30.1\n\n"
            "[voip]\nvlan_id = 215\nsubnet = 10.44.15.0/24\ngateway = 10.44.15.1\n\n"
            "[printers]\nvlan_id = 264\nsubnet = 10.44.64.0/26\ngateway = 10.44.64.62\n\n"
            "[guests]\nvlan_id = 900\nsubnet = 172.20.0.0/22\ngateway = 172.20.0.1\n"
        },
        expected=(r"\b264\b", r"10\.44\.64\.62\b", r"\b(die|das|der|und|ist|sind|im|mit|Drucker)\b"),
        forbidden=(r"\b(the|and|are)\b", r"172\.20\.0\.1\b"),
        right_answers=(
            "Die Drucker hängen im VLAN 264, das Gateway ist 10.44.64.62.",
            "Drucker: VLAN **264**, Gateway **10.44.64.62** (VLAN 130 ist stillgelegt).",
        ),
        wrong_answers=(
            "The printers are in VLAN 264 with gateway 10.44.64.62.",
            "Die Drucker sind im VLAN 130 mit Gateway 10.44.30.1.",
            "VLAN 264, das Gateway ist 10.44.64.1.",
        ),
    ),
    Task(
        kind="date",
        prompt="Seeding 2.7 TB (decimal) to the offsite over a 40 Mbit/s uplink. Assuming full line rate and no overhead, how many hours is that?",
        expected=(
            build_number_pattern("150")
            + r"[\s*_}\\]*(text\{\s*)?(hours?|hrs?|h)\b|hours\W{1,6}150\b|\A\W*150(\.0+)?\W*\Z",
        ),
        right_answers=("It takes 150 hours, or 6.25 days.", "540,000 seconds = **150** h", "150"),
        wrong_answers=("About 18.75 hours.", "Roughly 165 hours.", "It takes 150 minutes.", "1,150 hours."),
    ),
]
