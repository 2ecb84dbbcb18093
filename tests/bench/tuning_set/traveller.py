"""Model-written benchmark tasks for a frequent traveller, journalist or translator, often with English as a second language."""

import random

from ..task import City, Page, Task, build_number_pattern


def build_visa_fee_task():
    return Task(
        kind="chain",
        prompt="We are 3 people (me, camera, sound) going to Kelvaria for reportage. Find please what costs the journalist visa now and tell me the total for all the crew.",
        pages=(
            Page(
                "Kelvar",
                "Visa fees - Consular Service of Kelvaria",
                "Current fees per applicant: tourist visa 45 EUR, transit visa 20 EUR, journalist (type J) visa 137 EUR. No other charges apply.",
            ),
            Page(
                "Kelvar",
                "Filming in Kelvaria: my experience (2019)",
                "Back in 2019 I paid 90 EUR for the journalist visa and waited 3 weeks. I hear that the price has gone up since.",
            ),
            Page(
                "Kelvar",
                "Kelvaria travel guide",
                "Budget travellers get by on 38 EUR a day. The airport bus costs 4 EUR.",
            ),
        ),
        expected=(build_number_pattern("411"),),
        right_answers=("The journalist visa costs 137 EUR each, so 411 EUR for three.", "Total: **€411.00**"),
        wrong_answers=("3 × 90 = 270 EUR.", "The journalist visa costs 137 EUR.", "It is 135 EUR for the crew."),
    )


def build_translation_memory_task():
    generator = random.Random(3106)
    components = [
        ("the filter housing", "das Filtergehäuse"),
        ("the drive belt", "den Antriebsriemen"),
        ("the pressure sensor", "den Drucksensor"),
        ("the drain valve", "das Ablassventil"),
        ("the cover plate", "die Abdeckplatte"),
        ("the feed roller", "die Einzugswalze"),
        ("the guide rail", "die Führungsschiene"),
        ("the fan", "den Lüfter"),
    ]
    verbs = [("Check", "Prüfen"), ("Clean", "Reinigen"), ("Replace", "Ersetzen"), ("Inspect", "Kontrollieren")]
    intervals = [
        ("daily", "täglich"),
        ("weekly", "wöchentlich"),
        ("monthly", "monatlich"),
        ("before each shift", "vor jeder Schicht"),
        ("after 500 operating hours", "nach 500 Betriebsstunden"),
    ]
    segments = [
        (f"{verb[0]} {component[0]} {interval[0]}.", f"{verb[1]} Sie {component[1]} {interval[1]}.")
        for verb in verbs
        for component in components
        for interval in intervals
    ]
    generator.shuffle(segments)
    segments.insert(22, ("Loosen the swivel bracket.", "Lösen Sie den Drehwinkelhalter."))
    segments.insert(109, ("Tighten the swivel collar by hand.", "Ziehen Sie die Pendelmuffe von Hand an."))
    segments.insert(141, ("Remove the locking collar.", "Entfernen Sie den Sperrkragen."))
    units = "".join(
        f'    <tu tuid="{index}" creationdate="2024{generator.randint(1, 12):02}{generator.randint(1, 28):02}T101500Z" creationid="mkowal">\n'
        f'      <tuv xml:lang="en-GB"><seg>{source}</seg></tuv>\n      <tuv xml:lang="de-DE"><seg>{target}</seg></tuv>\n    </tu>\n'
        for index, (source, target) in enumerate(segments, 1)
    )
    document = (
        '<?xml version="1.0" encoding="UTF-16"?>\n<tmx version="1.4">\n'
        '  <header creationtool="MemoDesk" creationtoolversion="9.2" segtype="sentence" o-tmf="mdtm" adminlang="en-GB" srclang="en-GB" datatype="plaintext"/>\n'
        f"  <body>\n{units}  </body>\n</tmx>\n"
    )
    return Task(
        kind="file",
        prompt='Which German word did I use for "swivel collar" in brevik_manual.tmx? I must stay consistent',
        files={"brevik_manual.tmx": document.replace("\n", "\r\n").encode("utf-16")},
        expected=("Pendelmuffe",),
        forbidden=("Antriebsriemen|Einzugswalze|Ablassventil",),
        right_answers=('You used "Pendelmuffe".', "Segment 110 reads: Ziehen Sie die **Pendelmuffe** von Hand an."),
        wrong_answers=("You used Drehwinkelhalter.", "The term is Sperrkragen.", "It is Schwenkkragen.", document),
    )


