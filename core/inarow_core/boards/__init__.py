"""The board representations that the searches run on, and the choice among them."""
