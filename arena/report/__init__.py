"""A match's results as statistics, ratings, tables and plots."""
