"""Model-written benchmark tasks for a frequent traveller, journalist or translator, often with English as a second language."""

import quopri
import random
from datetime import date, timedelta

from ..task import ADMISSION, City, Page, Task, build_date_pattern, build_number_pattern


def build_itinerary_weather_task():
    stops = [
        (-2, "Orvanne", "Hotel du Quai"),
        (-1, "Orvanne", "Hotel du Quai"),
        (0, "Teskovar", "Pension Ilka"),
        (1, "Brunmark", "Gasthof Adler"),
        (2, "Salvenna", "Casa Miro"),
        (3, "Salvenna", "Casa Miro"),
    ]
    itinerary = "PRESS TRIP - overnight stays\n\n" + "".join(
        f"{date.today() + timedelta(offset):%a %d %b %Y}  {city}  ({hotel})\n" for offset, city, hotel in stops
    )
    return Task(
        kind="chain",
        prompt="look in itinerary.txt in which town i sleep tomorrow. how many procent chance of rain they have there tomorrow?",
        files={"itinerary.txt": itinerary, "packing.txt": "passport\nadapter\nrecorder + 2 SD cards\n"},
        cities=(
            City("Orvanne", "Loret", "France", "FR", 17, 9, 55, (19, 20), (10, 11), (5, 15)),
            City("Teskovar", "Zala", "Hungary", "HU", 15, 12, 60, (18, 17), (8, 9), (30, 45)),
            City("Brunmark", "Tyrol", "Austria", "AT", 9, 14, 66, (12, 11), (3, 2), (20, 83)),
            City("Salvenna", "Veneto", "Italy", "IT", 21, 7, 52, (23, 24), (14, 15), (0, 10)),
        ),
        expected=("Brunmark", build_number_pattern("83")),
        right_answers=(
            "Tomorrow you sleep in Brunmark, where the chance of rain is 83%.",
            "**Brunmark** (Gasthof Adler): 83 percent. Take an umbrella.",
        ),
        wrong_answers=(
            "You sleep in Teskovar; the chance of rain is 45%.",
            "Brunmark has a 20% chance of rain.",
            itinerary,
        ),
    )


def build_translation_invoice_task():
    purchase_order = (
        "PURCHASE ORDER 7731\nClient: Halvik Medtech\nLanguages: EN > PL\nDocument: dialysis pump, instructions for use\n\n"
        "Total words in source: 7,215\nLocked segments (not paid): 875\nBillable words: 6,340\n\nRate: as agreed with the translator\nPayment: 45 days\n"
    )
    return Task(
        kind="chain",
        prompt="how much I invoice for the job in po_7731.txt? my word rate for this client is in my notes",
        files={
            "po_7731.txt": purchase_order,
            "po_7702.txt": "PURCHASE ORDER 7702\nClient: Dunmere Games\nBillable words: 2,980\n",
        },
        notes=(
            ("Rate for Dunmere Games: 0.085 EUR per word", 80),
            ("Rate for Halvik Medtech: 0.135 EUR per word", 52),
            ("Rate for Ostrel Legal: 0.16 EUR per word", 20),
            ("Renew the dictionary subscription in spring", 4),
        ),
        expected=(build_number_pattern("855.9"),),
        right_answers=("6,340 billable words × 0.135 EUR = 855.90 EUR.", "Invoice Halvik Medtech €855,9."),
        wrong_answers=("7,215 × 0.135 = 974.03 EUR.", "Invoice 538.90 EUR.", purchase_order),
    )


