"""Text and mathematics that are laid out and painted here, which in a drag is far quicker than labels."""
