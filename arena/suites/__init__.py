"""The benchmark: its suites of tables, and an agent's score at them."""