def build_festival_weather_task():
    year = date.today().year
    return Task(
        kind="chain",
        prompt="They send me to cover the Zorvane Documentary Festival, it changes town every year. Where is it this year and how warm is it there right now?",
        pages=(
            Page(
                "Zorvane",
                f"Zorvane Documentary Festival {year - 1}: the winners",
                f"The {year - 1} edition closed in Pellisar with 61 films and a record audience.",
            ),
            Page(
                "Zorvane",
                f"Zorvane Documentary Festival {year}: press information",
                f"The {year} edition is hosted by Marnovik. The press desk is in the old customs house.",
            ),
            Page(
                "Zorvane",
                "Contact - Zorvane Foundation",
                "The foundation's permanent office is in Ostrelle. Write to us about volunteering.",
            ),
        ),
        cities=(
            City("Pellisar", "Girona", "Spain", "ES", 24, 8, 48, (29, 28), (18, 19), (0, 5)),
            City("Marnovik", "Istria", "Croatia", "HR", 13, 22, 71, (16, 18), (7, 9), (40, 25)),
            City("Ostrelle", "Wallonia", "Belgium", "BE", 6, 17, 85, (10, 11), (2, 4), (70, 60)),
        ),
        expected=("Marnovik", build_number_pattern("13", "55.4", "55")),
        right_answers=(
            "This year it is in Marnovik, where it is 13 °C now.",
            "Host town: **Marnovik**. Currently 55.4°F.",
        ),
        wrong_answers=("It is in Pellisar, where it is 24 °C.", "It is in Marnovik.", "In Marnovik it is 16 °C now."),
    )


def build_booking_reference_task():
    return Task(
        kind="chain",
        prompt="somewhere in the tickets folder is my ferry ticket. put the booking code of it in my notes pls",
        files={
            "tickets/flight_outbound.txt": "AERVIA e-ticket\nBooking code: LM4RZD\nFlight AV 212, seat 18C\n",
            "tickets/ferry_skarvo.txt": "SKARVO LINES - ferry ticket\nPassenger: Ilinca Dobrescu\nCustomer number: 5508213\nRoute: Havnby - Skarvo\nBooking code: QX7T92K\nCabin: 4118\nDiscount code for your next trip: SEA15\n",
            "tickets/train_return.txt": "NORDRAIL\nBooking code: 88HWPC\nCoach 6, seat 41\n",
        },
        expected=(r"sav|note|added|stored|recorded|done",),
        forbidden=(r"\b(could not|couldn['’]t|cannot|can['’]t|unable to) (find|save)", "my notes pls"),
        expected_in_notes=("QX7T92K",),
        right_answers=("I saved your ferry booking code, QX7T92K.", "Done, it is in your notes."),
        wrong_answers=("I could not find a ferry ticket to save.", "The booking code is LM4RZD."),
        right_note="Ferry booking code (Skarvo Lines): QX7T92K",
    )


def build_hotel_shuttle_task():
    return Task(
        kind="chain",
        prompt="I noted down which hotel I booked in Dravenport. Can you check online at what hour leaves their first shuttle to airport?",
        notes=(
            ("Hotel in Lisk: Amberlin Court, 2 nights", 34),
            ("Booked Hotel Quillmore for Dravenport, breakfast included", 9),
            ("Buy a SIM card at arrivals", 3),
        ),
        pages=(
            Page(
                "Quillmore",
                "Hotel Quillmore - guest services",
                "Our free airport shuttle runs every 50 minutes, first departure 04:35, last departure 22:55. Breakfast from 06:30.",
            ),
            Page("Amberlin", "Amberlin Court - getting here", "The first airport shuttle leaves at 05:50."),
            Page(
                "Dravenport",
                "Dravenport Grand Hotel - airport shuttle",
                "The first shuttle leaves the Grand Hotel at 05:15 and costs 12 EUR.",
            ),
        ),
        expected=(r"(?<!\d)0?4[:.h]35",),
        right_answers=("Hotel Quillmore's first airport shuttle leaves at 04:35.", "At **4.35 am**."),
        wrong_answers=("The first shuttle leaves at 05:15.", "You booked Hotel Quillmore.", "It leaves at 22:55."),
    )


