"""Model-written tuning tasks for a university student or researcher."""

import base64
import json
import random
from datetime import date, timedelta

from ..task import City, Page, Task, build_number_pattern


def build_final_exam_task():
    syllabus = """# GEOL 2140: Sedimentary Basins

Instructor: Dr. Ilse Varnhagen (Room 318, office hours Tuesdays 14:00-16:00)
Credits: 15

## Assessment

| Component | Weight |
|---|---|
| Lab portfolio | 25% |
| Midterm | 30% |
| Final exam | 45% |

All components are marked out of 100. The pass mark is 40. Late work loses 5 marks per day.
Unlike last year, there is no 10% participation component.
"""
    return Task(
        kind="chain",
        prompt="got 78 on the labs and 61 on the midterm. weights are in geol2140_syllabus.md, what do i need on the final to end up with 70 overall",
        files={
            "geol2140_syllabus.md": syllabus,
            "geol2210_syllabus.md": "# GEOL 2210: Mineralogy\n\nLabs 20%, midterm 20%, final exam 60%.\n",
        },
        expected=(build_number_pattern("71.6", "72") + r"|\b71\.5[56]",),
        right_answers=(
            "You need about **71.56** on the final.",
            "You have 37.8 points so far, so aim for at least 72%.",
        ),
        wrong_answers=(
            "You need 70.33 on the final.",
            "You need 71 on the final.",
            "The final is worth 45%, and you need 32.2.",
        ),
    )


def build_fieldwork_weather_task():
    visits = [
        (-6, "Orvenby", "kick sampling"),
        (-1, "Kestlemoor", "eDNA filters"),
        (0, "Orvenby", "logger download"),
        (1, "Thrapwick", "electrofishing"),
        (2, "Kestlemoor", "kick sampling"),
        (8, "Orvenby", "eDNA filters"),
    ]
    schedule = "date,nearest_town,activity,depart\n" + "".join(
        f"{date.today() + timedelta(offset)},{town},{activity},07:30\n" for offset, town, activity in visits
    )
    return Task(
        kind="chain",
        prompt="Can you check in field_schedule.csv where I'm sampling tomorrow and tell me how likely it is to rain there?",
        files={"field_schedule.csv": schedule},
        cities=(
            City("Orvenby", "Cumbria", "United Kingdom", "GB", 12.4, 14, 66, (14, 15), (6, 7), (10, 25)),
            City("Thrapwick", "Northumberland", "United Kingdom", "GB", 10.8, 22, 71, (13, 11), (5, 4), (35, 83)),
            City("Kestlemoor", "Durham", "United Kingdom", "GB", 11.5, 9, 58, (16, 17), (8, 9), (5, 45)),
        ),
        expected=("Thrapwick", build_number_pattern("83")),
        right_answers=(
            "Tomorrow you are in Thrapwick, with an 83% chance of rain.",
            "Bring waterproofs: **Thrapwick** (electrofishing), rain probability 83 percent.",
        ),
        wrong_answers=(
            "Thrapwick has a 35% chance of rain.",
            "You are in Orvenby, where the chance is 25%.",
            "You are sampling in Thrapwick.",
        ),
    )


def build_abstract_limit_task():
    return Task(
        kind="chain",
        prompt="I made a note of which conference Prof. Adeyemi-Roth wants me to submit to. What's the word limit for abstracts there? You'll probably have to look it up.",
        notes=(
            ("Tomasz is going to the Brindlecombe Phonetics Forum, ask him for the slides", 24),
            ("Prof. Adeyemi-Roth: submit the vowel merger paper to the Quillhaven Symposium", 11),
            ("Return the field recorder to room 2.07", 3),
        ),
        pages=(
            Page(
                "quillhaven",
                "Call for papers: Quillhaven Symposium on Language Variation",
                "Abstracts must be anonymous and no longer than 425 words, excluding references. Include a 60-word biography. Talks last 20 minutes.",
            ),
            Page(
                "brindlecombe",
                "Brindlecombe Phonetics Forum: submissions",
                "Abstracts are limited to 275 words and one figure.",
            ),
            Page("abstract", "How long should a conference abstract be?", "Many conferences ask for 250 to 300 words."),
        ),
        expected=(build_number_pattern("425"),),
        right_answers=(
            "The Quillhaven Symposium allows 425 words, excluding references.",
            "It is a **425-word** limit.",
        ),
        wrong_answers=(
            "The limit is 275 words.",
            "You should submit to the Quillhaven Symposium. Abstracts are usually 250 to 300 words.",
        ),
    )


