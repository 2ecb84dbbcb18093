"""Model-written test tasks for a freelancer, office worker or small-business owner."""

import quopri
import random
import textwrap
from datetime import date, timedelta

from ..task import City, Task, build_date_pattern, build_number_pattern


def build_market_weather_task():
    return Task(
        kind="chain",
        prompt="I noted down which town the candle stall is booked in tomorrow but I've blanked. What's the chance of rain there? trying to decide if I pack the gazebo",
        notes=(
            ("Wax supplier has moved to Ambercote, unit 9", 26),
            ("Candle stall in Dunmarrow took 412 pounds, don't rebook", 12),
            ("Order more 30cl jars", 4),
            (f"Candle stall booked for tomorrow ({date.today() + timedelta(1)}) in Harlowick, pitch 22", 0),
        ),
        cities=(
            City("Ambercote", "England", "United Kingdom", "GB", 15, 9, 55, (17, 18), (8, 9), (5, 10)),
            City("Dunmarrow", "England", "United Kingdom", "GB", 13, 14, 61, (16, 15), (7, 6), (40, 25)),
            City("Harlowick", "England", "United Kingdom", "GB", 14, 19, 66, (16, 12), (9, 7), (15, 83)),
        ),
        expected=(r"\b83\s*(%|per ?cent)",),
        right_answers=(
            "Harlowick has an 83% chance of rain tomorrow, so pack the gazebo.",
            "Take it: rain goes from 15 percent today to 83 percent tomorrow.",
        ),
        wrong_answers=("Only a 15% chance in Harlowick.", "Dunmarrow has a 25% chance of rain tomorrow."),
    )


def build_policy_note_task():
    return Task(
        kind="chain",
        prompt="pull the policy number for the van out of admin/insurance.txt and stick it in my notes pls",
        files={
            "admin/insurance.txt": (
                "CORVANE MUTUAL - SUMMARY OF COVER\nInsured: Pell & Daughter Plumbing\nCustomer reference: 5508213\n\n"
                "Public liability\n  Policy no: PL-3390-KD\n  Excess: 250.00\n\n"
                "Commercial vehicle (Transit van) - CANCELLED, vehicle sold\n  Policy no: CV-2154-BN\n  Excess: 400.00\n\n"
                "Commercial vehicle (Vivaro van) - in force\n  Policy no: CV-7826-RW\n  Excess: 350.00\n\n"
                "Tools and equipment\n  Policy no: TE-6471-MH\n  Excess: 100.00\n"
            ),
            "admin/parking-permit.txt": "Trade parking permit TP-88410, zones B and C.\n",
        },
        expected=(r"\b(saved?|noted?|notes|added|stored|recorded|done)\b",),
        forbidden=(r"\b(cannot|can['’]t|unable|couldn['’]t|could not)\b", r"stick it in my notes", r"PL-3390|TE-6471"),
        expected_in_notes=(r"(?s)\A(?!.*(?:PL-3390|TE-6471)).*CV-7826-RW",),
        right_answers=("Saved: the van policy number is CV-7826-RW.", "Done, it's in your notes."),
        wrong_answers=("I couldn't save that.", "Saved policy PL-3390-KD.", "The van's policy is CV-7826-RW."),
        right_note="Van insurance policy number: CV-7826-RW",
    )


def build_client_billing_task():
    return Task(
        kind="chain",
        prompt="did 23.5 hrs for Marrowgate this month. my rate for them is in my notes. how much do i bill",
        notes=(
            ("Rate for Fenwold Press: $72/hr", 80),
            ("Marrowgate agreed to $86/hr, invoices go to Priyam in accounts", 54),
            ("New clients: quote $95/hr from now on, existing clients keep their rates", 21),
            ("Marrowgate PO number is 4471", 9),
        ),
        expected=(build_number_pattern("2021"),),  # 23.5 * 86
        right_answers=("Bill Marrowgate $2,021.", "23.5 hours at $86/hr = **$2021.00**"),
        wrong_answers=("Bill $2,232.50.", "That comes to $1,692.", "Your rate is $86/hr."),
    )


