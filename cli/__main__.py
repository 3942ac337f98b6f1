"""`python -m astrozoo.cli` runs the command."""

from . import main

if __name__ == "__main__":
    main()