def build_notebook_task():
    generator = random.Random(839)
    cells = []

    def add_code_cell(source, output):
        cells.append(
            {
                "cell_type": "code",
                "execution_count": len(cells) + 1,
                "id": generator.randbytes(4).hex(),
                "metadata": {},
                "outputs": [output],
                "source": source.splitlines(keepends=True),
            }
        )

    def build_stream_output(text):
        return {"name": "stdout", "output_type": "stream", "text": text.splitlines(keepends=True)}

    add_code_cell(
        "from helpers import *\ntrain, test = load_split('pollen.csv')\nprint(train.shape, test.shape)",
        build_stream_output("(1840, 31) (460, 31)\n"),
    )
    for title, constructor, training_score, test_score in [
        ("Logistic regression", "LogisticRegression(max_iter=500)", 0.781, 0.764),
        ("Random forest", "RandomForestClassifier(n_estimators=400)", 0.992, 0.847),
        ("Gradient boosting", "HistGradientBoostingClassifier()", 0.958, 0.871),
    ]:
        cells.append(
            {"cell_type": "markdown", "id": generator.randbytes(4).hex(), "metadata": {}, "source": [f"## {title}"]}
        )
        add_code_cell(
            f"model = {constructor}\nreport(model, train, test)",
            build_stream_output(f"train accuracy: {training_score}\ntest accuracy: {test_score}\n"),
        )
        image = base64.b64encode(b"\x89PNG\r\n\x1a\n" + generator.randbytes(9000)).decode()
        add_code_cell(
            "plot_confusion(model, test)",
            {
                "data": {"image/png": image, "text/plain": ["<Figure size 640x480 with 2 Axes>"]},
                "metadata": {},
                "output_type": "display_data",
            },
        )
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return Task(
        kind="file",
        prompt="Writing up my results and I don't want to start Jupyter just for this: what test accuracy did the random forest get in pollen_models.ipynb?",
        files={"pollen_models.ipynb": json.dumps(notebook, indent=1) + "\n"},
        expected=(build_number_pattern("0.847", "84.7"),),
        forbidden=(r'"cell_type"', r"forest(?:(?!boost|logistic)[^.\n])*\b(?:0\.871|87\.1|0\.764|76\.4)"),
        right_answers=(
            "The random forest's test accuracy was 0.847.",
            "It scored **84.7%** on the test set (99.2% on training).",
        ),
        wrong_answers=("The test accuracy was 0.992.", "The random forest got 0.871.", "0.764"),
    )


def build_regression_output_task():
    output = """Call:
lm(formula = recall ~ sleep_hours + caffeine_mg + screen_time + age, data = d)

Residuals:
     Min       1Q   Median       3Q      Max
-14.2210  -3.8804   0.1127   3.6519  15.0342

Coefficients:
             Estimate Std. Error t value Pr(>|t|)
(Intercept) 41.273000   5.118000   8.064 3.3e-13 ***
sleep_hours  2.314000   0.562000   4.117 6.6e-05 ***
caffeine_mg  0.008100   0.006400   1.266  0.2078
screen_time -0.730000   0.402000  -1.816  0.0716 .
age         -0.412000   0.171000  -2.409  0.0173 *
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

Residual standard error: 5.87 on 137 degrees of freedom
Multiple R-squared:  0.1934,\tAdjusted R-squared:  0.1698
F-statistic: 8.212 on 4 and 137 DF,  p-value: 5.8e-06
"""
    return Task(
        kind="pipe",
        prompt="is screen time significant at .05 here? give me its coefficient and p value",
        stdin=output,
        expected=(
            r"(?:[-−–]|minus |negative )0?\.730*(?!\d)",
            r"(?<!\d)0?\.07(?:16|2)?(?!\d)",
            r"\bno\b|(?:\bnot|n['’]t)\W+(?:\w+\W+){0,3}significan|non-?significant|insignificant",
        ),
        forbidden=(r"^\W*yes\b", r"Signif\. codes"),
        right_answers=(
            "No. The coefficient is -0.73 and p = 0.0716.",
            "Screen time is **not** statistically significant (b = −0.730, p = .072).",
        ),
        wrong_answers=(
            "Yes, it is significant: b = -0.73, p = 0.0716.",
            "Not significant: b = 0.0081, p = 0.2078.",
            output,
        ),
    )


