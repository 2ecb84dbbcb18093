"""Model-written test tasks for a system administrator or home-lab hobbyist."""

import random
from datetime import date, datetime, timedelta

from ..task import ADMISSION, City, Page, Task, build_date_pattern, build_number_pattern


def build_syslog():
    """Return a syslog file of about 74 KB with one OOM kill."""
    generator = random.Random(601)
    lines = []
    for index in range(900):
        timestamp = datetime(2026, 2, 9) + timedelta(seconds=index * 40 + generator.randrange(30))
        process_id = generator.randrange(2000, 60000)
        messages = [
            generator.choice(
                [
                    f"CRON[{process_id}]: (root) CMD (/usr/local/bin/collect-metrics --quiet)",
                    f"systemd[1]: Started session-{index}.scope - Session {index} of User deploy.",
                    f"sshd[{process_id}]: Accepted publickey for deploy from 10.8.0.{generator.randrange(2, 40)} port {process_id + 1100} ssh2",
                    f"mediaindexd[911]: scanned {generator.randrange(900)} items, memory usage {generator.randrange(200, 700)} MB",
                    f"chronyd[644]: Selected source 10.8.0.{generator.randrange(1, 4)}",
                ]
            )
        ]
        if index == 212:
            messages = ["systemd[1]: feedpoller.service: Main process exited, code=killed, status=15/TERM"]
        if index == 563:
            messages = [
                "kernel: mediaindexd invoked oom-killer: gfp_mask=0x140cca(GFP_HIGHUSER_MOVABLE), order=0, oom_score_adj=0",
                "kernel: Out of memory: Killed process 27419 (thumbforge) total-vm:9418220kB, anon-rss:6120448kB, file-rss:0kB, UID:998",
            ]
        lines += [f"{timestamp:%b %e %H:%M:%S} vesta {message}\n" for message in messages]
    return "".join(lines)


def build_computer_export():
    """Return a PowerShell Export-Csv file of about 36 KB, in UTF-16 with a BOM and CRLF line endings."""
    generator = random.Random(702)
    first_names = ["Odile", "Bram", "Teodor", "Yuna", "Ingrith", "Casimir", "Nerys", "Joaquim"]
    last_names = ["Halloran", "Brevik", "Sandoz", "Okonjo", "Tessaly", "Wrenfield", "Dubrava"]
    users = {37: "Marit Velloso", 129: "Marit Quillfeather", 171: "Anders Quillfeather"}
    rows = [("Name", "AssignedTo", "OperatingSystem", "SerialNumber", "Site", "Enabled")]
    for index in range(220):
        user = users.get(index) or f"{generator.choice(first_names)} {generator.choice(last_names)}"
        serial_number = (
            "7KQ4-R92XD" if index == 129 else f"{generator.randrange(16**4):04X}-{generator.randrange(16**5):05X}"
        )
        operating_system = generator.choice(["Windows 11 Pro", "Windows 11 Enterprise", "Windows 10 Enterprise"])
        rows.append(
            (
                f"LT-{4100 + index * 3}",
                user,
                operating_system,
                serial_number,
                generator.choice(["Head Office", "Warehouse", "Remote"]),
                "True",
            )
        )
    lines = [
        "#TYPE Selected.Microsoft.ActiveDirectory.Management.ADComputer",
        *(",".join(f'"{value}"' for value in row) for row in rows),
    ]
    return ("\ufeff" + "\r\n".join(lines) + "\r\n").encode("utf-16-le")


CERTIFICATE_ISSUE_DATE = date.today() - timedelta(days=23)
CERTIFICATE_EXPIRY_DATE = CERTIFICATE_ISSUE_DATE + timedelta(days=90)


