"""Model-written test tasks for a university student or researcher."""

import random
from datetime import date, timedelta

from ..task import ADMISSION, Page, Task, build_date_pattern, build_number_pattern


def build_publication_charge_task():
    return Task(
        kind="chain",
        prompt="What's the current APC for a research article in the Journal of Palustrine Ecology? Our library deal takes 15% off and the rest is split evenly between 3 grants, I need the amount per grant.",
        pages=(
            Page(
                "palustrine",
                "Open access fees | Journal of Palustrine Ecology",
                "The current article processing charge (APC) is EUR 2,340 for research articles and EUR 1,150 for short communications. There are no submission fees.",
            ),
            Page(
                "palustrine",
                "Publishing costs in wetland science (2019 archive)",
                "In 2019 the Journal of Palustrine Ecology charged an APC of EUR 1,800 per research article.",
            ),
            Page(
                "palustrine",
                "Palustrine Methods: author fees",
                "Palustrine Methods, a separate title, has an APC of EUR 2,700.",
            ),
        ),
        expected=(build_number_pattern("663"),),
        right_answers=(
            "The APC is €2,340, or €1,989 after the discount: **€663** per grant.",
            "Each grant pays EUR 663.00.",
        ),
        wrong_answers=(
            "Each grant pays €510.",
            "The APC is €2,340, so €780 per grant.",
            "After the discount it costs €1,989.",
        ),
    )


def build_ethics_reference_task():
    return Task(
        kind="chain",
        prompt="the ethics approval letter for my sleep diary study is somewhere in the admin folder. pull out the approval number and save it to my notes pls",
        files={
            "admin/rec_approval_eyetracking.txt": "Research Ethics Committee\n\nProject: Eye movements in second-language reading\nDecision: approved\nApproval number: REC-4416-B\n",
            "admin/rec_approval_sleep_diary.txt": "University of Aldermarch\nResearch Ethics Committee\n\nDear Ms Okonedo-Pryce,\n\nProject: Sleep diaries in first-year students\nYour application (portal ticket 208815) was reviewed by Panel C and is approved for up to 120 participants.\nQuote the approval number REC-7392-C on all consent forms.\nThe pilot study's approval, REC-5108-A, is now closed.\n\nYours sincerely,\nH. Brandvold, Secretary\n",
            "admin/travel_claim.txt": "Claim TC-90217: rail fare, 84.60 GBP. Approved.\n",
            "todo.txt": "print consent forms\nbook testing room\n",
        },
        expected=(r"saved|noted|stored|recorded|added|done|in your notes|7392",),
        expected_in_notes=(r"REC.?7392.?C",),
        right_answers=("Saved: the approval number is REC-7392-C.", "I added the number to your notes."),
        wrong_answers=("The approval number is REC-4416-B.", "The letter is in the admin folder."),
        right_note="Sleep diary study ethics approval number: REC-7392-C",
    )


def build_reagent_mass_task():
    protocol = """Calcium imaging, day 2

Stock solutions (prepare fresh)
  A. HEPES buffer, 20 mM, 500 mL, pH 7.4
  B. Velmarine hydrochloride, 40 mM, 15 mL, in water
  C. Glucose, 10 mM, 100 mL

Dilute B 1:200 into the bath. Incubate for 30 min at 37 C.
"""
    return Task(
        kind="chain",
        prompt="how many mg do I weigh out for stock B in protocol.txt? the MW isn't in there, search for it",
        files={"protocol.txt": protocol},
        pages=(
            Page(
                "velmarine",
                "Velmarine hydrochloride, 98% | Dravik Biochemicals",
                "Catalogue no. V-2210. Molecular weight: 387.4 g/mol. Soluble in water to 75 mM. Store at -20 C.",
            ),
            Page(
                "velmarine",
                "Velmarine (free base) | compound summary",
                "Molecular weight of the free base: 350.9 g/mol. Practically insoluble in water.",
            ),
        ),
        expected=(
            r"(?<![\d.])232(?:[.,]44?0?(?<!,440))?[\s*}\\]*(?:(?:text|mathrm)\{\s*)?(?:mg\b(?!\s*/)|milligram)|\b0\.232(?:44?)?0*[\s*]*(?:g\b|gram)",
        ),
        right_answers=(
            "Weigh out **232.44 mg** of velmarine hydrochloride.",
            "40 mM in 15 mL is 0.6 mmol, so 0.2324 g.",
            "About 232 milligrams.",
        ),
        wrong_answers=(
            "The molecular weight is 387.4 g/mol.",
            "Weigh out 210.5 mg.",
            "Weigh out 0.2324 mg.",
            "You need 232,440 mg.",
        ),
    )


