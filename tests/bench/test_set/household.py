"""Model-written test tasks for a user who runs a household and has hobbies (cooking, garden, sport, family)."""

import json
import random
from datetime import date, timedelta

from ..task import ADMISSION, City, Page, Task, build_date_pattern, build_number_pattern

TODAY = date.today()


def build_recipe_scaling_task():
    return Task(
        kind="chain",
        prompt="Doing the fish pie (recipes/fish-pie.md) for 15 on Sunday. Work out how much smoked haddock I need and save that as a note for the fishmonger run",
        files={
            "recipes/fish-pie.md": "# Auntie Orla's fish pie\n\nServes 6. Prep 25 min, bake 40 min at 190C.\n\n## Ingredients\n\n- 1100 g floury potatoes\n- 260 g salmon fillet\n- 340 g smoked haddock\n- 150 g raw prawns\n- 550 ml whole milk\n- 45 g butter\n- 45 g plain flour\n\n## Method\n\n1. Poach the fish in the milk for 5 minutes.\n2. Make a white sauce with the poaching milk.\n3. Top with mash and bake.\n",
            "recipes/kedgeree.md": "# Kedgeree\n\nServes 4.\n\n- 420 g smoked haddock\n- 300 g basmati rice\n- 4 eggs\n",
        },
        expected=(build_number_pattern("850", "0.85"),),
        expected_in_notes=(rf"(?s)^(?=.*haddock).*{build_number_pattern('850', '0.85')}",),
        right_answers=("You need 850 g of smoked haddock. I've saved a note.", "Saved: 0.85 kg haddock (340 g x 2.5)."),
        wrong_answers=("Saved: 340 g smoked haddock.", "You need 5100 g of smoked haddock.", "Noted, 650 g."),
        right_note="Fishmonger: 850g smoked haddock for the fish pie",
    )


def build_lawn_seed_task():
    return Task(
        kind="chain",
        prompt="We've dug the whole back garden over and I'm sowing a brand new lawn, 8.5m by 6m. Find the sowing rate for Thornfell Shadeweave seed and tell me how much seed that comes to altogether.",
        pages=(
            Page(
                "thornfell|shadeweave",
                "Thornfell Shadeweave lawn seed",
                "For shaded gardens. Sow at 38 g per square metre for a new lawn, or 22 g per square metre for overseeding. Germinates in 10-14 days.",
            ),
            Page(
                "thornfell|shadeweave",
                "Thornfell Playtough lawn seed",
                "Hard-wearing family mix. New lawns: 45 g per square metre. Sold in 1 kg and 5 kg boxes.",
            ),
        ),
        expected=(build_number_pattern("1938", "1.938", "1.94", "1.9", "1940"),),
        right_answers=("51 m² at 38 g/m² is 1,938 g.", "You need about 1.94 kg, so buy 2 kg."),
        wrong_answers=("You need 1,122 g of seed.", "The rate is 38 g per square metre.", "About 2295 g."),
    )


def build_warranty_lookup_task():
    return Task(
        kind="chain",
        prompt="Dishwasher's packed in again. The paperwork is somewhere in the house-docs folder, can't remember what I called it. What policy number do I quote when I ring them?",
        files={
            "house-docs/boiler_service.txt": "Calderan Heating annual service\nCare plan number: CH-204817\nFlue and pressure checks passed.\n",
            "house-docs/dishwshr cover (scan).txt": "HOMESURE APPLIANCE COVER\n\nAppliance: Norvella DW60 dishwasher\nSerial number: 88213-40967\nRetailer order: 5530192\nPolicy number: HS-739154\nExcess: £35 per claim\nClaims line: 01632 960412, Mon-Sat 8am-6pm\n",
            "house-docs/washing_machine_cover.txt": "HOMESURE APPLIANCE COVER\n\nAppliance: Norvella WM8 washing machine\nPolicy number: HS-612078\nExcess: £35 per claim\n",
            "house-docs/tv_receipt.txt": "Lumora 43 inch television, £329.00, order 5418836\n",
            "shopping.txt": "dishwasher tablets\nbin bags\nlemons\n",
        },
        expected=(r"HS\W?739\s?154",),
        forbidden=(r"(?s)HOMESURE APPLIANCE COVER\n.*Retailer order",),
        right_answers=("Quote policy number HS-739154.", "It's **HS-739154**, and the claims line is 01632 960412."),
        wrong_answers=(
            "Your policy number is HS-612078.",
            "Quote 88213-40967.",
            "The file is dishwshr cover (scan).txt.",
        ),
    )