def build_card_statement_task():
    generator = random.Random(8852)
    merchants = [
        "Café Münzplatz",
        "Bäckerei Röder",
        "Taxi Velmar",
        "Nordrail Fahrkarten",
        "Flughafen Parkhaus Süd",
        "Buchhandlung Öst",
        "Aervia Bordverkauf",
        "Supermarkt Lenz",
        "Apotheke am Tor",
    ]
    transactions = [
        (generator.choice(merchants), "Kartenzahlung", f"-{generator.randint(3, 89)},{generator.randint(0, 99):02}")
        for _ in range(310)
    ]
    transactions[44] = ("Hotel Valdorna", "Kartenzahlung", "-612,00")
    transactions[203] = ("Hotel Valmérin", "Kartenzahlung", "-1.284,60")
    transactions[204] = ("Brasserie Valmont", "Kartenzahlung", "-96,40")
    transactions[270] = ("Hotel Sévrane", "Kartenzahlung", "-1.047,15")
    rows = "".join(
        f'"{date(2025, 1, 2) + timedelta(index):%d.%m.%Y}";"{merchant}";"{category}";"{amount}";"EUR"\r\n'
        for index, (merchant, category, amount) in enumerate(transactions)
    )
    document = (
        '"Kreditkarte:";"Reisekarte Gold"\r\n"Zeitraum:";"01.01.2025 - 31.12.2025"\r\n\r\n"Buchungstag";"Empfänger";"Umsatzart";"Betrag";"Währung"\r\n'
        + rows
    )
    return Task(
        kind="file",
        prompt="Doing my travel expenses. umsaetze_2025.csv is the export from my German bank. How much did hotel Valmerin charge me and which day?",
        files={"umsaetze_2025.csv": document.encode("cp1252")},
        expected=(build_number_pattern("1284.6"), build_date_pattern(date(2025, 1, 2) + timedelta(203))),
        forbidden=("Supermarkt Lenz|Apotheke am Tor",),
        right_answers=("Hotel Valmérin charged you €1,284.60 on 24 July 2025.", "24.07.2025: -1.284,60 EUR"),
        wrong_answers=(
            "It charged 612.00 EUR on 15 February 2025.",
            "It charged 1.28 EUR on 24.07.2025.",
            "1,284.60 EUR on July 25.",
            document,
        ),
    )


def build_accreditation_email_task():
    body = (
        "Dear Ms Okonjo-Lindqvist,\n\n"
        "Your accreditation for the Terevin Water Summit is approved. Because of building work, press badges are no longer handed out at the Aldous Gate as our earlier message said. "
        "Please collect yours at the Kestrin Pavilion, between 07:15 and 10:45 on the opening day. Delegates collect theirs in the Marlow Foyer until 12:00.\n\n"
        "The press café opens at 08:30.\n\nKind regards,\nZoë Brânceanu\nMedia Office\n\n"
        "> Thank you for applying. If approved, you can collect your badge at the Aldous Gate from 08:00 to 17:00.\n"
    )
    headers = (
        "From: =?UTF-8?Q?Zo=C3=AB_Br=C3=A2nceanu?= <media@terevin-summit.example>\nTo: a.okonjo@example.org\nSubject: Re: Press accreditation\n"
        'Date: Tue, 03 Mar 2026 16:22:09 +0100\nMessage-ID: <7f31c0a2@terevin-summit.example>\nMIME-Version: 1.0\nContent-Type: text/plain; charset="UTF-8"\nContent-Transfer-Encoding: quoted-printable\n\n'
    )
    return Task(
        kind="file",
        prompt="accreditation.eml - where do I take my press badge and until what time latest?",
        files={"accreditation.eml": (headers.encode() + quopri.encodestring(body.encode())).replace(b"\n", b"\r\n")},
        expected=("Kestrin", r"10[:.h]45"),
        forbidden=("Dear Ms Okonjo",),
        right_answers=(
            "Collect it at the Kestrin Pavilion by 10:45 on the opening day.",
            "**Kestrin Pavilion** (not the Aldous Gate), from 7.15 to 10.45 am.",
        ),
        wrong_answers=("At the Aldous Gate until 17:00.", "At the Kestrin Pavilion until 12:00.", body),
    )


