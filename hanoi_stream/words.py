"""Numbers as they are written in messages."""

_SIZE_UNITS = ("kB", "MB", "GB", "TB", "PB", "EB")


def counted(count: int, noun: str) -> str:
    """`1 disk`, or `1,024 disks`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def format_size(size: int) -> str:
    """`645 bytes`, or `52.3 kB`."""
    if size < 1000:
        return f"{size} bytes"
    thousands = min(len(_SIZE_UNITS), (len(str(size)) - 1) // 3)
    return f"{size / 1000**thousands:.1f} {_SIZE_UNITS[thousands - 1]}"
