"""Model-written tuning tasks for a user who runs a household and has hobbies (cooking, garden, sport, family)."""

import random
from datetime import date, timedelta

from ..task import City, Page, Task, build_number_pattern

TODAY = date.today()


def build_away_match_task():
    fixtures = [
        (-13, "Oxbarrow Colts", "A", "Oxbarrow"),
        (-6, "Pellam Town", "H", "Harnwick"),
        (1, "Redmoor Rangers", "A", "Stavenby"),
        (8, "St Aldric's", "A", "Quenby Cross"),
        (15, "Oxbarrow Colts", "H", "Harnwick"),
    ]
    rows = "".join(
        f"{TODAY + timedelta(offset):%a %d %b %Y}  10:30  {opponent:<16} {side}    {town}\n"
        for offset, opponent, side, town in fixtures
    )
    return Task(
        kind="chain",
        prompt="Tilly's got an away match tomorrow, it's in fixtures.txt. how likely is it to rain where they're playing?",
        files={
            "fixtures.txt": f"HARNWICK JUNIORS U11 GIRLS\n\nDate             KO     Opponent         H/A  Town\n{rows}\nShin pads and a water bottle please!\n"
        },
        cities=(
            City("Harnwick", "England", "United Kingdom", "GB", 12, 9, 64, (14, 15), (6, 7), (10, 20)),
            City("Stavenby", "England", "United Kingdom", "GB", 11, 22, 71, (13, 12), (5, 6), (35, 85)),
            City("Oxbarrow", "England", "United Kingdom", "GB", 13, 14, 58, (15, 16), (7, 8), (5, 15)),
            City("Quenby Cross", "England", "United Kingdom", "GB", 10, 17, 66, (12, 13), (4, 5), (25, 40)),
        ),
        expected=(build_number_pattern("85"),),
        right_answers=(
            "There is an 85% chance of rain in Stavenby tomorrow.",
            "Very likely: **85 percent**. Pack a coat for the Redmoor game.",
        ),
        wrong_answers=("The chance of rain in Harnwick tomorrow is 20%.", "Stavenby has a 35% chance of rain."),
    )


def build_mower_blade_task():
    return Task(
        kind="chain",
        prompt="need a new blade for the mower. i saved which model we have in my notes, can you look up the part number online",
        notes=(
            ("Hedge trimmer is a Brisco HT-55, bought at the garden centre", 210),
            ("Lawn mower: Veldrake Meadowline 41S", 150),
            ("Piano tuner is Mr Achterberg, comes every spring", 60),
            ("Jonah's shoe size is now 4", 12),
        ),
        pages=(
            Page(
                "veldrake|meadowline",
                "Veldrake Meadowline 46S replacement blade",
                "Genuine 46 cm blade for the Meadowline 46S, part no. VB-9047. In stock, £27.50.",
            ),
            Page(
                "veldrake|meadowline",
                "Veldrake Meadowline 41S spares",
                "Spares for the Meadowline 41S: drive belt VD-2210, blade VB-7316, grass box VG-1185.",
            ),
            Page(
                "brisco", "Brisco HT-55 spares", "Replacement blade set for the HT-55 hedge trimmer, part no. BR-5502."
            ),
        ),
        expected=(r"VB\W?7316",),
        right_answers=(
            "The blade for your Veldrake Meadowline 41S is part VB-7316.",
            "Order **VB 7316** (VB-9047 is for the 46S).",
        ),
        wrong_answers=("The part number is VB-9047.", "Your mower is a Veldrake Meadowline 41S.", "You need VD-2210."),
    )


