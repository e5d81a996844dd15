"""Numbers as they are written in messages."""

from decimal import Decimal

_SIZE_UNITS = ("kB", "MB", "GB", "TB", "PB", "EB")


def counted(count: int, noun: str) -> str:
    """`1 disk`, or `1,024 disks`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def format_number(value: float) -> str:
    """`0.001`, `2.67` or `1,024`: three digits, or all that stand before the point."""
    if value >= 100:
        return f"{value:,.0f}"
    return f"{Decimal(f'{value:.3g}'):f}"


def format_rate(rate: float) -> str:
    number = format_number(rate)
    return "1 move/s" if number == "1" else f"{number} moves/s"


def format_size(size: int) -> str:
    """`645 bytes`, or `52.3 kB`."""
    if size < 1000:
        return f"{size} bytes"
    thousands = min(len(_SIZE_UNITS), (len(str(size)) - 1) // 3)
    return f"{size / 1000**thousands:.1f} {_SIZE_UNITS[thousands - 1]}"
