"""The least that any Python tool must do: parse both halves of every pair in a folder."""
import ast
import json
import pathlib
import sys

for path in pathlib.Path(sys.argv[1]).glob("*.json"):
    json.loads(path.read_bytes())
    try:
        ast.parse(path.with_suffix(".py").read_bytes())
    except SyntaxError:
        pass