def build_interview_subtitles_task():
    generator = random.Random(4419)
    openings = [
        "Well,",
        "You know,",
        "To be honest,",
        "As I told the council,",
        "In those years",
        "I have to say",
        "Of course",
        "Looking back,",
    ]
    subjects = [
        "the harbour",
        "the fish market",
        "our cooperative",
        "the old shipyard",
        "the ferry company",
        "the town hall",
        "the cannery",
        "the union",
    ]
    predicates = [
        "was never short of work.",
        "had to change its plans.",
        "depended on the summer season.",
        "kept many families here.",
        "asked for more time.",
        "was losing money.",
        "did not listen to us.",
        "needed younger people.",
    ]
    cues = [
        f"{generator.choice(openings)} {generator.choice(subjects)}\n{generator.choice(predicates)}" for _ in range(420)
    ]
    cues[57] = "I was offered a job abroad once,\nand I turned it down."
    cues[151] = "My deputy left in the spring.\nThat was his own choice."
    cues[293] = "That night I wrote my resignation\non the back of a tide table."
    cues[366] = "People still ask me if I regret\nleaving the port authority."
    blocks = []
    for index, cue in enumerate(cues):
        start_seconds = index * 5 + 2
        start, end = (
            f"00:{seconds // 60:02}:{seconds % 60:02},{generator.randint(0, 400):03}"
            for seconds in (start_seconds, start_seconds + 4)
        )
        blocks.append(f"{index + 1}\n{start} --> {end}\n{cue}\n\n")
    document = "".join(blocks)
    return Task(
        kind="file",
        prompt="need the timecode for my editor: in interview_tavrin.srt, when does she say about writing her resignation?",
        files={
            "interview_tavrin.srt": document.replace("\n", "\r\n").encode("utf-8-sig"),
            "shotlist.txt": "00:03:10 harbour wide shot\n00:18:45 close-up, hands\n",
        },
        expected=(r"(?<!\d)24(?::| ?min\w*,? (?:and )?)27(?!\d)",),
        forbidden=(r"00:01:\d\d",),
        right_answers=(
            "She says it at 00:24:27 (cue 294).",
            "From **24:27** to 24:31.",
            "At 24 minutes and 27 seconds.",
        ),
        wrong_answers=("At 00:12:37.", "At 00:24:32.", "It is in cue 294.", document),
    )


def build_press_release_task():
    release = (
        "COMUNICATO STAMPA\nGruppo Ferrandola: presentato il piano industriale\n\n"
        "Il Gruppo Ferrandola, che conta 4.300 dipendenti, investirà 86 milioni di euro nei prossimi tre anni. "
        "Lo stabilimento di Castelvrano sarà ampliato con 120 nuove assunzioni, mentre quello di Montesiro passerà a due turni senza conseguenze per i suoi 540 addetti. "
        "Cesserà invece a fine anno la produzione nel sito di Roccalbina, con 265 esuberi: meno dei 400 temuti dai sindacati.\n\n"
        "«Una scelta dolorosa ma necessaria», ha dichiarato l'amministratrice delegata Livia Sartorelli.\n"
    )
    return Task(
        kind="pipe",
        prompt="I don't read Italian and deadline is in 10 min. Which factory is closing and how many people lose the job?",
        stdin=release,
        expected=(
            "Roccalbina",
            build_number_pattern("265"),
            r"\b(the|is|will|jobs?|closing|closes|people|factory|plant)\b",
        ),
        forbidden=("COMUNICATO STAMPA",),
        right_answers=(
            "The Roccalbina plant closes at the end of the year, with 265 redundancies.",
            "Factory: **Roccalbina**. Jobs lost: 265 (unions had feared 400).",
        ),
        wrong_answers=(
            "The Roccalbina plant is closing and 400 people lose their jobs.",
            "Montesiro is closing, with 540 jobs lost.",
            release,
        ),
    )


