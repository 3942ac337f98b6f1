"""The games that come with astrozoo, with the versions that their environment ids carry."""

GAMES = {
    "empire_admiral_fleet": 0,
    "galaxy_trucker": 0,
    "merchant_prince": 0,
    "starfarers": 0,
}

SIMULTANEOUS = {"merchant_prince"}