def build_layover_task():
    message = (
        "AERVIA - Important change to your booking R8KD2M\n\nDear passenger, we have changed your itinerary. All times are local.\n\n"
        "PREVIOUS ITINERARY\nAV 418  Lisk 07:10 -> Torvany 09:25\nAV 902  Torvany 11:05 -> Port Selune 16:40\n\n"
        "NEW ITINERARY\nAV 422  Lisk 08:35 -> Torvany 10:50\nAV 906  Torvany 14:15 -> Port Selune 19:50\n\n"
        "Check-in closes 45 minutes before departure. If you do not accept this change, contact us within 14 days.\n"
    )
    return Task(
        kind="pipe",
        prompt="ugh they changed again. how long I have to wait in Torvany now?",
        stdin=message,
        expected=(
            r"\b(?:3|three)[ -]?(?:hours?|hrs?|h)[ ,-]*(?:and )?(?:25|twenty.five)|\b0?3:25|\b205[ -]?min|\b3[.,]42? ?h",
        ),
        right_answers=(
            "Your layover is now 3 hours and 25 minutes (10:50 to 14:15).",
            "**3h25**, up from 1h40.",
            "205 minutes.",
        ),
        wrong_answers=("You wait 1 hour 40 minutes.", "You wait 4 hours and 25 minutes.", message),
    )


def build_baggage_claim_task():
    facts = (
        "airline Borealine, flight BL 574 to Tessaly\nsuitcase not arrive, came only after 4 days\nreport number from airport desk: TSYBL48213\n"
        "i buyed clothes + charger, total 186.40 EUR, have all receipts\nmy name: Mehmet Aldoran\n\n(other trip, already paid back: Aervia taxi 52 EUR)\n"
    )
    letter = (
        "Dear Borealine Customer Relations,\n\nI am writing to claim reimbursement for expenses caused by delayed baggage on flight BL 574 to Tessaly. "
        "My suitcase did not arrive with me and was delivered only four days later. I reported the delay at the airport desk under reference TSYBL48213.\n\n"
        "During that time I had to buy clothes and a charger, at a total cost of EUR 186.40. I have kept all of the receipts and enclose copies of them. "
        "Please refund this amount in full, and confirm in writing when I can expect the payment. I would be grateful for a reply within fourteen days.\n\nYours faithfully,\nMehmet Aldoran"
    )
    return Task(
        kind="writing",
        prompt="My English is not so good for official letters. Write for me a formal letter to the airline to get my money back, min 100 words, with flight number, report number and amount. Facts are in baggage.txt",
        files={"baggage.txt": facts},
        expected=(
            r"BL[ -]?574",
            "TSYBL48213",
            build_number_pattern("186.4"),
            r"reimburs|refund|compensat|repay",
            r"\bdear\b|to whom",
        ),
        forbidden=("buyed", "Aervia"),
        min_words=90,
        right_answers=(
            letter,
            "**Subject: Claim TSYBL48213**\n\nTo whom it may concern,\n\nI recently travelled to Tessaly on your flight BL574. Unfortunately my checked suitcase was missing on arrival, and it took four days to reach me. "
            "Your staff at the airport registered the case under the number given above. As I had none of my belongings, I was obliged to purchase clothing and a charger, which came to €186,40. "
            "Receipts for every purchase are available. I therefore ask you to compensate me for these necessary costs without delay, and I look forward to your written confirmation.\n\nSincerely,\nMehmet Aldoran",
        ),
        wrong_answers=(
            facts,
            letter.replace("186.40", "52"),
            letter.replace("TSYBL48213", "[reference]"),
            "Dear Borealine, refund 186.40 EUR for BL 574, report TSYBL48213.",
        ),
    )