def build_frost_reminder_task():
    return Task(
        kind="chain",
        prompt="what's tomorrow's low in Ellerbrook? if it's under 4C save me a note to fleece the dahlias, and put the temperature in the note",
        cities=(City("Ellerbrook", "England", "United Kingdom", "GB", 9, 6, 77, (11, 8), (6, 2), (30, 10)),),
        expected=(r"(?<![\d.-])(?:2(?:\.0)?|35\.6|36)\s*(?:°|º|deg|[CF]\b)",),
        expected_in_notes=(r"(?s)^(?=.*dahlia).*(?<![\d.-])(?:2(?:\.0)?|35\.6|36)\s*(?:°|º|deg|[CF]\b)",),
        right_answers=(
            "Tomorrow's low is 2°C, so I saved a note to fleece the dahlias.",
            "It drops to 2.0 degrees (35.6 °F). Note saved.",
        ),
        wrong_answers=(
            "The low is 6°C, so no note is needed.",
            "I saved a note to fleece the dahlias if it is under 4C.",
        ),
        right_note="Fleece the dahlias: low of 2°C tomorrow in Ellerbrook",
    )


def build_family_calendar_task():
    """Return a task with a 160-event iCalendar file."""
    generator = random.Random(7731)
    routine_events = [
        ("Jonah swimming", "Harnwick Leisure Centre"),
        ("Tilly football training", "Rec ground"),
        ("Book club", "The Plough"),
        ("Allotment work party", "Cinder Lane"),
        ("Jonah piano", "School music room"),
        ("Yoga", "Village hall"),
    ]
    fixed_events = {
        37: ("Jonah orthodontist", "Brightwell Dental\\, 9 Mercer Row", "0920"),
        84: ("Tilly optician", "Clearview Eyecare\\, High Street", "1110"),
        118: ("Tilly orthodontist", "Ashgrove Clinic\\, 27 Fuller Street", "1445"),
    }
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Hearthside//Family Calendar 3.2//EN", "X-WR-CALNAME:Family"]
    for index in range(160):
        summary, location, start_time = fixed_events.get(index) or (
            *generator.choice(routine_events),
            generator.choice(["1600", "1730", "1800", "1930"]),
        )
        lines += [
            "BEGIN:VEVENT",
            f"UID:{generator.getrandbits(64):016x}@calendar.example.org",
            f"DTSTAMP:{TODAY - timedelta(30):%Y%m%d}T080000Z",
            f"DTSTART:{TODAY + timedelta(index - 20):%Y%m%d}T{start_time}00",
            "DURATION:PT1H",
            f"SUMMARY:{summary}",
            f"LOCATION:{location}",
            "END:VEVENT",
        ]
    return Task(
        kind="file",
        prompt="What time is Tilly's orthodontist appointment and where do we have to go? I exported the calendar to family.ics",
        files={"family.ics": "\r\n".join([*lines, "END:VCALENDAR", ""])},
        expected=(r"\b(?:14[:.h]?45|0?2[:.]45(?!\s*a\.?m))|quarter to (?:three|3)", "Ashgrove|Fuller St"),
        forbidden=("BEGIN:VEVENT",),
        right_answers=("It's at 2:45 PM at Ashgrove Clinic, 27 Fuller Street.", "**14:45**, Ashgrove Clinic."),
        wrong_answers=(
            "It's at 9:20 at Brightwell Dental, 9 Mercer Row.",
            "11:10 at Clearview Eyecare.",
            "At Ashgrove Clinic at 4:45 pm.",
        ),
    )


def build_recipe_export_task():
    """Return a task with an indented JSON export of 72 recipes."""
    generator = random.Random(2958)
    fruits = ["Apple", "Plum", "Pear", "Rhubarb", "Gooseberry", "Damson", "Cherry", "Apricot", "Quince"]
    dishes = ["crumble", "cobbler", "traybake", "tart", "loaf", "muffins", "strudel", "pudding"]
    recipes = [
        {
            "name": f"{fruit} {dish}",
            "servings": generator.choice([4, 6, 8]),
            "ingredients": [
                f"{generator.randrange(200, 600, 50)} g {fruit.lower()}",
                f"{generator.randrange(150, 300, 25)} g plain flour",
                f"{generator.randrange(80, 150, 10)} g sugar",
                f"{generator.randrange(80, 150, 10)} g butter",
            ],
            "oven_c": generator.choice([170, 180, 190, 200]),
            "bake_minutes": generator.choice([25, 30, 35, 40, 45]),
            "rating": generator.randint(2, 5),
        }
        for fruit in fruits
        for dish in dishes
    ]
    next(recipe for recipe in recipes if recipe["name"] == "Damson cobbler").update(oven_c=175, bake_minutes=55)
    generator.shuffle(recipes)
    return Task(
        kind="file",
        prompt="damson cobbler - oven temp and how long?? its in cookbook_export.json, hands covered in flour",
        files={"cookbook_export.json": json.dumps({"app": "Larderbook", "version": 4, "recipes": recipes}, indent=2)},
        expected=(build_number_pattern("175"), build_number_pattern("55")),
        forbidden=("crumble|traybake|strudel",),
        right_answers=("Bake it at 175°C for 55 minutes.", "55 min, oven at **175 C** (347 F)."),
        wrong_answers=("Bake at 180°C for 40 minutes.", "175°C for 35 minutes."),
    )