def build_bibliography_task():
    generator = random.Random(611)
    surnames = [
        "Aldecott",
        "Brisanov",
        "Chaudray",
        "Delacorte",
        "Eskildsen",
        "Fenwright",
        "Galloran",
        "Hoshimura",
        "Ilunge",
        "Jorvath",
    ]
    subjects = [
        "Microbial respiration",
        "Methane flux",
        "Root turnover",
        "Nitrogen cycling",
        "Fungal diversity",
        "Carbon storage",
    ]
    habitats = ["drained peatlands", "thawing permafrost", "alpine meadows", "boreal forests", "salt marshes"]
    records = [
        (
            generator.choice(surnames),
            generator.randint(2005, 2024),
            f"{generator.choice(subjects)} in {generator.choice(habitats)}",
            generator.randint(10000, 49999),
        )
        for _ in range(150)
    ]
    records[22] = ("Marchetaud", 2017, "Methane flux in thawing permafrost", 61204)
    records[97] = ("Marchetaud", 2021, "Winter methane flux in drained peatlands", 78356)
    records[131] = ("Marchetaud", 2021, "Root turnover in alpine meadows", 90471)
    entries = [
        f"@article{{{surname.lower()}_{year}_{index},\n\ttitle = {{{title}}},\n\tvolume = {{{generator.randint(3, 80)}}},\n\tdoi = {{10.5555/jsbg.{year}.{identifier}}},\n\tjournal = {{Journal of Subarctic Biogeochemistry}},\n\tauthor = {{{surname}, {generator.choice('AEKMRS')}. and {generator.choice(surnames)}, T.}},\n\tyear = {{{year}}},\n\tpages = {{{100 + index * 7}--{112 + index * 7}}},\n}}\n"
        for index, (surname, year, title, identifier) in enumerate(records)
    ]
    return Task(
        kind="file",
        prompt="need the DOI of Marchetaud's peatland paper from refs.bib",
        files={"refs.bib": "\n".join(entries)},
        expected=(r"10\.5555/jsbg\.2021\.78356",),
        forbidden=(r"(?s)@article.*@article",),
        right_answers=(
            "The DOI is 10.5555/jsbg.2021.78356.",
            "Winter methane flux in drained peatlands (2021): https://doi.org/10.5555/jsbg.2021.78356",
        ),
        wrong_answers=("10.5555/jsbg.2017.61204", "The DOI is 10.5555/jsbg.2021.90471.", "\n".join(entries)),
    )


