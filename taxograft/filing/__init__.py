"""The owner's items: how alike they are, where they belong, their groups, and names for those."""
