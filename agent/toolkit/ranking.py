"""Rank texts by the rare words that they share with a query. File passages and notes both use this."""

import math
import re
from collections import Counter
from functools import cached_property
lazy import statistics

from ..util.text import normalize_text

STEM_LENGTH = 5
MAX_TERMS = 24
MIN_RELATIVE_SCORE = 0.4  # a text that scores less, relative to the best, is noise
STOP_WORDS = """a about all am an and any are as at be but by can could did do does for from get got had has have how
i if in is it its just me much my need no not now of on or our out please s say should so t tell than that the their
them then there they this to up us was we were what when where which who why will with would you your"""


def extract_terms(query: str) -> list[str]:
    """Return the distinct stems of the words of `query`. Numbers stay whole."""
    stop_words = set(STOP_WORDS.split())
    words = [word for word in re.findall(r"[^\W_]+", normalize_text(query)) if word not in stop_words]
    stems = (re.sub(r"(?<=...)(ing|ed|es|s|y)$", "", word)[:STEM_LENGTH] if word.isalpha() else word for word in words)
    return list(dict.fromkeys(stems))[:MAX_TERMS]


class Ranker:
    """Scores normalized text for `find`, and with half the weight for the user's `request`."""

    def __init__(self, texts: list[str], find: str, request: str) -> None:
        self.texts = texts
        factors = {_build_pattern(term): 0.5 for term in extract_terms(request)}
        factors |= {_build_pattern(term): 1.0 for term in extract_terms(find)}
        if find:
            factors[re.compile(re.escape(normalize_text(find)))] = 1.0
        self.weights = {}
        for pattern, factor in factors.items():
            if match_count := sum(1 for _ in filter(pattern.search, texts)):
                self.weights[pattern] = factor * self._compute_rarity(match_count)

    def score_relevance(self, text: str) -> float:
        """Return the total weight of the terms in `text`."""
        return sum(weight for pattern, weight in self.weights.items() if pattern.search(text))

    @cached_property
    def novelty_scores(self) -> list[float]:
        """For each text, how much rarer its words are than usual. The one odd line of a log needs no matching term."""
        word_sets = [set(re.findall(r"\b[a-z]{3,}\b", text)) for text in self.texts]
        counts = Counter(word for words in word_sets for word in words)
        rarities = {word: self._compute_rarity(count) for word, count in counts.items()}
        scores = [sum(sorted(rarities[word] for word in words)[-4:]) / 4 for words in word_sets]
        usual_score = statistics.median([score for score in scores if score] or [0])
        return [max(0, score - usual_score) for score in scores]

    def _compute_rarity(self, match_count: int) -> float:
        """Return the squared inverse document frequency."""
        return math.log(1 + len(self.texts) / match_count) ** 2


def _build_pattern(term: str) -> re.Pattern[str]:
    """A short term or a number would match inside unrelated words, so it must start at a boundary."""
    if term.isdigit():
        return re.compile(rf"(?<!\d){term}(?!\d)")
    return re.compile(rf"(?<![a-z]){term}" if len(term) < 4 else term)
