"""A small taxonomy to try things on."""

from pathlib import Path

GROCERY = Path(__file__).with_name("grocery.txt")
