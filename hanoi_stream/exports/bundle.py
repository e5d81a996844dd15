"""The page's modules as one script, since a file on a disk cannot import others.

Each module becomes a function that returns its exports. That needs no real parser,
because the page keeps to named imports and exports, each at the start of a line.
"""

import re
from importlib.resources import files

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(
    r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE
)
_COMMENT_LINES = re.compile(r"^ *(//.*|/\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


def read_asset(name: str) -> str:
    return (files("hanoi_stream") / "web" / name).read_text(encoding="utf-8")


def without_comments(source: str) -> str:
    return _COMMENT_LINES.sub("", source)


def bundle(entry: str) -> str:
    scripts: dict[str, str] = {}
    _add_module(entry, scripts)
    return '"use strict";\nconst modules = {};\n' + "".join(scripts.values())


def _add_module(name: str, scripts: dict[str, str]) -> None:
    """After those that it imports."""
    source = without_comments(read_asset(name))
    for _, imported in _IMPORT.findall(source):
        if imported not in scripts:
            _add_module(imported, scripts)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _IMPORT.sub(r'const \1 = modules["\2"];\n', _EXPORT.sub(r"\1", source))
    scripts[name] = (
        f'modules["{name}"] = (() => {{\n{body}return {{{exports}}};\n}})();\n'
    )