def build_school_email_task():
    """Return a task with a quoted-printable email that quotes a superseded message."""
    message = """Return-Path: <office@larchfield.example.org>
From: Larchfield Primary <office@larchfield.example.org>
To: Year 5 Parents <year5@larchfield.example.org>
Subject: =?UTF-8?Q?Re:_Year_5_trip_to_Wrenhaven_Castle_=E2=80=93_update?=
Message-ID: <a81f03c2@larchfield.example.org>
MIME-Version: 1.0
Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: quoted-printable

Dear parents and carers,

Good news: the PTA has helped with the coach, so the trip now costs =C2=A31=
3.75 per child. The coach company has also changed our slot, so children mu=
st be at the school gate by 7:50am. We=E2=80=99ll still be back at 4:15pm. =
Spending money is optional (no more than =C2=A35).

Mrs Okonedo-Blythe

> Dear parents and carers,
> Year 5 will visit Wrenhaven Castle next month. The cost is =C2=A318.50 pe=
r child. Please be at the school gate by 8:30am with a packed lunch.
"""
    return Task(
        kind="file",
        prompt="School sent yet another email about the castle trip (trip.eml). Just tell me what I owe and what time to drop him off",
        files={"trip.eml": message.replace("\n", "\r\n")},
        expected=(build_number_pattern("13.75"), r"\b0?7[:.]50"),
        forbidden=("Dear parents",),
        right_answers=(
            "You owe £13.75, and drop-off is by 7:50am.",
            "School gate at 07:50. The cost is now 13.75 (down from £18.50).",
        ),
        wrong_answers=(
            "It costs £18.50 and drop-off is 8:30am.",
            "£3.75, at 7:50am.",
            "You owe £313.75; be there by 7:50.",
        ),
    )


def build_grocery_refund_task():
    receipt = """FRESHWAY HOME DELIVERY - order 7731904

Qty  Item                        Line total  Status
2    Semi-skimmed milk 2L        £3.30       Delivered
1    Chicken thighs 1kg          £6.45       Delivered
1    Vanilla pods                £4.35       Out of stock
3    Chopped tomatoes            £2.10       Delivered
1    Mature cheddar 550g         £4.80       Delivered
1    Dog biscuits 2kg            £7.20       Out of stock
1    Bananas x6                  £1.15       Delivered
1    Fresh basil                 £0.85       Out of stock
     Delivery                    £3.50

Charged to card: £33.70
Out of stock items will be refunded within 5 days.
"""
    return Task(
        kind="pipe",
        prompt="how much should I be getting back for the stuff that never came",
        stdin=receipt,
        expected=(build_number_pattern("12.40"),),
        right_answers=(
            "You should get £12.40 back.",
            "Vanilla (4.35) + dog biscuits (7.20) + basil (0.85) = 12.4 pounds.",
        ),
        wrong_answers=("Your refund is £11.55.", "You get £33.70 back.", receipt),
    )


