"""The agents of Starfarers of Catan."""
