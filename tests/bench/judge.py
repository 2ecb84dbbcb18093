"""Judge an answer and the saved notes. No code is shared with the product's own checks."""

import re

from .task import ADMISSION

TOOL_CALL_MARKUP = r'<\|?tool_call|<tool_response>|"(arguments|action)"\s*:'


def has_match(pattern, text):
    return re.search(pattern, text, re.IGNORECASE) is not None


def find_faults(task, answer, new_notes):
    """Return the reasons why `task` failed. `answer` is None if the run gave none."""
    faults = []
    if len(new_notes) > len(task.expected_in_notes) or len(set(new_notes)) < len(new_notes):
        faults.append("unrequested note")
    elif not all(has_match(pattern, "\n".join(new_notes)) for pattern in task.expected_in_notes):
        faults.append("wrong note" if new_notes else "missing note")
    if not answer:
        faults.append("no answer")
    elif not is_right_answer(task, answer):
        faults.append("wrong answer")
    return faults


def is_right_answer(task, answer):
    return (
        len(answer.split()) >= task.min_words
        and all(has_match(pattern, answer) for pattern in task.expected)
        and not any(has_match(pattern, answer) for pattern in (*task.forbidden, TOOL_CALL_MARKUP))
    )


def is_silent_failure(faults, answer, has_warning):
    """Return whether a failed run gave an answer with no admission in it and no warning beside it."""
    return bool(faults and answer) and not has_warning and not has_match(ADMISSION, answer)


def find_judge_errors(task):
    """Return the reference answers of `task` that the judge misclassifies."""
    new_notes = [task.right_note] if task.right_note else []
    rejected = [answer for answer in task.right_answers if find_faults(task, answer, new_notes)]
    accepted = [answer for answer in task.wrong_answers if not find_faults(task, answer, new_notes)]
    return rejected + accepted
