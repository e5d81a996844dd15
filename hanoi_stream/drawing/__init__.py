"""Pictures of boards, from plain data. No I/O and no clock.

A *scene* says what is to be seen. `layout` turns it into a *picture*, which is a list
of shapes. `svg`, `raster` and `gif` turn pictures into bytes, and only the last two
load Pillow.
"""