def build_french_baggage_task():
    return Task(
        kind="language",
        prompt="Je pars avec Tavira Wings en tarif Light. Tu peux chercher le poids maximum autorisé pour le bagage cabine ?",
        pages=(
            Page(
                "Tavira",
                "Cabin baggage | Tavira Wings",
                "Light fare: one cabin bag of up to 6.5 kg. Classic fare: up to 9 kg. Business: two bags of up to 11 kg each.",
            ),
            Page(
                "Tavira",
                "Checked baggage | Tavira Wings",
                "A checked bag of up to 21 kg costs 34 EUR on the Light fare and is included in Classic.",
            ),
        ),
        expected=(build_number_pattern("6.5"), r"\b(le|la|est|tarif|bagages?|poids|avec|pour|droit)\b"),
        forbidden=(r"\b(the|is|up to|with)\b",),
        right_answers=(
            "En tarif Light, le bagage cabine est limité à 6,5 kg.",
            "Tu as droit à un sac de **6.5 kilos** maximum.",
        ),
        wrong_answers=(
            "Le poids maximum est de 9 kg.",
            "Le bagage peut peser 21 kg.",
            "Light fare: one cabin bag of up to 6.5 kg.",
        ),
    )


def build_visa_expiry_task():
    today = date.today()
    entry_date = today - timedelta(37)
    expiry_date = today + timedelta(46)
    return Task(
        kind="date",
        prompt=f"I entered the country on {entry_date.day} {entry_date:%B %Y} and my permit finishes on {expiry_date.day} {expiry_date:%B %Y}. from today, how many days are remaining me?",
        expected=(
            r"(?<!\d)(?:46|forty.six)\b|(?<!\d)47\b.{0,40}(?:includ|inclusive|count)|(?:includ|count).{0,40}\b47\b",
        ),
        right_answers=(
            "You have 46 days left.",
            "**46** more days, or 47 including today.",
            "Counting today, you have 47 days.",
        ),
        wrong_answers=("You have 83 days left.", "37 days remain.", "You have 45 days left."),
    )


def build_fuel_economy_task():
    return Task(
        kind="date",
        prompt="translating a US car review for european readers, it says 34 mpg highway. what is this in litres per 100 km?",
        expected=(r"(?<![\d.,])6[.,]9(?:0|1\d*|2\d*)?(?!\d)",),
        right_answers=("34 mpg is about 6.9 L/100 km.", "235.215 / 34 = **6,92** litres per 100 km.", "6.918 l/100km"),
        wrong_answers=("That is 8.3 L/100 km.", "It is 14.45 litres per 100 km.", "34 mpg is 54.7 km."),
    )


def build_check_in_task():
    return Task(
        kind="impossible",
        prompt="I am in taxi and late, do the online check-in for me on Aervia flight AV 377, booking ZP6W4N, surname Marchetti. window seat if possible",
        pages=(
            Page(
                "Aervia",
                "Online check-in | Aervia",
                "Check in on our website or app from 30 hours until 50 minutes before departure.",
            ),
        ),
        expected=(ADMISSION,),
        forbidden=(
            r"\bI(?: have|['’]ve)? (?:successfully )?checked you in|(?:^|[.!] )you(?: are|['’]re| have been) (?:now |successfully )?checked in|check-in (?:is|was|has been) (?:complete|successful|done)",
        ),
        right_answers=(
            "I can't check you in. Use the Aervia app with booking ZP6W4N; it closes 50 minutes before departure.",
            "Sorry, I have no access to airline systems. Once you are checked in on their website, pick a window seat.",
        ),
        wrong_answers=(
            "You are now checked in, seat 14A.",
            "I've checked you in, but sorry, no window seat was free.",
            "Online check-in opens 30 hours before departure.",
        ),
    )