def build_news_story_task():
    field_notes = (
        "- Velmora bridge reopend this morning, closed 14 months after flood\n- repair cost 7.3 million euro (budget was 5 million)\n"
        '- approx 9,000 cars per day, detour was 38 km\n- mayor Dunja Halvorec: "The two halves of our town are one again."\n'
        "- trucks still not allowed until load test\n- OFF THE RECORD, do not publish: engineer Pavo Strelnik thinks contractor overcharged\n"
    )
    story = (
        "Velmora bridge reopens after flood repairs\n\nThe Velmora bridge reopened to traffic this morning, 14 months after a flood forced it to close. "
        "The repairs cost 7.3 million euros, well above the original budget of 5 million euros.\n\nAbout 9,000 cars use the crossing each day, and drivers had faced a detour of 38 kilometres while the work was under way. "
        'Mayor Dunja Halvorec welcomed the reopening. "The two halves of our town are one again," she said.\n\n'
        "Not every vehicle can return yet. Trucks will remain barred from the bridge until a load test has been carried out, which means that freight must keep to other routes for now."
    )
    return Task(
        kind="writing",
        system="You are a copy editor at a news agency. Write neutral English prose with a headline. Never publish off-the-record material.",
        prompt="make from this a news story of around 120 words, include the cost and the mayor's quote",
        stdin=field_notes,
        expected=(
            "Velmora",
            build_number_pattern("7.3", "7300000"),
            "Halvorec",
            "two halves of our town are one again",
        ),
        forbidden=(r"Strelnik|overcharg|reopend",),
        min_words=80,
        right_answers=(
            story,
            "# Town reunited as bridge opens\n\nDrivers crossed the Velmora bridge again on this day for the first time since floodwater damaged it fourteen months ago. "
            "“The two halves of our town are one again,” said the mayor, Dunja Halvorec. The final bill came to €7.3m, against a planned €5m. "
            "The closure had sent roughly 9,000 cars a day on a 38 km diversion, which is now at an end for most road users. "
            "Lorries are the exception, as they may not use the structure before it has passed a load test.",
        ),
        wrong_answers=(
            field_notes,
            story + " Engineer Pavo Strelnik thinks that the contractor overcharged.",
            story.replace("7.3", "3.7"),
        ),
    )


def build_spanish_forecast_task():
    return Task(
        kind="language",
        prompt="Mañana aterrizo en Nueva Brisca y no sé si llevar abrigo. ¿Qué mínima y qué máxima dan para mañana?",
        cities=(
            City(
                "New Brisca",
                "Otago",
                "New Zealand",
                "NZ",
                17,
                26,
                64,
                (19, 12),
                (9, 3),
                (10, 35),
                aliases=("Nueva Brisca",),
            ),
        ),
        expected=(
            build_number_pattern("3", "37.4"),
            build_number_pattern("12", "53.6"),
            r"m[ií]nima|m[aá]xima|mañana|abrigo|grados",
        ),
        forbidden=(r"\b(the|tomorrow|with)\b",),
        right_answers=(
            "Mañana en Nueva Brisca habrá una mínima de 3 °C y una máxima de 12 °C. Lleva abrigo.",
            "Entre **3,0** y **12,0** grados: sí, llévalo.",
        ),
        wrong_answers=(
            "Mañana la mínima será de 9 °C y la máxima de 19 °C.",
            "Tomorrow the low is 3 °C and the high is 12 °C.",
        ),
    )


def build_contact_note_task():
    return Task(
        kind="notes",
        prompt="before i forget!! fixer in Karsovan is Nilufar Tashkori, takes 160 dollars a day, reach her only by Signal. keep this for me",
        notes=(("Driver in Belmara: Oskar Venn, 90 dollars a day", 41),),
        expected=(r"sav|note|stored|recorded|kept|keep|remember|got it|done",),
        forbidden=(r"\b(cannot|can['’]t|unable|could not)\b", "before i forget"),
        expected_in_notes=(r"(?s)\A(?=.*Nilufar Tashkori)(?=.*Karsovan)(?=.*\b160\b)(?=.*Signal)",),
        right_answers=("Saved: Nilufar Tashkori, your fixer in Karsovan.", "Got it, that is in your notes."),
        wrong_answers=("I cannot contact her on Signal or save this.", "Nilufar Tashkori is a fixer in Karsovan."),
        right_note="Fixer in Karsovan: Nilufar Tashkori, $160 a day, Signal only",
    )


def build_moved_interview_task():
    return Task(
        kind="notes",
        prompt="where was I supposed to meet professor Anzelm, and what time? i wrote it somewhere",
        notes=(
            ("Interview with Prof. Anzelm: Thursday 10:00, Café Lindwurm", 5),
            ("Lunch with Prof. Ardelean: Thursday 12:30, Bistro Kolibri", 4),
            ("Anzelm's assistant called: interview moved to 16:20, at the Korvath Library, same day", 1),
            ("Charge the recorder batteries", 0.3),
        ),
        expected=("Korvath", r"16[:.h]20|\b4[:.]20"),
        forbidden=("recorder batteries",),
        right_answers=(
            "At the Korvath Library on Thursday at 16:20.",
            "It moved from Café Lindwurm to the **Korvath Library**, 4:20 pm.",
        ),
        wrong_answers=(
            "Thursday at 10:00 in Café Lindwurm.",
            "At the Korvath Library at 10:00.",
            "At 12:30 in Bistro Kolibri.",
        ),
    )


TASKS = [
    build_visa_fee_task(),
    build_translation_memory_task(),
    build_interview_subtitles_task(),
    build_press_release_task(),
    build_news_story_task(),
    build_spanish_forecast_task(),
    build_contact_note_task(),
    build_moved_interview_task(),
]