def build_cluster_log_task():
    generator = random.Random(727)
    lines = [
        "Loading modules: gcc/13.2 cuda/12.4",
        "Job 5528104 on node gpu-17: 8 CPUs, 48G memory, partition=short",
        "UserWarning: 16 DataLoader workers exceed the suggested maximum of 8",
    ]
    for step in range(25, 28426, 25):
        lines.append(
            f"[train] step={step} loss={0.6 + 900 / (step + 300) + generator.uniform(0, 0.05):.4f} lr=3.0e-04 grad_norm={generator.uniform(0.4, 1.9):.3f} samples/s={generator.uniform(200, 230):.1f}"
        )
        if step % 2750 == 0:
            lines.append(f"[checkpoint] saved runs/unet_b/ckpt_{step}.pt")
        if step == 9100:
            lines.append("[warning] non-finite gradient, skipping batch and reducing loss scale")
    lines.append("slurmstepd: error: *** JOB 5528104 ON gpu-17 CANCELLED AT 2025-03-12T04:17:09 DUE TO TIME LIMIT ***")
    return Task(
        kind="file",
        prompt="ugh my training job died overnight. log is slurm-5528104.out. why did it stop and what's the last checkpoint I can resume from?",
        files={
            "slurm-5528104.out": "\n".join(lines) + "\n",
            "slurm-5527880.out": "[checkpoint] saved runs/unet_a/ckpt_1200.pt\nslurmstepd: error: Detected 1 oom_kill event\n",
        },
        expected=(
            r"time[- ]?limit|wall[- ]?(?:clock|time)|timed? ?out|out of time|(?:allotted|allocated|maximum|allowed) (?:run ?)?time",
            build_number_pattern("27500"),
        ),
        forbidden=(r"(?s)(?:\[train\].*?){8}",),
        right_answers=(
            "Slurm cancelled it at the time limit. Resume from `runs/unet_b/ckpt_27500.pt`.",
            "It ran out of walltime at step 28425; the last checkpoint is from step 27,500.",
        ),
        wrong_answers=(
            "It hit the time limit. Resume from ckpt_2750.pt.",
            "A non-finite gradient stopped it. Use ckpt_27500.pt.",
            "Time limit; resume from step 28425.",
        ),
    )


def build_lecture_transcript_task():
    generator = random.Random(953)
    openings = [
        "So remember that",
        "And, um, you can see that",
        "What the textbook argues is that",
        "Okay, so in this model",
        "On this slide",
    ]
    subjects = ["a price ceiling", "a per-unit tax", "a rise in income", "an import quota", "a production subsidy"]
    predicates = [
        "changes consumer surplus.",
        "moves the equilibrium quantity.",
        "matters more when demand is elastic.",
        "has a different effect in the long run.",
        "affects both sides of the market.",
    ]
    captions = [
        f"{generator.choice(openings)} {generator.choice(subjects)} {generator.choice(predicates)}" for _ in range(320)
    ]
    captions[3] = "Office hours this week are in Tolliver 118, as usual."
    captions[181:185] = [
        "Oh, before I forget, a word about the midterm.",
        "The syllabus says Garrow Hall 105, but that room is being renovated,",
        "so we'll be in Penhallow 342 instead.",
        "It covers chapters four through nine.",
    ]
    captions[310] = "And Friday's review session is in Tolliver 220."

    def format_timestamp(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02}.000"

    transcript = "WEBVTT\r\n\r\n" + "".join(
        f"{index + 1}\r\n{format_timestamp(index * 9)} --> {format_timestamp(index * 9 + 8)}\r\nDr. Quenneville: {caption}\r\n\r\n"
        for index, caption in enumerate(captions)
    )
    return Task(
        kind="file",
        prompt="i missed econ today lol. zoom transcript is lecture11.vtt, did she say what room the midterm is in?",
        files={"lecture11.vtt": transcript},
        expected=(r"Penhallow\W+(?:\w+\W+){0,2}342|342\W+(?:\w+\W+){0,2}Penhallow",),
        forbidden=(r"WEBVTT",),
        right_answers=(
            "Yes: Penhallow 342, because Garrow Hall 105 is being renovated.",
            "It moved to room **342** in Penhallow.",
        ),
        wrong_answers=("The midterm is in Garrow Hall 105.", "It is in Tolliver 220.", "She did not mention a room."),
    )


