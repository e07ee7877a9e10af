"""A small taxonomy, and some items in it, to try things on."""

from pathlib import Path

GROCERY = Path(__file__).with_name("grocery.txt")
PRODUCTS = Path(__file__).with_name("products.csv")
