"""The agents of Galaxy Trucker."""
