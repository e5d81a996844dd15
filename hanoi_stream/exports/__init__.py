"""A source as a file that stands alone: a page, an animation or a picture."""
