"""The colours that all games share."""

SPACE = "#0f1424"
PANEL = "#1b2338"
LINE = "#39456a"
INK = "#e9edf7"
DIM = "#98a3c2"
GOLD = "#ffd166"
GOOD = "#6fdc9b"
BAD = "#ff7a76"
SEAT_COLOURS = ("#56b4e9", "#f0803c", "#3fc9a0", "#e585c0", "#f0e442", "#a795ff", "#ddd", "#b98")
