"""Play against bots, and step through replays, in a browser. Needs the [web] extra."""