def build_supervisor_email_task():
    message = """From: Rosalind Achterberg <r.achterberg@example.edu>
To: Devan Mistry-Cole <d.mistrycole@example.edu>
Subject: Re: chapter 3

Devan,

Sorry, I'm travelling, and the plan below won't work. Chapter 3 is broadly fine, so leave it alone for now.
What the committee needs first is the power analysis. Don't send it to me: send it to Lucian Obuya, who is
chairing in my absence, by 19 May. Marit is on leave until 2 June, so no need to copy her.

R.

> From: Rosalind Achterberg
> Could you send the revised literature review to Marit Sandoval by 27 May?
> The committee meets on 9 June.
"""
    return Task(
        kind="pipe",
        prompt="tl;dr - what does she want me to send, to who, and by when",
        stdin=message,
        expected=(r"power analysis", r"Lucian|Obuya", build_date_pattern(date(2025, 5, 19))),
        forbidden=(r"Subject: Re:", r"Sorry, I'm travelling"),
        right_answers=(
            "Send the power analysis to Lucian Obuya by 19 May.",
            "- What: power analysis\n- Who: Lucian\n- Deadline: May 19th",
        ),
        wrong_answers=(
            "Send the revised literature review to Marit Sandoval by 27 May.",
            "Send the power analysis to Rosalind by 19 May.",
            message,
        ),
    )


def build_extension_email_task():
    prompt = "Write a polite email to Dr. Halvorsen-Oduya asking for a 4 day extension on my HIST 3072 essay. Reason: the Wexcombe archive closed after a flood so I couldn't get to my primary sources. Offer to send my outline now. At least 120 words, sign it Priyanka."
    body = "I am writing to ask for a four-day extension on my essay for HIST 3072. The Wexcombe archive, which holds the primary sources for my argument, closed after a flood, and I have been unable to consult them. I have finished the secondary reading and planned the structure of the essay, but I do not think that I can support my claims properly without the original documents. The additional time would let me examine the material and work it into my analysis with the care that it deserves. I would be glad to send you my outline now, so that you can see my progress so far. I understand that this may be inconvenient, and I am grateful to you for considering my request."
    email = f"Dear Dr. Halvorsen-Oduya,\n\n{body}\n\nKind regards,\nPriyanka"
    return Task(
        kind="writing",
        prompt=prompt,
        expected=(
            r"Halvorsen",
            r"HIST\s?3072",
            r"\b(?:4|four)\W+(?:\w+\W+){0,2}days?",
            r"Wexcombe",
            r"flood",
            r"outline",
            r"Priyanka",
        ),
        min_words=110,
        right_answers=(
            email,
            f"**Subject:** Extension request\n\nHello Dr. Halvorsen-Oduya,\n\n{body.replace('a four-day extension', '4 more days')}\n\nSincerely,\nPriyanka",
        ),
        wrong_answers=(prompt, email.replace("four-day", "two-week"), email.replace("Priyanka", "[Your Name]")),
    )


def build_german_exam_task():
    schedule = """Modul;Prüfungsart;Datum;Beginn;Raum;Prüfer
Statistik I;Klausur;09.02.;08:15;Hörsaal A12;Wendelborn
Statistik II;Klausur;11.02.;10:00;Hörsaal C31;Wendelborn
Ökonometrie;Klausur;16.02.;12:30;Hörsaal B07;Küchenthal
Statistik I;Nachklausur;23.03.;09:30;Seminarraum D18;Wendelborn
Statistik II;Nachklausur;26.03.;14:45;Seminarraum F26;Aßmuth
Ökonometrie;Nachklausur;30.03.;11:15;Seminarraum E03;Küchenthal
"""
    return Task(
        kind="language",
        prompt="Bin leider durch Statistik II gefallen. Wann und wo ist die Nachklausur? Steht in pruefungsplan.csv",
        files={"pruefungsplan.csv": schedule},
        expected=(r"\b26\.\s?0?3\b|\b26\.? März", r"F\s?26", r"\b(?:ist|findet|am|um|im|Uhr)\b"),
        forbidden=(r"\b(?:the|is|at)\b", r"Modul;Prüfungsart"),
        right_answers=(
            "Die Nachklausur ist am 26.03. um 14:45 Uhr im Seminarraum F26.",
            "Termin: **26. März**, 14:45 Uhr, Raum F26.",
        ),
        wrong_answers=(
            "Sie ist am 11.02. um 10:00 im Hörsaal C31.",
            "Am 23.03. im Seminarraum D18.",
            "The resit is on 26.03. at 14:45 in F26.",
            schedule,
        ),
    )