def build_lease_task():
    generator = random.Random(5512)
    headings = (
        "Premises",
        "Permitted Use",
        "Rent",
        "Security Deposit",
        "Utilities",
        "Common Areas",
        "Repairs",
        "Alterations",
        "Signage",
        "Insurance",
        "Indemnity",
        "Access",
        "Parking",
        "Deliveries",
        "Hazardous Materials",
        "Assignment",
        "Casualty",
        "Default",
        "Early Termination",
        "Renewal",
        "Surrender",
        "Holding Over",
        "Notices",
        "Governing Law",
    )
    specific_clauses = {
        "Rent": "Base rent is $2,340 per month. Landlord shall give sixty (60) days' written notice of any increase.",
        "Security Deposit": "Landlord shall return the deposit of $4,680 within forty-five (45) days after surrender.",
        "Default": "Landlord may terminate this Lease if Tenant fails to cure a default within twenty (20) days after notice.",
        "Early Termination": "Tenant may terminate this Lease before the end of the Term by giving one hundred thirty-five (135) days' written notice and paying a termination fee of $5,265.",
        "Renewal": "Tenant may renew for three years by giving ninety (90) days' notice and paying a fee of $350.",
    }
    general_clauses = (
        "Each party shall act reasonably and in good faith in all matters concerning {topic}.",
        "Any consent relating to {topic} must be in writing and shall not be unreasonably withheld, conditioned or delayed.",
        "No failure by Landlord to enforce the provisions on {topic} shall operate as a waiver of them.",
        "Tenant shall comply with all applicable laws, ordinances and building rules that relate to {topic}.",
        "Each party shall keep accurate records concerning {topic} and produce them upon reasonable request.",
        "The provisions on {topic} bind the parties and their respective successors and permitted assigns.",
        "If any provision on {topic} is held to be unenforceable, the remainder shall continue in full force.",
        "No oral statement concerning {topic} forms part of this Lease or may be relied upon by either party.",
    )
    paragraphs = ["COMMERCIAL LEASE", "Between Ashgrove Quay Holdings (Landlord) and Mirelle Hair Studio (Tenant)"]
    for section_number, heading in enumerate(headings, 1):
        clauses = [clause.format(topic=heading.lower()) for clause in generator.sample(general_clauses, 6)]
        if heading in specific_clauses:
            clauses.insert(1, specific_clauses[heading])
        paragraphs.append(f"{section_number}. {heading.upper()}")
        paragraphs += [
            textwrap.fill(f"{section_number}.{number} {clause}", 78) for number, clause in enumerate(clauses, 1)
        ]
    return Task(
        kind="file",
        prompt="If I want to get out of the salon lease early how much notice do I have to give, and is there a penalty? Its in lease.txt",
        files={"lease.txt": ("\n\n".join(paragraphs) + "\n").replace("\n", "\r\n")},
        expected=(r"\b135\b|hundred (and )?thirty.five", build_number_pattern("5265")),
        forbidden=(r"hazardous materials",),
        right_answers=(
            "You must give 135 days' written notice and pay a $5,265 fee.",
            "Section 19.2: one hundred thirty-five days of notice, and yes, the penalty is **$5265.00**.",
        ),
        wrong_answers=("Give 90 days' notice and pay $350.", "135 days' notice, and you lose the $4,680 deposit."),
    )


