"""The few-shot examples of the six tools. Every fact in them is fictional.

A small model imitates the nearest example, so run the benchmark after any change, even of order.
"""

from ..functions.metadata import Example

READ_FILE = [
    Example("Is the lamp in cart.txt still sold?", 1)
    .calls("read_file", path="cart.txt", find="lamp")
    .then("search for that lamp")
]
SAVE_NOTE = [Example("Remember that my bike is in shed B", 2).calls("save_note", text="My bike is in shed B")]
READ_NOTES = [
    Example("where is my bike?", 3).calls("read_notes", search="bike"),
    Example("I forgot my shoe size", 3).calls("read_notes", search="shoe"),
]
CALCULATOR = [
    Example("the date in 3 weeks", 4).calls("calculator", expression="today + 21 days"),
    Example("days until Dec 9", 4).calls("calculator", expression="Dec 9 - today"),
    Example("grams in 2 lb 6", 4).calls("calculator", expression="2 lb 6 oz in g"),
    Example("What is 18 * 7?", 6).calls("calculator", expression="18 * 7"),
]
WEB_SEARCH = [
    Example("what would 5 Kavo pans cost", 7).calls("web_search", query="Kavo pan price").then("multiply by 5")
]
WEATHER = [
    Example("Jot down tomorrow's wind in Bern", 6)
    .calls("get_weather", city="Bern", about="wind", when="tomorrow")
    .then("remember the wind")
]