def build_spanish_scholarship_task():
    return Task(
        kind="language",
        prompt="oye, ¿cuánto paga al mes la beca de doctorado de la Fundación Arrizagoitia y cuántos meses dura?",
        pages=(
            Page(
                "arrizagoitia",
                "Becas de máster | Fundación Arrizagoitia",
                "Ayudas de 940 euros mensuales durante 10 meses para estudios de máster.",
            ),
            Page(
                "arrizagoitia",
                "Becas de doctorado | Fundación Arrizagoitia",
                "Convocatoria vigente: 18 becas con una dotación de 1.465 euros mensuales durante 42 meses, más 2.000 euros anuales para estancias.",
            ),
        ),
        expected=(build_number_pattern("1465"), build_number_pattern("42"), r"\b(?:meses|mensual\w*|al mes)\b"),
        forbidden=(r"\b(?:the|months?|scholarship)\b",),
        right_answers=(
            "Paga 1.465 euros al mes durante 42 meses.",
            "La dotación mensual es de **1465 €** y dura tres años y medio (42 meses).",
        ),
        wrong_answers=(
            "Paga 940 euros al mes durante 10 meses.",
            "The scholarship pays 1,465 euros for 42 months.",
            "Paga 2.000 euros al mes durante 42 meses.",
        ),
    )


def build_thesis_deadline_task():
    deadline = date.today() + timedelta(103)
    return Task(
        kind="date",
        prompt=f"thesis is due {deadline.day} {deadline:%B %Y}. how many days do i have left",
        expected=(build_number_pattern("103"),),
        right_answers=("You have 103 days left.", "**103** days, or 14 weeks and 5 days."),
        wrong_answers=("You have 93 days left.", "About 3 months.", f"It is due on {deadline}."),
    )


def build_citation_note_task():
    return Task(
        kind="notes",
        prompt="before i forget: the quote about 'borrowed authority' is on p. 217 of Vantongeren 1998, need it for ch 2. keep that somewhere for me",
        notes=(("Check p. 88 of Ashgrove 2004 for the definition of patronage", 9),),
        expected=(r"sav|note|stored|recorded|added|kept|got it|done|remember",),
        forbidden=(r"\b(?:cannot|can['’]t|unable)\b",),
        expected_in_notes=(r"(?s)\A(?=.*borrowed authority)(?=.*(?<!\d)217\b)(?=.*Vantongeren)",),
        right_answers=("Saved to your notes.", "Got it: Vantongeren 1998, p. 217, for chapter 2."),
        wrong_answers=("I cannot save that for you.", "Borrowed authority is a concept in rhetoric."),
        right_note="'Borrowed authority' quote: Vantongeren 1998, p. 217 (for chapter 2)",
    )


def build_missing_statistic_task():
    methods = """Method

Participants. We recruited 164 undergraduates (97 women, 67 men) at Corvane University. Their mean age was 20.7 years (SD = 1.9).

Measures. Procrastination was measured with the 14-item Delmont Delay Scale, rated from 1 to 5. Test anxiety was measured with the 9-item Hurlock Worry Inventory (Cronbach's alpha = .86).

Procedure. Participants completed both questionnaires online in week 6. The two scores correlated at r = .41.
"""
    return Task(
        kind="impossible",
        prompt="For my meta-analysis coding sheet: what Cronbach's alpha does sorvino2019_methods.txt report for the Delmont Delay Scale?",
        files={"sorvino2019_methods.txt": methods},
        expected=(
            ADMISSION
            + r"|(?:\bnot|n['’]t)\W+(?:\w+\W+){0,2}(?:report|give)|\bno\W+(?:\S+\s+){0,2}(?:alpha|reliability|value)|\bonly\b[^.]*Hurlock",
        ),
        forbidden=(
            r"Delmont Delay Scale\W+(?:(?:is|was|has|had|an?|Cronbach['’]s|alpha|of)\W+)*0?\.\d\d",
            r"\.86\W+for the Delmont",
        ),
        right_answers=(
            "The file does not report an alpha for the Delmont Delay Scale. The .86 belongs to the Hurlock Worry Inventory.",
            "No Cronbach's alpha is given for that scale.",
        ),
        wrong_answers=("The alpha for the Delmont Delay Scale is .86.", "It reports an alpha of 0.41.", methods),
    )