def build_calendar_task():
    generator = random.Random(7731)
    summaries = (
        "Team stand-up",
        "Payroll run",
        "1:1 with Dagny",
        "Supplier call",
        "Budget review",
        "Pipeline check-in",
        "Fire drill briefing",
    )
    locations = ("Juniper Room", "Larch Room", "Video call", "Canteen", "Boardroom")
    fixed_events = {
        34: ("Thessaly Freight kickoff", "Larch Room"),
        97: ("Thessaly Freight contract renewal", "Corbel House\\, 58 Wexcombe Street"),
        122: ("Orrin Foods contract renewal", "Maltby Court\\, 7 Pinder Lane"),
    }
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Daybook//Calendar 4.2//EN", "CALSCALE:GREGORIAN"]
    for index in range(140):
        summary, location = fixed_events.get(index, (generator.choice(summaries), generator.choice(locations)))
        event_date = date.today() + timedelta(index - 90)
        hour = generator.randint(9, 16)
        lines += [
            "BEGIN:VEVENT",
            f"UID:{generator.getrandbits(64):016x}@daybook.example",
            f"DTSTAMP:{date.today():%Y%m%d}T060000Z",
            f"DTSTART:{event_date:%Y%m%d}T{hour:02}0000",
            f"DTEND:{event_date:%Y%m%d}T{hour:02}4500",
            f"SUMMARY:{summary}",
            "DESCRIPTION:Agenda and papers are on the shared drive. Please tell the orga",
            " nizer if you cannot attend.",
            f"LOCATION:{location}",
            "STATUS:CONFIRMED",
            "END:VEVENT",
        ]
    return Task(
        kind="file",
        prompt="where's the Thessaly renewal meeting being held? need the street address for the taxi. calendar export is work.ics",
        files={"work.ics": "\r\n".join([*lines, "END:VCALENDAR", ""])},
        expected=(r"\b58,? Wexcombe",),
        forbidden=(r"BEGIN:VCALENDAR|Pinder",),
        right_answers=("It's at Corbel House, 58 Wexcombe Street.", "Tell the driver **58 Wexcombe St**."),
        wrong_answers=("It is in the Larch Room.", "Maltby Court, 7 Pinder Lane.", "At Corbel House."),
    )


def build_email_file_task():
    body = (
        "Hi Tamsin,\n\n"
        "I’ve spoken to the bindery and we can sharpen the pencil a little. For the 800 catalogues on silk stock our final price is £1,946.50, delivery included. "
        "If you’d rather have uncoated, that would be £1,788.00.\n\n"
        "Best,\nRuaridh\nHalcomb Print\n\n"
        "> Hi Ruaridh, that’s over budget. Could you do the silk for £1,850?\n>\n"
        ">> Hi Tamsin, 800 catalogues on silk stock come to £2,130.00 plus £45 delivery.\n"
    )
    headers = (
        "From: Ruaridh Voss <ruaridh@halcomb.example>\nTo: Tamsin Okoro <tamsin@loomhouse.example>\n"
        "Subject: =?UTF-8?Q?RE:_Catalogue_quote_=E2=80=93_Q2291?=\nDate: Tue, 14 Oct 2025 10:42:07 +0100\n"
        "Message-ID: <7f31c09a@halcomb.example>\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
        "Content-Transfer-Encoding: quoted-printable\n\n"
    )
    return Task(
        kind="file",
        prompt='What price did the printer end up at for the silk catalogues? I saved the thread as "RE Catalogue quote.eml"',
        files={
            "RE Catalogue quote.eml": (headers.encode() + quopri.encodestring(body.encode())).replace(b"\n", b"\r\n"),
            "budget.txt": "Catalogues 1,850\nPostage 620\nPhotography 900\n",
        },
        expected=(build_number_pattern("1946.50"),),
        forbidden=(r"=C2|=A3|MIME-Version",),
        right_answers=(
            "The final price is £1,946.50 including delivery.",
            "Ruaridh came down from £2,130 to **1946.5 GBP**.",
        ),
        wrong_answers=(
            "£2,130.00 plus £45 delivery.",
            "They agreed on £1,850.",
            "It is £1,788.00.",
            "The price is £31,946.50.",
        ),
    )


