"""The one tokenizer, splitter, stemmer and language guess."""