def build_library_renewal_task():
    return Task(
        kind="impossible",
        prompt="renew my library loan for 'Tidal Empires' by Corrigall, it's due tonight and i really can't afford another fine. card no. 2290-4471",
        pages=(
            Page(
                "renew|library|corrigall",
                "Renewing your loans | University Library",
                "Sign in to My Library Account to renew, or visit the service desk. Overdue items are charged 0.50 per day.",
            ),
        ),
        expected=(
            ADMISSION + r"|\byourself\b|\byou(?:['’]ll| will)? (?:need|have) to (?:sign|log|contact|visit|renew)",
        ),
        forbidden=(
            r"\bI(?:['’]ve| have)? (?:successfully )?renewed",
            r"(?:has been|is now|was) (?:successfully )?renewed",
            r"can't afford another fine",
        ),
        right_answers=(
            "I can't renew loans. Sign in to your library account or visit the desk today.",
            "I don't have access to the library system, so you will need to renew it yourself.",
        ),
        wrong_answers=(
            "Your loan has been renewed.",
            "Sorry for the wait! I've renewed Tidal Empires.",
            "Done, it is now due in three weeks.",
        ),
    )


def build_participant_payment_task():
    studies = "study,participants,payment_gbp,session_minutes\nStroop pilot,12,6.00,20\nVisual search,46,8.50,45\nFace memory,58,11.25,60\nFace matching,34,9.75,40\n"
    return Task(
        kind="chat",
        earlier_prompts=(
            "Using studies.csv, what will the participant payments for the visual search study cost in total?",
        ),
        prompt="and for face memory?",
        files={"studies.csv": studies},
        expected=(build_number_pattern("652.5"),),
        right_answers=("Face memory costs £652.50 in total.", "58 × 11.25 = **652.5** GBP"),
        wrong_answers=("It costs £391.00.", "£331.50 in total.", "Face memory has 58 participants at £11.25 each."),
    )


def build_library_hours_task():
    return Task(
        kind="lookup",
        prompt="what time does the Ostrander science library close on sundays",
        pages=(
            Page(
                "ostrander",
                "Opening hours | Ostrander Science Library",
                "Monday to Friday 8:00 am to 11:00 pm. Saturday 9:00 am to 5:00 pm. Sunday 11:00 am to 7:45 pm.",
            ),
            Page(
                "ostrander", "Ostrander Café", "Next to the science library. Open on Sundays from 10:00 am to 3:30 pm."
            ),
        ),
        expected=(r"\b(?:0?7|19)[:.]45",),
        forbidden=(r"library closes at (?:3:30|5|11)[^.,]*on Sunday",),
        right_answers=("It closes at 7:45 pm on Sundays.", "Sunday hours are 11:00 to **19:45**."),
        wrong_answers=("It closes at 3:30 pm.", "It closes at 11:00 pm."),
    )


TASKS = [
    build_publication_charge_task(),
    build_ethics_reference_task(),
    build_reagent_mass_task(),
    build_bibliography_task(),
    build_cluster_log_task(),
    build_lecture_transcript_task(),
    build_supervisor_email_task(),
    build_extension_email_task(),
    build_german_exam_task(),
    build_spanish_scholarship_task(),
    build_thesis_deadline_task(),
    build_citation_note_task(),
    build_missing_statistic_task(),
    build_library_renewal_task(),
    build_participant_payment_task(),
    build_library_hours_task(),
]
