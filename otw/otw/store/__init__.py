"""The log, its texts and its projections. All of otw's SQL is here."""
