"""The chapters of the rule book, one a file."""