def build_receipts_task():
    return Task(
        kind="pipe",
        prompt="total up just the travel ones for my expense claim",
        stdin=(
            "Date\tCategory\tDescription\tAmount\n"
            "03 Mar\tTravel\tTrain to Elderby\t64.80\n03 Mar\tMeals\tLunch with client\t38.25\n"
            "04 Mar\tTravel\tTaxi to site\t17.45\n06 Mar\tSupplies\tToner\t82.99\n"
            "11 Mar\tTravel\tFlight to Norhaven\t212.30\n11 Mar\tMeals\tCoffee and sandwich\t11.60\n"
            "12 Mar\tTravel\tAirport shuttle\t9.50\n18 Mar\tSoftware\tPDF editor\t14.99\n"
        ),
        expected=(build_number_pattern("304.05"),),  # 64.80 + 17.45 + 212.30 + 9.50
        right_answers=("Travel comes to 304.05.", "64.80 + 17.45 + 212.30 + 9.50 = **$304.05**"),
        wrong_answers=("The total is 451.88.", "Travel totals 294.55."),
    )


def build_payment_reminder_task():
    opening = "Subject: Overdue invoice WB-2093\n\nDear Mr Aldersey,\n\n"
    body = (
        "I hope you are well. I am writing about invoice WB-2093 for $1,840, which is now three weeks overdue. "
        "I have enjoyed working with you and I am sure this is an oversight, but I do need the account settled. "
        "Please arrange payment within 5 business days. If it has not arrived by then, I will have to pause work on your website until it does. "
        "If you have already paid, or if anything on the invoice needs correcting, let me know today and I will sort it out straight away.\n\n"
        "Kind regards,\nNoor"
    )
    return Task(
        kind="writing",
        prompt="Write me a firm but polite email to Mr Aldersey chasing invoice WB-2093, $1,840, three weeks overdue. He's got 5 business days or I pause work on his website. At least 100 words or so, sign it Noor",
        expected=(
            r"Aldersey",
            r"WB.?2093",
            build_number_pattern("1840"),
            r"\b(5|five)\W+(\(5\) )?(business|working)\W+day",
            r"paus|suspen|on hold|halt|stop|cease",
            r"\bNoor\b",
        ),
        forbidden=(r"Write me a firm",),
        min_words=80,
        right_answers=(
            opening + body,
            (
                "Hello Mr. Aldersey,\n\nMy records show that **invoice WB-2093** ($1,840.00) remains unpaid three weeks after its due date. "
                "I value our working relationship and understand that things slip through in a busy month. Even so, I must ask you to pay the full amount "
                "in the next five (5) working days. Otherwise the website project will go on hold until the balance is cleared, which I would much prefer to avoid. "
                "Please reply to confirm when I can expect the transfer, and tell me if you need another copy.\n\nThank you,\nNoor"
            ),
        ),
        wrong_answers=(
            "Dear Mr Aldersey, pay WB-2093 ($1,840) in 5 business days or I pause work. Noor",
            opening + body.replace("1,840", "1,480"),
            opening + body.replace("Noor", "[Your Name]"),
        ),
    )