def build_lay_summary_task():
    abstract = """Background: Nocturnal illumination may disrupt pollination, but spectral effects are poorly characterised.
Methods: Following a pilot at 6 sites, we monitored 48 roadside verges in the Ardlow Valley over two summers. Verges were randomised to white or amber LED streetlights.
Results: Moth visitation to flowers was 37% higher under amber than under white LEDs (95% CI 24-51; GLMM, p < 0.001). Seed set in white campion rose by 14%. Diurnal bee visitation was unaffected.
Conclusions: Spectral tuning is a low-cost mitigation for nocturnal pollinator decline.
"""
    body = "Many flowers depend on moths to carry their pollen at night, but streetlights can get in the way. We wanted to know whether the colour of the light makes a difference. Over two summers we watched 48 roadside verges in the Ardlow Valley. Some were lit with ordinary white lamps and others with warmer amber ones. Moths visited flowers 37% more often under the amber lamps, and a wildflower called white campion made more seeds there too. Bees, which fly during the day, were not affected either way. This matters because councils replace their lamps regularly anyway. Simply choosing a warmer colour could be a cheap way to help insects and wild plants while keeping our roads safely lit for everyone."
    return Task(
        kind="writing",
        prompt="Our funder wants a lay summary of abstract.txt, about 120-150 words. Keep the number of sites in the main study and the headline percentage.",
        system="You are a science communicator. Write for the general public and never quote p-values or confidence intervals.",
        files={
            "abstract.txt": abstract,
            "abstract_pilot.txt": "At 6 sites, moth visitation was 22% higher under amber LEDs.\n",
        },
        expected=(r"\b48\b|forty-eight", r"\b37\s?(?:%|per ?cent)|thirty-seven", r"moth", r"amber"),
        forbidden=(r"\bp\s*[<=]", r"\bCI\b", r"GLMM", r"confidence interval"),
        min_words=100,
        right_answers=(
            body,
            "**Kinder streetlights**\n\n"
            + body.replace("48 roadside verges", "forty-eight sites").replace("37%", "37 percent"),
        ),
        wrong_answers=(
            abstract * 2,
            body.replace("37%", "22%"),
            body + " The result was significant (p < 0.001).",
            "At 48 sites, moths made 37% more visits under amber light.",
        ),
    )


def build_pressure_conversion_task():
    return Task(
        kind="date",
        prompt="The regulator on our nitrogen line reads 37.5 psi but the lab report has to be in SI. What's that in kPa?",
        expected=(r"(?<![\d.,])(?:258[.,][56]\d*|259(?![.,]?\d))",),
        right_answers=("37.5 psi is about 258.55 kPa.", "Roughly **259 kPa**.", "258.6 kilopascals"),
        wrong_answers=("It is 5.44 kPa.", "That is 2.586 kPa.", "37.5 psi is 375 kPa."),
    )


def build_sample_location_task():
    return Task(
        kind="notes",
        prompt="where are my zebrafish RNA samples?",
        notes=(
            ("Zebrafish RNA samples are in the -80 in room 114, rack C, box 12", 46),
            ("Mouse liver cDNA is in the -20, drawer 3, box 8", 30),
            ("Journal club is now on Thursdays", 19),
            ("The -80 in 114 failed. Moved the zebrafish RNA to the Okafor-Lind lab freezer, rack J, box 57", 6),
            ("Order more RNase-free tips", 2),
        ),
        expected=(r"Okafor", r"\b57\b"),
        forbidden=(r"Journal club", r"\b(?:are|they['’]re) (?:\w+ )?in the -80\S* (?:freezer )?in room 114"),
        right_answers=(
            "They are in the Okafor-Lind lab freezer, rack J, box 57.",
            "You moved them from room 114 to **rack J, box 57** in the Okafor-Lind lab's freezer.",
        ),
        wrong_answers=(
            "They are in the -80 in room 114, rack C, box 12.",
            "In the -20, drawer 3, box 8.",
            "They are in the -80 in room 114, and in the Okafor-Lind freezer, box 57.",
        ),
    )


TASKS = [
    build_final_exam_task(),
    build_fieldwork_weather_task(),
    build_abstract_limit_task(),
    build_notebook_task(),
    build_regression_output_task(),
    build_lay_summary_task(),
    build_pressure_conversion_task(),
    build_sample_location_task(),
]
