def move(n, source, target, via):
    if n == 0:
        return
    move(n - 1, source, via, target)
    print("Move disk", n, "from", source, "to", target)
    move(n - 1, via, source, target)


move(3, "A", "C", "B")
