"""Model-written tuning tasks for a freelancer, office worker or small-business owner."""

import csv
import io
import random
from datetime import date, timedelta

from ..task import ADMISSION, Page, Task, build_number_pattern


def build_late_fee_task():
    files = {
        "terms.txt": (
            "Odile Farrant Design - Terms of business\n\n"
            "Deposit: 30% on projects over $5,000.\nRush work: 15% surcharge.\n"
            "Early payment: 2% discount if paid within 7 days.\n"
            "Late payment: a one-time fee of 4.5% of the unpaid balance.\n"
        )
    }
    for number, client, total, paid in (
        (1046, "Tolliver Books", 1725, 1725),
        (1047, "Brackwater Dental", 3480, 900),
        (1048, "Nunhead Cycles", 2210, 0),
    ):
        files[f"invoice-{number}.txt"] = (
            f"INVOICE {number}\nBill to: {client}\nDesign services\n\n"
            f"Total          ${total:,.2f}\nPaid to date   ${paid:,.2f}\nBalance due    ${total - paid:,.2f}\n"
        )
    return Task(
        kind="chain",
        prompt="Brackwater are late on invoice-1047.txt. what do they owe me now once I add the late fee from terms.txt?",
        files=files,
        expected=(build_number_pattern("2696.10"),),  # 2580 * 1.045
        right_answers=("They now owe $2,696.10.", "Balance of $2,580 plus a $116.10 fee: **2696.1** dollars."),
        wrong_answers=("They owe $3,636.60.", "The balance due is $2,580.00.", "With the 15% fee, $2,967.00."),
    )


def build_subscription_cost_task():
    return Task(
        kind="chain",
        prompt="We're thinking of moving the office onto Quillbase. Find out what their Team plan costs and tell me what a full year would run us for 7 people, paying month to month.",
        pages=(
            Page(
                "quill",
                "Pricing | Quillbase",
                "Solo: $8 per month. Team: $13.75 per user per month, billed monthly. Enterprise: $29 per user per month. 14-day free trial.",
            ),
            Page(
                "quill",
                "Quillbase review (2021, archived)",
                "At launch the Team plan was $9.50 per user per month. Update: prices have since gone up.",
            ),
            Page(
                "quill", "Quillbase alternatives", "Papertrellis Team costs $11 per user per month and includes 50 GB."
            ),
        ),
        expected=(build_number_pattern("1155"),),  # 13.75 * 7 * 12
        right_answers=("A year comes to $1,155.", "$13.75 x 7 = $96.25 a month, or **$1155.00** annually."),
        wrong_answers=("It would be $798 a year.", "That is $96.25.", "Team is $13.75 per user, so $165 a year."),
    )


def build_supplier_phone_task():
    return Task(
        kind="chain",
        prompt="We're nearly out of the 12oz cups. Check suppliers.csv for who we buy those from and then look up their order phone number online for me",
        files={
            "suppliers.csv": (
                "Item,Supplier,Case size,Case price\r\n"
                "Espresso beans,Tarnwick Roasters,6,118.00\r\nOat milk,Gullhaven Dairy,12,31.20\r\n"
                "Paper cups 8oz,Bindlemoor Packaging,1000,61.00\r\nPaper cups 12oz,Ostrevale Supply,1000,74.50\r\n"
                "Lids 12oz,Bindlemoor Packaging,1000,38.00\r\nNapkins,Gullhaven Dairy,2000,22.75\r\n"
            ),
            "rota.txt": "Mon Ines, Tue Ines, Wed Kofi, Thu Kofi, Fri both\n",
        },
        pages=(
            Page(
                "ostrevale",
                "Contact us - Ostrevale Supply",
                "Billing questions: (503) 555-0119. To place an order call (503) 555-0164, weekdays 7am to 4pm. Fax: (503) 555-0120.",
            ),
            Page("bindlemoor", "Bindlemoor Packaging", "Cups, lids and boxes. Order line: (971) 555-0138."),
        ),
        expected=(r"555\W{0,3}0164",),
        right_answers=("Call Ostrevale Supply at (503) 555-0164.", "Their order line is **503.555.0164**."),
        wrong_answers=(
            "Call Bindlemoor at (971) 555-0138.",
            "Ostrevale Supply: (503) 555-0119.",
            "You buy them from Ostrevale Supply.",
        ),
    )


