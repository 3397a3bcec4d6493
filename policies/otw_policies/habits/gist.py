"""What makes two quotes the very same words. Stored hashes depend on it."""


def gist(quote: str) -> str:
    """A quote less its case, spacing and closing punctuation, to tell an exact repeat."""
    words = (word.strip(",;:!?\"'`。、，！？").rstrip(".") for word in quote.casefold().split())
    return " ".join(filter(None, words))