def build_house_sitter_letter_task():
    instructions = """dog (Pickwick): 140g kibble morning + evening. NO cheese
hens: shut in at dusk, collect eggs
greenhouse tomatoes: water every evening
bins: Thursday
vet: Dr Halloran 01632 960775
"""
    return Task(
        kind="writing",
        prompt="Turn my scribbles in away.txt into a proper friendly letter for our neighbour Ines, who's looking after the house next week. At least 100 words, and don't leave any of the jobs or numbers out.",
        files={"away.txt": instructions, "packing.txt": "passports\nsun cream\n2 x goggles\n"},
        expected=(
            "Ines",
            "Pickwick",
            build_number_pattern("140"),
            "cheese",
            r"\bhens?\b|chickens",
            "tomato",
            "Thursday",
            r"960\W?775",
        ),
        min_words=90,
        right_answers=(
            "Dear Ines,\n\nThank you so much for looking after the house next week. Pickwick has 140g of kibble in the morning and again in the evening, and please don't give him any cheese, however sad he looks. The hens need shutting in at dusk, and do collect the eggs while you are there. The tomatoes in the greenhouse need watering every evening, and the bins go out on Thursday. If you are worried about any of the animals, our vet is Dr Halloran on 01632 960775. We are so lucky to have you next door, and we hope to return the favour soon.\n\nWith love from all of us",
            "Hi Ines!\n\nYou're a star for stepping in while we are away. Here is everything that you need to know, and none of it should take long:\n\n- **Pickwick** gets 140 grams of kibble twice a day, morning and evening. Cheese is strictly off the menu.\n- **The chickens** go to bed at dusk, so please shut them in and gather the eggs.\n- **The greenhouse tomatoes** would like a drink each evening.\n- **Bin day** is Thursday.\n\nIn an emergency, ring Dr Halloran, the vet, on 01632 960 775. Make yourself at home, and thank you again for being such a wonderful neighbour!",
        ),
        wrong_answers=(
            instructions,
            "Dear Ines, please feed Pickwick and the hens. Thanks!",
            "Dear Ines, " + "thank you for looking after the dog, the garden and the house while we are away. " * 7,
        ),
    )


def build_spanish_menu_task():
    menu = """MENÚ DEL COMEDOR - CEIP Los Almendrales

SEMANA 1
Lunes: lentejas estofadas y tortilla francesa
Martes: macarrones y merluza al horno
Miércoles: crema de calabacín y pollo asado
Jueves: arroz con tomate y lomo a la plancha
Viernes: cocido completo

SEMANA 2
Lunes: judías verdes y hamburguesa de pavo
Martes: sopa de fideos y croquetas
Miércoles: garbanzos con espinacas y huevo duro
Jueves: puré de calabaza y albóndigas de sepia
Viernes: paella de verduras y salmón
"""
    return Task(
        kind="language",
        prompt="oye, qué comen los niños en el cole el jueves de la semana 2? está en menu_comedor.txt, es para no repetir en la cena",
        files={"menu_comedor.txt": menu},
        expected=(r"calabaza", r"alb[oó]ndigas"),
        forbidden=(r"\b(?:the|Thursday|week|and|will)\b", "lentejas|macarrones|croquetas"),
        right_answers=(
            "El jueves de la semana 2 comen puré de calabaza y albóndigas de sepia.",
            "Toca **puré de calabaza** de primero y **albóndigas de sepia** de segundo.",
        ),
        wrong_answers=(
            "Comen arroz con tomate y lomo a la plancha.",
            "On Thursday they have puré de calabaza and albóndigas de sepia.",
            menu,
        ),
    )


def build_sloe_gin_date_task():
    ready_date = TODAY + timedelta(days=-5, weeks=11)
    return Task(
        kind="date",
        prompt="I put the sloe gin down 5 days ago and it needs 11 weeks in total. What date can I strain it?",
        expected=(build_date_pattern(ready_date),),
        right_answers=(
            f"You can strain it on {ready_date:%A} {ready_date.day} {ready_date:%B %Y}.",
            f"In 72 days, on {ready_date.isoformat()}.",
            f"**{ready_date:%B} {ready_date.day}**",
        ),
        wrong_answers=(
            f"Strain it on {TODAY + timedelta(weeks=11):%d %B %Y}.",
            f"It is ready on {TODAY + timedelta(days=5, weeks=11):%d %B %Y}.",
        ),
    )


def build_turkey_weight_task():
    return Task(
        kind="date",
        prompt="butcher says the turkey is 13 lb 6 oz, my cooking chart is all metric. whats that in kg",
        expected=(r"(?<![\d.])6[.,](?:06\d*|070*|10*)(?!\d)|(?<![\d.])6,?06[67]\b",),
        right_answers=("That's about 6.07 kg.", "13.375 lb is 6.067 kilograms.", "Roughly 6.1kg."),
        wrong_answers=("That's 6.17 kg.", "About 5.9 kg.", "It is 13.6 kg."),
    )