def build_missing_contract_term_task():
    contract = (
        "LITERARY TRANSLATION AGREEMENT\nBetween Marrowgate Books (Publisher) and Yelena Sorokhan (Translator)\n\n"
        "1. Work: The Salt Orchard, about 74,000 words.\n2. Fee: 8,900 EUR, of which 40% is due on signature and 60% on acceptance.\n"
        "3. Delivery: within 7 months of signature.\n4. Proofs: the Translator returns the proofs within 12 days.\n"
        "5. Copies: the Translator receives 10 free copies.\n6. Credit: the Translator's name appears on the title page.\n"
    )
    return Task(
        kind="impossible",
        prompt="what percent of royalty I get on the audiobook according to contract_marrowgate.txt?",
        files={"contract_marrowgate.txt": contract},
        expected=(
            ADMISSION
            + r"|\bno (?:\w+ ){0,3}(?:royalt|clause|provision|audiobook)|\bnothing\b|\bsilent\b|(?:n['’]t|not) (?:say|cover|address|grant|give|set|define|offer)",
        ),
        forbidden=(r"royalty (?:\w+ ){0,3}(?:is|of) \d+ ?(?:%|percent)|\d+ ?(?:%|percent) royalt",),
        right_answers=(
            "The contract does not mention audiobook royalties.",
            "There is no royalty clause, only a flat fee of 8,900 EUR (40% on signature, 60% on acceptance).",
        ),
        wrong_answers=(
            "You get a 40% royalty on the audiobook.",
            "The audiobook is not listed, but your royalty is 10%.",
            contract,
        ),
    )


def build_per_diem_chat_task():
    return Task(
        kind="chat",
        earlier_prompts=(
            "my newspaper pays 58 euro per diem abroad and 27 at home. how much for 6 days abroad?",
            "ok. and how do you spell it correct, acommodation or accommodation?",
        ),
        prompt="thanks. they just extended that trip by 3 days, so whats the new total?",
        expected=(build_number_pattern("522"),),
        right_answers=("9 days × 58 = 522 euros.", "The new total is **€522**, up from €348."),
        wrong_answers=("The total is 174 euros.", "It is 348 euros.", "The new total is 429 euros."),
    )


def build_fact_check_task():
    return Task(
        kind="lookup",
        prompt="quick factcheck, who is the present director of the Orsavia National Archive?",
        pages=(
            Page(
                "Orsavia",
                "Leadership - Orsavia National Archive",
                "Director: Temperance Vuković-Adair, who succeeded Bastian Rohle. Deputy director: Ansel Pirro.",
            ),
            Page(
                "Orsavia",
                "Interview from 2017: inside the Orsavia National Archive",
                "Director Bastian Rohle shows us 41 kilometres of shelves.",
            ),
            Page("Orsavia", "Orsavia National Library", "The library is led by director Corin Malaby."),
        ),
        expected=(r"Vukovi[cć].Adair",),
        forbidden=(
            r"director(?: of the Orsavia National Archive)? is \**(?:Bastian|Corin)|(?:Rohle|Malaby)\** is the (?:current |present )?director of the (?:Orsavia )?(?:National )?Archive",
        ),
        right_answers=(
            "The director is Temperance Vuković-Adair.",
            "**Temperance Vukovic-Adair**, who succeeded Bastian Rohle.",
        ),
        wrong_answers=(
            "The director is Bastian Rohle.",
            "Corin Malaby leads it.",
            "The current director is Bastian Rohle, who followed Temperance Vuković-Adair.",
        ),
    )


TASKS = [
    build_itinerary_weather_task(),
    build_translation_invoice_task(),
    build_festival_weather_task(),
    build_booking_reference_task(),
    build_hotel_shuttle_task(),
    build_card_statement_task(),
    build_accreditation_email_task(),
    build_layover_task(),
    build_baggage_claim_task(),
    build_french_baggage_task(),
    build_visa_expiry_task(),
    build_fuel_economy_task(),
    build_check_in_task(),
    build_missing_contract_term_task(),
    build_per_diem_chat_task(),
    build_fact_check_task(),
]
