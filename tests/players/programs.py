"""Learners' programs, traced, for both viewers to show."""

from tests.support import run

# Its parameters are named like fields of the protocol, and its text is hostile.
RECURSIVE = """\
# </script><b>汉诺塔</b> שלום \x1b[2J \u202e {long}
def hanoi(n, first, step, total):
\tif n == 0:
\t\treturn
\thanoi(n - 1, first, total, step)
\tprint(first, "->", step)  # \x1b[31m 移动
\thanoi(n - 1, {second_call})
hanoi({disks}, "A", "C", "B")
"""
LOOP_THAT_CRASHES = """\
for m in range(1, 2**9):
    print("ABC"[(m & m - 1) % 3], "->", "ABC"[((m | m - 1) + 1) % 3])
1 / 0
"""


def recursive(disks, second_call="total, step, first"):
    return RECURSIVE.format(disks=disks, second_call=second_call, long="x" * 5000)


def with_swapped_arguments():
    """Line 7 is wrong. Move 3 is wasteful, and move 5 is illegal."""
    return recursive(4, "total, first, step")


def trace(folder, name, source):
    program, recording = folder / f"{name}.py", folder / f"{name}.hanoi"
    program.write_text(source, encoding="utf-8", newline="\r\n")
    result = run("trace", program, "-o", recording)
    assert recording.exists(), result.stderr
    return recording
