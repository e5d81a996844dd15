"""Games on a real server, for the viewers to watch."""


def start_games(server, *names, **puzzle):
    for name in names:
        answer = server.control("create", name, game=True, **puzzle)
        assert answer.get("game"), answer


def play(server, name, *moves):
    """Each move is like "AC", or is "undo" or "end". It may be against the rules."""
    for move in moves:
        if move in ("undo", "end"):
            answer = server.control(move, name)
        else:
            answer = server.control("move", name, **{"from": move[0], "to": move[1]})
        assert answer["type"] == "ok" or answer["code"] == "illegal", answer
