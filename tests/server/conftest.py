import pytest


@pytest.fixture
def node(serve, tmp_path_factory):
    return lambda url, *args: serve(
        "--nats", url, *args, folder=tmp_path_factory.mktemp("node")
    )


@pytest.fixture
def calls(monkeypatch):
    """Notes the arguments of each call of a function."""

    def watch(owner, name):
        seen, original = [], getattr(owner, name)

        def noting(*args):
            seen.append(args)
            return original(*args)

        monkeypatch.setattr(owner, name, noting)
        return seen

    return watch
