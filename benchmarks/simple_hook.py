"""The baseline for latency.py: read a JSON Lines store, and build TF-IDF on every prompt."""

import json
import math
import re
import sys
from collections import Counter


def terms(text: str) -> Counter[str]:
    words = re.findall(r"\w+", text.lower())
    return Counter(words + [word[i : i + 2] for word in words for i in range(len(word) - 1)])


def main() -> None:
    prompt = json.load(sys.stdin)["prompt"]
    with open(sys.argv[1], encoding="utf-8") as file:
        records = [json.loads(line) for line in file]
    documents = [terms(record["request"]) for record in records]
    holders = Counter(term for document in documents for term in document)

    def vector(counts: Counter[str]) -> dict[str, float]:
        weights = {t: n * math.log(1 + len(records) / (1 + holders[t])) for t, n in counts.items()}
        length = math.hypot(*weights.values()) or 1
        return {term: weight / length for term, weight in weights.items()}

    query = vector(terms(prompt))
    scores = [sum(query.get(t, 0) * w for t, w in vector(each).items()) for each in documents]
    best = sorted(range(len(records)), key=scores.__getitem__, reverse=True)[:6]
    print(json.dumps([records[index]["quote"] for index in best]))


if __name__ == "__main__":
    main()
