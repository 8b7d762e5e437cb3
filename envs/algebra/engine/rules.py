"""The rewrite rules by name and number. A move is the integer `node * RULE_COUNT + rule`."""

RULES = {
    "fold": "work out the sum, product or power of two numbers: 4 + 3 becomes 7",
    "multiply": "multiply two terms, adding their powers: 2x * 3x^2 becomes 6x^3",
    "divide": "divide a term by a number, in lowest terms: 6x / 4 becomes 3x/2",
    "factor": "factor two neighbouring like terms: 4x + 3x becomes (4 + 3) * x",
    "distribute": "multiply or divide each term of a sum: 2 * (x + 3) becomes 2x + 2 * 3",
    "power": "raise a term or product to a power, or take one factor out of a sum's power",
    "identity": "drop + 0, * 1, / 1 or ^1; * 0 gives 0, and ^0 gives 1",
    "negate": "take a leading minus into its brackets: -(x - y) becomes -x + y",
    "restate": "restate a subtraction as adding the opposite: 5 - (3 - x) becomes 5 - 3 + x",
    "commute": "swap two neighbouring terms or factors, or the sides of an equation",
    "associate": "drop the brackets of a sum in a sum, or of a product in a product",
    "subtract": "subtract a term from both sides of an equation",
    "isolate": "divide both sides of an equation by a term's coefficient",
}
RULE_NAMES = tuple(RULES)
RULE_NUMBERS = {name: number for number, name in enumerate(RULES)}
RULE_COUNT = len(RULES)

# In the order of `RULES`. They are plain integers because looking up an enum's member is too slow.
FOLD, MULTIPLY, DIVIDE, FACTOR, DISTRIBUTE, POWER, IDENTITY = range(7)
NEGATE, RESTATE, COMMUTE, ASSOCIATE, SUBTRACT, ISOLATE = range(7, RULE_COUNT)

MAX_NODES = 256
ACTION_COUNT = MAX_NODES * RULE_COUNT