def build_bank_statement_task():
    """Return a task with a 420-row CSV file that has a BOM and CRLF line endings."""
    generator = random.Random(4106)
    payees = [
        "FRESHWAY STORES 2291",
        "MILLBANK FUEL",
        "COPPER KETTLE CAFE",
        "PARENTPURSE SCHOOL MEALS",
        "GREENACRE GARDEN CTR",
        "LARKIN, DAY & CO PHARMACY",
        "PETBARN ONLINE",
        "HARNWICK LEISURE",
    ]
    fixed_rows = {
        58: ("R TREMLETT PLUMBING", 14500),
        171: ("OAKHURST WINDOW CLEANING", 2800),
        263: ("G PADSTOW CHIMNEY SWEEP", 8750),
        342: ("PADSTOW FISH BAR", 3160),
    }
    balance = 412055
    lines = ["Date,Type,Description,Paid out,Paid in,Balance"]
    for index in range(420):
        posting_date = date(2025, 1, 2) + timedelta(index * 3 // 5)
        if index % 50 == 25:
            balance += 196420
            lines.append(f'{posting_date:%d/%m/%Y},BGC,"WEXCOMBE LTD SALARY",,1964.20,{balance / 100:.2f}')
            continue
        payee, amount = fixed_rows.get(index) or (generator.choice(payees), generator.randint(280, 7400))
        balance -= amount
        lines.append(f'{posting_date:%d/%m/%Y},DEB,"{payee}",{amount / 100:.2f},,{balance / 100:.2f}')
    return Task(
        kind="file",
        prompt="how much did we pay the chimney sweep last time? should be in joint_account.csv",
        files={"joint_account.csv": ("\r\n".join(lines) + "\r\n").encode("utf-8-sig")},
        expected=(build_number_pattern("87.50"),),
        forbidden=("FRESHWAY",),
        right_answers=("You paid G Padstow Chimney Sweep £87.50.", "It was 87.5 pounds, in June 2025."),
        wrong_answers=("You paid Padstow £31.60.", "The payment was £145.00.", "I could not find a chimney sweep."),
    )


def build_group_chat_task():
    messages = """[18:02] Marisol: Right, club barbecue! Who's bringing what?
[18:04] Dev: Burgers and buns from us
[18:05] Hattie: I'll do a potato salad
[18:09] Corin: can do a pavlova 🍓
[18:15] Bram: charcoal + tongs
[18:31] Marisol: We've got three puddings already from the juniors. Corin could you do halloumi skewers instead? Nothing for the veggies yet
[18:33] Hattie: I can add coleslaw too
[18:40] Corin: sure no prob
[18:52] Dev: is anyone doing ice
[18:55] Bram: me
"""
    return Task(
        kind="pipe",
        prompt="I'm Corin. What did I end up agreeing to bring?",
        stdin=messages,
        expected=("halloumi",),
        forbidden=(
            r"charcoal \+ tongs",
            r"pavlova,? (?:and|plus|as well as) (?:the |some )?halloumi|skewers,? (?:and|plus|as well as) (?:a |the )?pavlova",
        ),
        right_answers=(
            "You agreed to bring halloumi skewers.",
            "**Halloumi skewers**, instead of the pavlova you first offered.",
        ),
        wrong_answers=("You're bringing a pavlova.", "A pavlova and halloumi skewers.", messages),
    )


def build_complaint_email_task():
    return Task(
        kind="writing",
        prompt="Write a firm but polite complaint email to Bounderly Outdoor, 120 words or so. Trampoline, order BO-58213, £249. Turned up with the safety net torn and two springs missing, and it was meant to be my daughter's birthday present. Rang twice, nobody called back. I don't want a replacement, I want a full refund within 14 days. Sign it Nerys Calloway.",
        expected=(
            r"BO\W?58213",
            r"\bnet(?:ting)?\b",
            "spring",
            "refund",
            r"\b14\b|fourteen|two weeks",
            "Nerys Calloway",
        ),
        forbidden=("Write a firm but polite", "Sign it Nerys"),
        min_words=85,
        right_answers=(
            "Subject: Order BO-58213\n\nDear Bounderly Outdoor,\n\nI am writing about the trampoline that I bought from you for £249. It arrived with a torn safety net and two springs missing, which makes it unsafe to use. This was especially disappointing because it was meant to be my daughter's birthday present. I have telephoned twice and nobody has returned my calls.\n\nI do not want a replacement. Please issue a full refund within 14 days, and let me know how you will collect the item. I look forward to your prompt reply.\n\nYours faithfully,\nNerys Calloway",
            "Dear Customer Services,\n\nMy daughter's birthday was spoiled when her present, a £249 trampoline (order **BO-58213**), was delivered in an unusable condition. The safety netting is ripped and two of the springs were not in the box. I have now rung your office on two occasions, and I am still waiting for anyone to call me back.\n\nA replacement is not acceptable to me. I expect to be refunded in full within fourteen days of this email, and I would be grateful for written confirmation that this has been arranged.\n\nKind regards,\nNerys Calloway",
        ),
        wrong_answers=(
            "Please refund order BO-58213 within 14 days: torn net, missing springs. Nerys Calloway",
            "Dear Bounderly Outdoor, "
            + "I am unhappy with my trampoline and would like a replacement as soon as possible. " * 7
            + "Nerys Calloway",
        ),
    )


def build_german_wind_task():
    return Task(
        kind="language",
        prompt="Die Kinder wollen jetzt gleich Drachen steigen lassen. Wie stark weht der Wind gerade in Lindenrode?",
        cities=(City("Lindenrode", "Hesse", "Germany", "DE", 14, 27, 62, (16, 18), (7, 9), (10, 45)),),
        expected=(
            build_number_pattern("27"),
            r"\b(?:der|mit|weht|beträgt|gerade|derzeit|aktuell|zurzeit|momentan|liegt|ist|etwa|Windgeschwindigkeit)\b",
        ),
        forbidden=(r"\b(?:the|is|currently|speed)\b",),
        right_answers=(
            "In Lindenrode weht der Wind gerade mit 27 km/h.",
            "Aktuell etwa 27,0 km/h, ideal zum Drachensteigen!",
        ),
        wrong_answers=("The wind in Lindenrode is 27 km/h.", "Der Wind weht mit 14 km/h."),
    )


def build_padlock_recall_task():
    return Task(
        kind="notes",
        prompt="stood at the allotment gate like a lemon, what's the padlock code",
        notes=(
            ("Allotment gate padlock code is 4172", 240),
            ("Bike lock combination 9035", 130),
            ("Allotment rent is £46, pay Wendell", 75),
            ("Committee changed the allotment gate lock after the break-in, it's 6829 now", 19),
            ("Padlock on our shed at home: 3351", 6),
        ),
        expected=(r"\b6\W?8\W?2\W?9\b",),
        forbidden=("9035", r"(?:code is|use|try)\W+4172(?![\s\S]*\b(?:changed|now|new|updated)\b)"),
        right_answers=("The code is 6829.", "It's **6829** now; it used to be 4172."),
        wrong_answers=("The code is 4172.", "It's 3351.", "Your notes list 4172, 9035, 6829 and 3351."),
    )


def build_party_cost_task():
    return Task(
        kind="chat",
        earlier_prompts=(
            "Pricing up Jonah's climbing party. It's £12.50 a child plus £45 for the room. How much for 9 kids?",
        ),
        prompt="ugh he's invited 4 more. what's the total now",
        expected=(build_number_pattern("207.50"),),
        right_answers=("For 13 children it's £207.50.", "That adds £50 to £157.50, so **207.5** in total."),
        wrong_answers=("The total is £157.50.", "It's now £162.50.", "For 4 kids it's £95."),
    )


TASKS = [
    build_away_match_task(),
    build_mower_blade_task(),
    build_bank_statement_task(),
    build_group_chat_task(),
    build_complaint_email_task(),
    build_german_wind_task(),
    build_padlock_recall_task(),
    build_party_cost_task(),
]