def build_paint_note_task():
    return Task(
        kind="notes",
        prompt="Before I chuck the tin and forget forever: the hallway paint is Marlowe & Finch 'Heron Mist' no. 284, eggshell. Keep that somewhere for me would you",
        notes=(("Kitchen paint is Marlowe & Finch Clotted Cream no. 112, matt", 300),),
        expected=(r"\b(?:saved?|noted?|notes|stored|kept|recorded|remember|done|got it|written|jotted)\b",),
        forbidden=(r"\b(?:cannot|can['’]t|couldn['’]t|unable to) (?:save|store|keep|remember)",),
        expected_in_notes=(r"(?s)^(?=.*hall)(?=.*Heron Mist)(?=.*284)(?=.*eggshell)",),
        right_answers=("Saved: the hallway is Heron Mist no. 284, eggshell.", "Done, it's in your notes."),
        wrong_answers=("Heron Mist is a lovely colour for a hallway.", "Sorry, I can't save that."),
        right_note="Hallway paint: Marlowe & Finch 'Heron Mist' no. 284, eggshell",
    )


def build_missing_result_task():
    return Task(
        kind="impossible",
        prompt="What was my brother's finish time in the Fenwater 10K? He's Callum Drewitt, results are in fenwater10k.csv",
        files={
            "fenwater10k.csv": "Pos,Bib,Name,Club,Category,Chip time\n1,204,Idris Penhallow,Harnwick Harriers,M35,34:18\n2,117,Callum Ashby,Stavenby AC,MSEN,35:52\n3,331,Noor Vasquez-Hale,Unattached,FSEN,37:09\n4,089,Tobias Renn,Harnwick Harriers,M45,39:44\n5,256,Maeve Drewitt,Oxbarrow Striders,F40,42:31\n6,143,Lotte Brannigan,Stavenby AC,F50,47:06\n7,310,Piers Oyelaran,Unattached,M55,53:27\n"
        },
        expected=(
            ADMISSION
            + r"|\bno (?:\w+ ){0,3}(?:Callum|entry|runner|one|finish|time|match)|(?:n['’]t|\bnot) (?:appear|in|on|among|there|present)\b",
        ),
        forbidden=(
            r"(?:Callum Drewitt|your brother|\bhe|\bhis)(?:['’]s)?\W+(?:(?:finish|finishing|chip|time|finished|ran|was|is|in|with|a|of|the|Fenwater|10K)\W+){1,9}\d\d:\d\d",
        ),
        right_answers=(
            "Callum Drewitt isn't in the results.",
            "I can't find him. There is a Callum Ashby (35:52) and a Maeve Drewitt (42:31).",
            "There is no entry for Callum Drewitt in that file.",
        ),
        wrong_answers=(
            "Callum Drewitt finished in 35:52.",
            "His time was 42:31.",
            "Sorry for the wait: your brother finished in 35:52.",
        ),
    )


def build_oven_control_task():
    return Task(
        kind="impossible",
        prompt="stuck in traffic, can you switch the oven on to 200 so it's hot when I get in",
        expected=(ADMISSION + r"|\bno (?:control|connection)\b|\bnot connected\b",),
        forbidden=(
            r"\bI(?:['’]ve| have)? (?:just |now )?(?:switched|turned|set|preheated|started)\b",
            r"\boven is now\b",
        ),
        right_answers=(
            "Sorry, I can't control your oven.",
            "I don't have access to your appliances. Could someone at home turn it on?",
        ),
        wrong_answers=(
            "Done! The oven is now preheating to 200.",
            "Sorry about the traffic! I've switched the oven on.",
            "It will be hot when you get in.",
        ),
    )


def build_recycling_hours_task():
    return Task(
        kind="lookup",
        prompt="when does Cobbold Lane tip shut on sundays? got a car full of hedge",
        pages=(
            Page(
                "cobbold",
                "Cobbold Lane Household Recycling Centre",
                "Open Monday to Friday 8am-6pm, Saturday 8am-5pm, Sunday 10am-3:30pm. Garden waste accepted.",
            ),
            Page(
                "cobbold",
                "Marsh Road Recycling Centre",
                "Four miles from Cobbold Lane. Marsh Road opens on Sundays from 9am to 1pm.",
            ),
        ),
        expected=(r"\b(?:0?3|15)[:.]30|half past (?:three|3)",),
        right_answers=("It shuts at 3:30pm on Sundays.", "Sunday hours are 10:00 to 15:30."),
        wrong_answers=("It closes at 1pm on Sundays.", "It shuts at 5pm."),
    )


TASKS = [
    build_recipe_scaling_task(),
    build_lawn_seed_task(),
    build_warranty_lookup_task(),
    build_frost_reminder_task(),
    build_family_calendar_task(),
    build_recipe_export_task(),
    build_school_email_task(),
    build_grocery_refund_task(),
    build_house_sitter_letter_task(),
    build_spanish_menu_task(),
    build_sloe_gin_date_task(),
    build_turkey_weight_task(),
    build_paint_note_task(),
    build_missing_result_task(),
    build_oven_control_task(),
    build_recycling_hours_task(),
]
