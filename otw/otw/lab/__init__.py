"""What measures: report, compare, bench and stats. The pipeline never imports it."""