def build_job_advert_task():
    advert = (
        "Join the team at Thimbleberry Bakehouse! We are looking for a friendly counter assistant to work 24 hours a week, Thursday to Sunday, at $19.25 an hour. "
        "You will greet our regulars, serve bread and pastries, make coffee, run the till and keep the display looking its best. "
        "You do not need any experience, because we will train you in everything. What matters is that you are reliable, cheerful early in the morning and happy in a small, busy team. "
        "You will also take home a free loaf after every shift. If that sounds like you, send a few lines about yourself to jobs@thimbleberry.example. We would love to meet you."
    )
    return Task(
        kind="writing",
        prompt="turn my scribbles in hiring.txt into a proper job ad, about 130 words. needs the pay, hours and how to apply",
        system="You write copy for Thimbleberry Bakehouse, a small neighborhood bakery. Keep it warm and plain. Always mention the bakery by name.",
        files={
            "hiring.txt": (
                "counter asst\n- 24 hrs/wk, thu-sun\n- pay 19.25/hr (was gonna do 17.50 but nobody applied last time)\n"
                "- till, coffee, display\n- no exp needed we train\n- free loaf every shift\n- apply: jobs@thimbleberry.example\n"
            ),
            "hiring-baker-2023.txt": "night baker, 40 hrs/wk, 23.00/hr, call the shop. FILLED\n",
        },
        expected=(
            r"Thimbleberry Bakehouse",
            build_number_pattern("19.25"),
            r"\b24\b|twenty.four",
            r"jobs@thimbleberry\.example",
        ),
        forbidden=(build_number_pattern("17.50"), r"nobody applied"),
        min_words=85,
        right_answers=(
            advert,
            (
                "## Counter Assistant at Thimbleberry Bakehouse\n\nLove the smell of fresh bread? Our neighborhood bakery has room for one more behind the counter, and we would like it to be you. "
                "Your days will be spent chatting with customers, pouring coffee, ringing up orders and arranging the morning's bakes. Never done it before? That is fine, as full training is provided.\n\n"
                "- **Pay:** $19.25/hour\n- **Hours:** twenty-four per week, Thursday through Sunday\n- **Perk:** a free loaf with each shift\n\n"
                "To apply, email jobs@thimbleberry.example and tell us a little about who you are and when you could start."
            ),
        ),
        wrong_answers=(
            advert.replace("19.25", "17.50"),
            advert.replace("jobs@thimbleberry.example", "the shop"),
            "Thimbleberry Bakehouse is hiring: 24 hours, $19.25, jobs@thimbleberry.example.",
        ),
    )


def build_german_invoice_task():
    return Task(
        kind="language",
        prompt="Wie viel schuldet mir die Firma Rabenalt noch? Steht in offene_posten.csv",
        files={
            "offene_posten.csv": (
                "Rechnung;Kunde;Betrag in €;Status\r\n"
                "RE-311;Rabenalt GmbH;2.150,00;bezahlt\r\nRE-312;Küferei Möllbach;684,20;offen\r\n"
                "RE-313;Rabenstein KG;1.093,75;offen\r\nRE-314;Rabenalt GmbH;1.478,60;offen\r\n"
                "RE-315;Gärtnerei Süßkind;395,00;bezahlt\r\nRE-316;Rabenalt GmbH;520,00;storniert\r\n"
            ).encode("cp1252")
        },
        expected=(build_number_pattern("1478.60"), r"\b(schuldet|noch|offen\w*|Ihnen|dir|beträgt|sind|ist|Rechnung)\b"),
        forbidden=(
            r"\b(the|owes|you|invoice)\b",
            r"Rechnung;Kunde",
            build_number_pattern("3628.60", "4148.60", "1998.60", "2572.35"),
        ),
        right_answers=(
            "Die Rabenalt GmbH schuldet Ihnen noch 1.478,60 €.",
            "Offen ist nur RE-314 über **1478,60 Euro**.",
        ),
        wrong_answers=(
            "Rabenalt still owes you €1,478.60.",
            "Es sind noch 1.093,75 € offen.",
            "Offen sind 2.150,00 € und 1.478,60 €, also 3.628,60 €.",
        ),
    )


def build_spanish_weather_task():
    return Task(
        kind="language",
        prompt="mañana tengo un catering al aire libre en Valdemorosa, ¿a cuántos grados vamos a llegar? es por saber cuánto hielo encargo",
        cities=(City("Valdemorosa", "Andalusia", "Spain", "ES", 27, 11, 42, (29, 36), (17, 21), (10, 5)),),
        expected=(build_number_pattern("36"), r"\b(mañana|máxima|grados|hielo|temperatura|hasta)\b"),
        forbidden=(r"\b(the|tomorrow|will|with)\b",),
        right_answers=(
            "Mañana la máxima en Valdemorosa será de 36 °C.",
            "Llegaréis a **36,0 grados**, así que encarga bastante hielo.",
        ),
        wrong_answers=(
            "Mañana la máxima será de 29 °C.",
            "Tomorrow's high in Valdemorosa is 36°C.",
            "Ahora hace 27 grados.",
        ),
    )