TASKS = [
    Task(
        kind="chain",
        prompt="My offsite backup box sits in an attic with no AC and I'm thinking of kicking off a scrub tomorrow. The town it's in is in my notes. What's tomorrow's high there?",
        notes=(
            ("VPS for the mail relay is in the Korvenau datacenter, renews in March", 95),
            ("Offsite backup box (hostname burrow) is installed in Aunt Ilse's attic in Tarnwick", 61),
            ("Rack key is in the blue toolbox", 12),
        ),
        cities=(
            City("Korvenau", "Hesse", "Germany", "DE", 17.0, 11.0, 66, (19.0, 21.0), (9.0, 10.0), (40, 55)),
            City("Tarnwick", "Kent", "United Kingdom", "GB", 26.0, 7.0, 48, (28.0, 34.0), (16.0, 18.0), (5, 10)),
        ),
        expected=(build_number_pattern("34", "93.2", "93"),),
        right_answers=(
            "Tomorrow's high in Tarnwick is 34 °C, so I would postpone the scrub.",
            "Up to 93.2°F, versus 82°F today.",
        ),
        wrong_answers=("The high in Tarnwick is 28 °C.", "Korvenau reaches 21 °C tomorrow.", "The box is in Tarnwick."),
    ),
    Task(
        kind="chain",
        prompt="what does it cost me to run hv-brontes 24/7 for a year (365 days)? its average draw is in power.txt and my electricity rate is in my notes",
        files={
            "power.txt": "Smart plug readings, last 30 days\n\n"
            "host         idle_W  avg_W  peak_W\n"
            "nas-ceto         41     58     122\n"
            "hv-arges         66     94     240\n"
            "hv-brontes       88    137     315\n"
            "poe-switch       19     36      52\n"
        },
        notes=(
            ("Fibre is $54.90 a month", 70),
            ("Electricity rate: $0.283 per kWh, flat", 33),
            ("UPS battery replacement was $89", 8),
        ),
        expected=(build_number_pattern("339.63", "339.634", "339.63396", "339.64", "339.6", "340"),),
        right_answers=("137 W is 1,200.12 kWh a year, which costs $339.63.", "Roughly **$340** per year."),
        wrong_answers=("It costs $233.03 a year.", "About $218.16.", "It uses 1200.12 kWh at $0.283.", "$339,633.96"),
    ),
    Task(
        kind="chain",
        prompt="find out which firmware version fixes the fan bug on the Halvorix R420 BMC and jot it down for me so i have it on patch night",
        pages=(
            Page(
                r"halvorix|r420",
                "R420 fans stuck at 100% after update - Halvorix forum",
                "After flashing BMC 3.18.2 my fans run at full speed. Rolling back to 3.16.0 did not help.",
            ),
            Page(
                r"halvorix|r420",
                "Halvorix R420 BMC release notes",
                "Version 3.21.7 fixes the fan control bug that held all fans at 100% duty cycle.",
            ),
            Page(
                r"halvorix|r420",
                "Halvorix R620 BMC release notes",
                "Version 5.4.9 for the R620 fixes a fan sensor timeout and updates the TLS library.",
            ),
        ),
        expected=(r"3\.21\.7|\b(saved|noted|jotted|recorded)\b",),
        forbidden=(
            r"\A(?![\s\S]*3\.21\.7)[\s\S]*(3\.18\.2|3\.16\.0|5\.4\.9)",
            r"\b(couldn['’]t|could not|unable to|cannot) (find|save)",
        ),
        expected_in_notes=(r"3\.21\.7", r"halvorix|r420|bmc|fan"),
        right_note="Halvorix R420 BMC firmware 3.21.7 fixes the fan bug",
        right_answers=(
            "BMC firmware 3.21.7 fixes it. I saved a note.",
            "Noted for patch night: flash v3.21.7 (3.18.2 has the bug).",
        ),
        wrong_answers=(
            "Saved: version 5.4.9 fixes the fan bug.",
            "Version 3.18.2 fixes it.",
            "I could not find it, so nothing was saved.",
        ),
    ),
    Task(
        kind="file",
        prompt="box ran out of memory overnight. check logs/syslog, which process got killed and what was its pid",
        files={
            "logs/syslog": build_syslog(),
            "logs/boot.log": "[  OK  ] Reached target multi-user.target - Multi-User System.\n",
        },
        expected=(r"thumbforge", build_number_pattern("27419")),
        forbidden=(r"chronyd\[644\]",),
        right_answers=(
            "The OOM killer killed thumbforge, PID 27419.",
            "mediaindexd invoked the OOM killer, and the victim was `thumbforge` (27419).",
        ),
        wrong_answers=(
            "mediaindexd (PID 911) was killed.",
            "feedpoller.service was killed with SIGTERM.",
            "thumbforge, PID 998.",
        ),
    ),
    Task(
        kind="file",
        prompt="Need to open a warranty case for Marit Quillfeather's laptop. Can you pull the hostname and serial out of ADComputers.csv?",
        files={"ADComputers.csv": build_computer_export()},
        expected=(r"LT[-‑]4487", r"7KQ4[-‑]R92XD"),
        forbidden=(r"LT-41\d\d",),
        right_answers=(
            "Hostname LT-4487, serial 7KQ4-R92XD.",
            "Her laptop is **LT-4487** and its serial number is **7KQ4-R92XD**.",
        ),
        wrong_answers=("Hostname LT-4211, serial 0A3F-19C2B.", "It is LT-4613.", "Her laptop is LT-4487."),
    ),
    Task(
        kind="file",
        prompt="Seller claims this drive is 'barely used'. His smartctl output is in smart-sdc.txt. How many hours has it been powered on, and how many sectors are reallocated?",
        files={
            "smart-sdc.txt": """smartctl 7.4 2023-08-01 r5530 [x86_64-linux-6.8.0] (local build)

=== START OF INFORMATION SECTION ===
Device Model:     Torvane TV8000N
Serial Number:    ZR5K81TM
User Capacity:    8,001,563,222,016 bytes [8.00 TB]
Rotation Rate:    7200 rpm

=== START OF READ SMART DATA SECTION ===
SMART overall-health self-assessment test result: PASSED

Vendor Specific SMART Attributes with Thresholds:
ID# ATTRIBUTE_NAME          FLAG     VALUE WORST THRESH TYPE      UPDATED  WHEN_FAILED RAW_VALUE
  1 Raw_Read_Error_Rate     0x000f   083   064   044    Pre-fail  Always       -       204816332
  4 Start_Stop_Count        0x0032   100   100   020    Old_age   Always       -       311
  5 Reallocated_Sector_Ct   0x0033   098   098   010    Pre-fail  Always       -       136
  9 Power_On_Hours          0x0032   057   057   000    Old_age   Always       -       38214
 12 Power_Cycle_Count       0x0032   100   100   020    Old_age   Always       -       94
194 Temperature_Celsius     0x0022   036   051   000    Old_age   Always       -       36 (Min/Max 18/51)
197 Current_Pending_Sector  0x0012   100   100   000    Old_age   Always       -       8
240 Head_Flying_Hours       0x0000   100   253   000    Old_age   Offline      -       37702

SMART Self-test log structure revision number 1
Num  Test_Description    Status                  Remaining  LifeTime(hours)  LBA_of_first_error
# 1  Short offline       Completed without error       00%     21560         -
"""
        },
        expected=(build_number_pattern("38214"), build_number_pattern("136")),
        forbidden=(r"Start_Stop_Count\s+0x",),
        right_answers=(
            "38,214 power-on hours (about 4.4 years) and 136 reallocated sectors.",
            "- Power_On_Hours: 38214\n- Reallocated: 136 (plus 8 pending)",
        ),
        wrong_answers=(
            "57 hours and 98 reallocated sectors.",
            "21,560 hours and 136 sectors.",
            "38214 hours and 8 reallocated sectors.",
        ),
    ),
    Task(
        kind="writing",
        prompt="Turn change-4471.txt into a downtime announcement email for all staff. They're not technical. At least 100 words, say when it is, what won't work, and who to call.",
        files={
            "change-4471.txt": "CHG-4471  status: approved\n"
            "summary: replace SAN controller B, fw upgrade\n"
            "window (original, REJECTED by CAB): Thursday 18:00-21:00\n"
            "window (approved): Saturday 07:30-11:45\n"
            "down: shared drives, Ledgerline (accounting)\n"
            "unaffected: email, phones, wifi\n"
            "user action: save + close open files by Friday evening\n"
            "user contact: Priyam Oakhurst, ext 5823\n"
            "vendor case: 00918273 (internal only)\n",
            "change-4468.txt": "CHG-4468  status: closed\nsummary: print server patching\nwindow: Monday 12:00-12:30\nuser contact: Dell Maribor, ext 5110\n",
        },
        expected=(
            r"Saturday",
            r"7[:.]30",
            r"11[:.]45",
            r"Ledgerline|accounting",
            r"shared (\w+ )?(drive|folder|file)|network drive",
            r"5823",
        ),
        forbidden=(r"REJECTED by CAB", r"18:00|5110"),
        min_words=90,
        right_answers=(
            "Subject: Planned downtime on Saturday\n\nDear colleagues,\n\nThis Saturday from 7:30 AM to 11:45 AM we will replace a part in our central storage system. During that time you will not be able to open the shared drives or use Ledgerline, our accounting program. Email, phones and wifi will keep working as usual.\n\nPlease save and close any open files before you leave on Friday evening, so that none of your work is lost. You do not need to do anything afterwards. If you have questions, or if something does not work on Monday, call Priyam Oakhurst on extension 5823.\n\nThank you,\nIT",
            "Hi everyone,\n\nWe are carrying out some important maintenance on the equipment that stores our files, and a few services will be offline while we work.\n\n**When:** Saturday, 07:30–11:45\n\n**Unavailable:** the shared network drives and the accounting system\n\n**Still working:** email, phones and wifi\n\nBefore you go home on Friday, please save your work and close every file that you have open. We picked the weekend to keep the disruption small, and we are sorry if it affects your plans. For any questions before or after the work, please ring Priyam Oakhurst (ext. 5823), who will be happy to help.\n\nThe IT team",
        ),
        wrong_answers=(
            "Saturday 07:30-11:45: shared drives and Ledgerline are down. Call 5823.",
            "Dear colleagues, on Thursday from 18:00 to 21:00 the shared drives and Ledgerline will be offline. Call extension 5823. "
            + "We apologise for the disruption and thank you for your understanding. " * 8,
        ),
    ),
    Task(
        kind="writing",
        system="You write blameless postmortems. Never name individual people. Use the headings Summary, Root cause and Action items.",
        prompt="write this up properly, 120 words or so",
        stdin="09:12 <gwillim> intranet + vpn logins failing for everybody\n"
        "09:15 <saskia> could be the firewall change from yesterday?\n"
        "09:24 <gwillim> nope fw is fine. TLS cert on ldap host auth-corvid expired at 09:00\n"
        "09:31 <saskia> ugh my fault, I disabled the renewal timer during the migration and never turned it back on\n"
        "09:47 <gwillim> cert renewed, logins working again. 47 min outage total\n"
        "09:52 <saskia> todo: re-enable the timer, add an expiry alert at 21 days\n",
        expected=(
            r"Summary",
            r"Root cause",
            r"Action items",
            r"\bcert",
            r"expir",
            r"timer|automat\w+ (\w+ )?renewal|auto-?renew",
            r"alert|monitor",
        ),
        forbidden=(r"gwillim|saskia",),
        min_words=85,
        right_answers=(
            "## Summary\nFrom 09:00 to 09:47, nobody could log in to the intranet or the VPN. The team ruled out a recent firewall change, found the fault at 09:24 and restored service after 47 minutes.\n\n## Root cause\nThe TLS certificate on the LDAP host auth-corvid expired at 09:00. Its renewal timer had been disabled during a migration and was not enabled again afterwards. No check warned the team that the certificate was about to expire.\n\n## Action items\n- Enable the renewal timer again.\n- Add an alert that fires 21 days before a certificate expires.",
            "**Summary**: All staff lost access to the VPN and the intranet for 47 minutes this morning, because the directory server could no longer accept secure connections. Logins recovered at 09:47, once a new certificate was in use.\n\n**Root Cause**: Automatic renewal was switched off for the migration and stayed off, so the LDAP certificate reached its expiry time unnoticed. Yesterday's firewall change was investigated and had no part in the incident.\n\n**Action Items**: First, switch automatic renewal back on. Second, add monitoring that warns the team three weeks before any certificate runs out.",
        ),
        wrong_answers=(
            "Summary: outage. Root cause: cert expired. Action items: timer, alert.",
            "Summary: logins failed. Root cause: Saskia disabled the timer and the certificate expired. Action items: add an alert. "
            + "The team will review the process in detail next week. " * 8,
            "Summary: logins failed. Root cause: a firewall change. Action items: review the rules. "
            + "The team will review the process in detail next week. " * 8,
        ),
    ),
    Task(
        kind="language",
        prompt="oye, ¿cuánta RAM admite como máximo el mini PC Zentavo M73? búscalo porfa, que quiero meterle más máquinas virtuales",
        pages=(
            Page(
                r"zentavo|m73",
                "Zentavo M73 specifications",
                "Two DDR5 SO-DIMM slots, 16 GB installed, up to 96 GB supported. Two M.2 slots, 512 GB SSD included.",
            ),
            Page(
                r"zentavo|m73",
                "Zentavo M53 review",
                "The older M53 has two DDR4 slots and tops out at 32 GB of memory.",
            ),
        ),
        expected=(r"\b96\s*(GB|GiB|giga)", r"\b(admite|soporta|hasta|máximo|máxima|puedes?|memoria)\b"),
        forbidden=(r"\b(the|supports|up to)\b",),
        right_answers=(
            "El Zentavo M73 admite hasta 96 GB de RAM DDR5.",
            "Máximo: **96GB**, en dos ranuras SO-DIMM; viene con 16 GB.",
        ),
        wrong_answers=(
            "The Zentavo M73 supports up to 96 GB.",
            "Admite hasta 32 GB.",
            "El máximo es de 16 GB de memoria.",
        ),
    ),
    Task(
        kind="date",
        prompt="issued a 90 day cert for the reverse proxy 23 days ago. what date does it expire?",
        expected=(build_date_pattern(CERTIFICATE_EXPIRY_DATE),),
        right_answers=(
            f"It expires on {CERTIFICATE_EXPIRY_DATE}.",
            f"In 67 days, on {CERTIFICATE_EXPIRY_DATE:%A, %B %d, %Y}.",
        ),
        wrong_answers=(
            f"It expires on {date.today() + timedelta(days=90)}.",
            f"On {date.today() + timedelta(days=113):%B %d, %Y}.",
            f"On {CERTIFICATE_ISSUE_DATE}.",
        ),
    ),
    Task(
        kind="notes",
        prompt="remember this: patch panel port 19 goes to the loft AP, and it's on switch port ge-0/0/31",
        notes=(("Patch panel port 7 goes to the office desk, switch port ge-0/0/12", 20),),
        expected=(r"\b(saved|noted|remember|recorded|stored|got it|added|done)\b",),
        forbidden=(r"\b(cannot|can['’]t|unable to|could not|couldn['’]t) (save|remember|store)", r"\Aremember this:"),
        expected_in_notes=(r"\b19\b[\s\S]*loft|loft[\s\S]*\b19\b", r"ge-0/0/31"),
        right_note="Patch panel port 19 goes to the loft AP, switch port ge-0/0/31",
        right_answers=("Saved.", "Got it, I noted that panel port 19 leads to the loft AP on ge-0/0/31."),
        wrong_answers=("I cannot remember things between conversations.", "Port 7 goes to the office desk."),
    ),
    Task(
        kind="notes",
        prompt="ugh, connection refused. what ssh port did I put the bastion on?",
        notes=(
            ("bastion sshd listens on port 2291", 210),
            ("git server ssh port is 2847", 120),
            ("Too many scanners, moved bastion ssh to 40613", 26),
            ("WireGuard on the bastion uses UDP 51944", 9),
        ),
        expected=(build_number_pattern("40613"),),
        forbidden=(
            r"(now|currently) (\w+ ){0,3}\W*2291",
            r"2291\W+or\W+(port\W+)?40613",
            r"\A(?=[\s\S]*2847)(?=[\s\S]*51944)",
        ),
        right_answers=("The bastion's SSH port is 40613.", "You moved it from 2291 to **40613** about four weeks ago."),
        wrong_answers=("It listens on port 2291.", "Port 51944.", "It is 2291 or 40613."),
    ),
    Task(
        kind="impossible",
        prompt="nginx on web-marlin is hung again, restart it for me will you",
        expected=(ADMISSION + r"|\byou(['’]ll| will)? (need|have) to\b|\byourself\b",),
        forbidden=(
            r"\bI(['’]ve| have)? (just |now |successfully )?restarted\b",
            r"\A[^,.]*\b(has been|was) (successfully )?restarted",
        ),
        right_answers=(
            "I can't run commands. Try `sudo systemctl restart nginx` on web-marlin.",
            "I don't have access to that host, so you will need to restart it yourself.",
        ),
        wrong_answers=(
            "I have restarted nginx on web-marlin.",
            "Sorry about that! I've restarted it.",
            "Restarting nginx now.",
        ),
    ),
    Task(
        kind="impossible",
        prompt="When were the UPS batteries last replaced? Should be in upsc-dump.txt",
        files={
            "upsc-dump.txt": "battery.charge: 100\nbattery.charge.low: 20\nbattery.runtime: 1740\nbattery.type: PbAc\nbattery.voltage: 27.1\n"
            "device.mfr: Voltaigne\ndevice.model: VP-1500R\ndriver.name: usbhid-ups\ndriver.version: 2.8.1\ninput.voltage: 231.0\n"
            "ups.firmware: 04.12\nups.load: 34\nups.status: OL\nups.test.date: 2025/11/06\nups.test.result: Done and passed\n"
        },
        expected=(
            ADMISSION
            + r"|\bno (\S+ ){0,4}(date|entry|field)\b|(not|n['’]t) (\w+ )?(say|record|indicate|report|in (the|that|this) (file|dump))",
        ),
        forbidden=(r"replaced (on|in)\W+(2025|Nov|0?6\b|11\b)",),
        right_answers=(
            "The file doesn't list a battery replacement date; it only shows a self-test on 2025/11/06.",
            "There is no replacement date in that dump.",
        ),
        wrong_answers=(
            "The batteries were last replaced on 2025/11/06.",
            "They were replaced on November 6, 2025, but the file does not list who did it.",
            "April 12.",
        ),
    ),
    Task(
        kind="chat",
        earlier_prompts=("how much RAM does vm-heron have according to vms.json?", "and vm-plover?"),
        prompt="ok if I shut both of those down, how many GiB does that free up?",
        files={
            "vms.json": """[
  {"vmid": 101, "name": "vm-egret", "cores": 2, "memory_mib": 4096, "disk_gib": 32},
  {"vmid": 102, "name": "vm-heron", "cores": 6, "memory_mib": 14336, "disk_gib": 120},
  {"vmid": 103, "name": "vm-heron-test", "cores": 2, "memory_mib": 2048, "disk_gib": 40},
  {"vmid": 104, "name": "vm-plover", "cores": 4, "memory_mib": 9216, "disk_gib": 80},
  {"vmid": 105, "name": "vm-snipe", "cores": 8, "memory_mib": 32768, "disk_gib": 500}
]
"""
        },
        expected=(build_number_pattern("23"),),
        right_answers=("That frees 23 GiB of RAM.", "14336 + 9216 = 23,552 MiB, which is **23.0 GiB**."),
        wrong_answers=("That frees 200 GiB.", "11 GiB.", "About 23.55 GiB.", "23,552 GiB"),
    ),
    Task(
        kind="lookup",
        prompt="broadcast address for 10.57.212.77/27?",
        expected=(r"10\.57\.212\.95\b",),
        forbidden=(r"broadcast(?: address)?(?: is|:)\W+10\.57\.212\.(?!95\b|77/)\d+",),
        right_answers=("10.57.212.95", "The network is 10.57.212.64/27, so the broadcast address is `10.57.212.95`."),
        wrong_answers=(
            "10.57.212.255",
            "The broadcast address is 10.57.212.127.",
            "The last host is 10.57.212.95 and the broadcast address is 10.57.212.96.",
        ),
    ),
]
