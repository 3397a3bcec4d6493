"""From events to turns, what a judge is told and when, and what is made of its verdicts."""