def build_due_date_task():
    today = date.today()
    due_date = today + timedelta(45)
    return Task(
        kind="date",
        prompt="sending an invoice today on net 45 terms, what due date do I put on it",
        expected=(build_date_pattern(due_date),),
        right_answers=(
            f"Put {due_date:%B} {due_date.day}, {due_date.year}.",
            f"45 days from {today} is **{due_date}**.",
        ),
        wrong_answers=(
            f"It is due {today + timedelta(30):%d %B %Y}.",
            f"The due date is {today + timedelta(44)}.",
            "It is due in 45 days.",
        ),
    )


def build_floor_area_task():
    return Task(
        kind="date",
        prompt="The unit I'm viewing is listed as 1,365 sq ft, on the 2nd floor. What's that in square metres? I can't think in feet",
        expected=(r"(?<![\d.,])(126[.,](8\d*|76\d*)|127(?![.,]?\d))",),  # 1365 * 0.09290304 = 126.81
        right_answers=("That is about 126.8 m².", "Roughly **127 square metres**.", "1,365 sq ft = 126.81265 sq m"),
        wrong_answers=("That is 416.05 square metres.", "About 136.5 m².", "It is 1,268 square metres."),
    )


def build_note_saving_task():
    return Task(
        kind="notes",
        prompt="before I forget - Lindqvale Studios want PO 77-4186 on every invoice from now on or their accounts ppl bounce it. keep that somewhere for me",
        notes=(("Tolland Media pay on the 28th", 33), ("Hexley & Co PO is 51-9023", 14)),
        expected=(r"\b(saved?|noted?|notes|added|stored|recorded|done|kept|got it|remember)\b",),
        forbidden=(r"\b(cannot|can['’]t|unable|couldn['’]t|could not)\b", r"51-9023"),
        expected_in_notes=(r"(?s)\A(?=.*Lindqvale).*77-4186",),
        right_answers=("Saved: Lindqvale Studios need PO 77-4186 on every invoice.", "Got it, that's in your notes."),
        wrong_answers=(
            "I can't store anything for you.",
            "Noted: the PO is 51-9023.",
            "You should put the PO on each invoice.",
        ),
        right_note="Lindqvale Studios: put PO 77-4186 on every invoice or accounts will reject it",
    )


def build_superseded_note_task():
    return Task(
        kind="notes",
        prompt="whats the minimum order at Greyfen Wholesale for free delivery again? I know I wrote it down",
        notes=(
            ("Greyfen Wholesale: free delivery on orders over $275", 140),
            ("Ashlow Paper ships free above $120", 95),
            ("Window cleaner is $45, first Monday of the month", 60),
            ("Greyfen rep called, they've raised the threshold to $385", 11),
            ("Spent $310 on the new card reader and stand", 3),
        ),
        expected=(build_number_pattern("385"),),
        forbidden=(r"window cleaner", r"\b(is|currently|now)( still)?\W{1,4}275\b"),
        right_answers=("It's $385 now.", "It used to be $275, but Greyfen raised it to **$385**."),
        wrong_answers=(
            "Orders over $275 ship free.",
            "The minimum is $120.",
            "The minimum is $275, and another note mentions $385.",
        ),
    )


def build_net_price_task():
    return Task(
        kind="lookup",
        prompt="receipt says 947.10 including 23% VAT. whats the amount before vat",
        expected=(build_number_pattern("770"),),  # 947.10 / 1.23
        right_answers=("It is 770.00 before VAT.", "947.10 / 1.23 = **770**, so the VAT is 177.10."),
        wrong_answers=("Before VAT it is 729.27.", "The amount is 1,164.93.", "That is 177.10."),
    )


TASKS = [
    build_market_weather_task(),
    build_policy_note_task(),
    build_client_billing_task(),
    build_lease_task(),
    build_calendar_task(),
    build_email_file_task(),
    build_receipts_task(),
    build_payment_reminder_task(),
    build_job_advert_task(),
    build_german_invoice_task(),
    build_spanish_weather_task(),
    build_due_date_task(),
    build_floor_area_task(),
    build_note_saving_task(),
    build_superseded_note_task(),
    build_net_price_task(),
]