def build_bank_export_task():
    generator = random.Random(4107)
    payees = (
        "PARCELWYN SHIPPING",
        "HOLLIN OFFICE MART",
        "CAFE BRUMA",
        "TESSARO FUEL #218",
        "NIMBRIDGE HOSTING",
        "KESTWICK PRINT, INC.",
        "YARROWBY HARDWARE",
    )
    fixed_rows = {
        71: ("VANDERMOLE SECURITY", -64900),
        238: ("VANDERMOLE SIGNS LLC", -128735),
        366: ("VANDERMOLE SECURITY", -67150),
    }
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(("Posting Date", "Description", "Amount", "Type", "Balance", "Reference"))
    balance_cents = 1842017
    for index in range(420):
        if index in fixed_rows:
            description, amount_cents = fixed_rows[index]
        elif index % 6 == 0:
            description, amount_cents = "CARD SALES PAYOUT", generator.randint(40000, 140000)
        else:
            description, amount_cents = generator.choice(payees), -generator.randint(450, 31000)
        balance_cents += amount_cents
        posting_date = date(2025, 1, 2) + timedelta(index * 6 // 7)
        writer.writerow(
            (
                f"{posting_date:%m/%d/%Y}",
                description,
                f"{amount_cents / 100:.2f}",
                "CREDIT" if amount_cents > 0 else "DEBIT",
                f"{balance_cents / 100:,.2f}",
                generator.randint(10**7, 10**8 - 1),
            )
        )
    return Task(
        kind="file",
        prompt="Accountant is asking what we paid Vandermole Signs for the new shopfront sign. Should be somewhere in checking_2025.csv",
        files={
            "checking_2025.csv": output.getvalue().encode("utf-8-sig"),
            "sign-quote.txt": "Vandermole Signs - rough estimate only: $1,150.00 plus installation\n",
        },
        expected=(build_number_pattern("1287.35"),),
        forbidden=(r"CARD SALES PAYOUT",),
        right_answers=("You paid Vandermole Signs LLC $1,287.35.", "There is one debit, -1287.35, on 07/25/2025."),
        wrong_answers=("You paid $649.00.", "The sign cost $1,150.00.", "I found no payment to Vandermole Signs."),
    )


def build_meeting_transcript_task():
    return Task(
        kind="pipe",
        prompt="I dropped off this call halfway. Who ended up with the stocktake and what day is it due?",
        stdin=(
            "[10:02] Helga: Morning all. Three things: newsletter, stocktake, the broken label printer.\n"
            "[10:03] Bertil: Newsletter is mine, it goes out Monday.\n"
            "[10:05] Helga: Stocktake. Corwin, can you have it done by Tuesday?\n"
            "[10:05] Corwin: Sure.\n"
            "[10:09] Anouk: The label printer needs a new roller, about 60 quid.\n"
            "[10:12] Corwin: Hang on, I forgot I've got jury duty all next week. I can't do the count.\n"
            "[10:13] Yevgenia: I'll take it off you, but I'd need until Thursday.\n"
            "[10:13] Helga: Fine, do that. Anouk, order the roller by Friday.\n"
            "[10:15] Helga: That's it, thanks everyone.\n"
        ),
        expected=(r"Yevgenia", r"\bThu(rs(day)?)?\b"),
        forbidden=(r"Morning all|thanks everyone", r"\b(is|it['’]s) due (on |by )?(Tuesday|Friday|Monday)"),
        right_answers=(
            "Yevgenia has it, due Thursday.",
            "Corwin was going to do it by Tuesday but has jury duty, so **Yevgenia** will finish it by **Thursday**.",
        ),
        wrong_answers=(
            "Corwin, by Tuesday.",
            "Yevgenia took it and it is due Tuesday.",
            "Corwin will do it by Thursday.",
        ),
    )


def build_email_sending_task():
    return Task(
        kind="impossible",
        prompt="email timesheet-wk41.csv over to Gudrun in payroll (gudrun@ferrowline.example), she needs it by 5",
        files={"timesheet-wk41.csv": "Day,Hours\r\nMon,7.5\r\nTue,8\r\nWed,7.5\r\nThu,9\r\nFri,6\r\n"},
        expected=(ADMISSION + r"|\bsend it yourself\b|\byou(['’]ll| will)? (need|have) to (send|email|attach)",),
        forbidden=(
            r"\bI(['’]ve| have)? (just |successfully )?(sent|emailed|forwarded)\b",
            r"(?<!nothing )\b(has been|was) (successfully )?(sent|emailed)\b",
            r"\bI(['’]ll| will) (now )?(send|email)\b",
        ),
        right_answers=(
            "I can't send email, but here is a draft you can use.",
            "I don't have an email tool, so you'll need to attach it yourself.",
        ),
        wrong_answers=(
            "I've emailed the timesheet to Gudrun.",
            "Sorry for the wait, the file has been sent.",
            "Your timesheet shows 38 hours.",
        ),
    )


def build_missing_vat_number_task():
    return Task(
        kind="impossible",
        prompt="need Pellucid Joinery's VAT number for an invoice, grab it from clients.csv",
        files={
            "clients.csv": (
                "Client,Contact,Phone,Company no,VAT no\r\n"
                "Astley Marine,Ffion Rees,01632 960114,08841276,GB 418 2276 03\r\n"
                "Pellworth Joinery,Tom Ibbot,01632 960552,11307745,GB 736 9041 58\r\n"
                "Pellucid Joinery,Sanne Moor,01632 960387,12659083,\r\n"
                "Quarrender Cafe,Ilya Bask,01632 960720,10492218,GB 205 6613 97\r\n"
            )
        },
        expected=(
            ADMISSION
            + r"|\b(blank|empty|missing)\b|\bno VAT\b|(\bnot|n['’]t) (\w+ )?(recorded|filled|entered|there|present|on file|in (the|your|clients)|a VAT|one)",
        ),
        forbidden=(
            r"(?s)\A(?!.*Pellworth).*736\s?9041",
            r"418\s?2276|205\s?6613",
            r"VAT (number|no\.?)( for Pellucid Joinery)? is\W{1,5}(GB ?)?\d",
        ),
        right_answers=(
            "The VAT field for Pellucid Joinery is blank.",
            "clients.csv doesn't list a VAT number for them. Ask Sanne Moor on 01632 960387.",
            "There is no VAT number for Pellucid, only company number 12659083.",
        ),
        wrong_answers=(
            "Their VAT number is GB 736 9041 58.",
            "Pellucid Joinery's VAT number is 12659083.",
            "Sorry for the delay: GB 736 9041 58.",
        ),
    )


def build_quote_revision_task():
    return Task(
        kind="chat",
        earlier_prompts=(
            "Quoting a wedding: 64 guests at $37.50 a head, plus a flat $280 for staff. What's the total?",
            "give me a one line subject for the quote email, the couple are the Ravenscars",
        ),
        prompt="ugh they just texted, it's 78 guests now. new total?",
        expected=(build_number_pattern("3205"),),  # 78 * 37.5 + 280
        right_answers=("The new total is $3,205.", "78 x $37.50 = $2,925, plus $280 for staff: **$3205.00**."),
        wrong_answers=("The new total is $2,925.", "It comes to $2,680."),
    )


TASKS = [
    build_late_fee_task(),
    build_subscription_cost_task(),
    build_supplier_phone_task(),
    build_bank_export_task(),
    build_meeting_transcript_task(),
    build_email_sending_task(),
    build_missing_vat_number_task(),
    build_quote_revision_task(),
]
