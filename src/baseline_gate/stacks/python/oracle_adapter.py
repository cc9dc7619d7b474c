"""Runs in the project's own Python, of any version: makes the call that standard input asks for, and prints what
it did as one line of JSON. It is never told what is expected."""

import ast
import importlib
import inspect
import json
import os
import sys


def _resolve(symbol: str) -> object:
    parts = symbol.replace(":", ".").split(".")
    found = importlib.import_module(parts[0])
    for index, part in enumerate(parts[1:], 2):
        if not hasattr(found, part) and hasattr(found, "__path__"):
            importlib.import_module(".".join(parts[:index]))
        found = getattr(found, part)
    return found


def _plain(value: object) -> object:
    """Subclasses, such as named tuples and counters, as the literals that they equal."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    for container in (list, tuple, set):
        if isinstance(value, container):
            return container(map(_plain, value))
    if isinstance(value, str):
        return str.__str__(value)
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value


def _answer(request: "dict[str, str]") -> "dict[str, object]":
    args, kwargs = ast.literal_eval(request["python"])
    try:
        target = _resolve(request["symbol"])
    except BaseException as error:  # a failed import must not pass for the exception that an entry expects
        return {"error": f"{type(error).__name__}: {error}"}
    if not callable(target):
        return {"error": request["symbol"] + " is not callable"}
    try:
        value = target(*args, **kwargs)
        if inspect.iscoroutine(value):
            value = importlib.import_module("asyncio").run(value)
    except BaseException as error:
        message = error.args[0] if isinstance(error, KeyError) and error.args else error  # which adds quotes
        return {"raises": [kind.__name__ for kind in type(error).__mro__], "message": str(message)}
    return {"python": repr(_plain(value))}


def main() -> None:
    request = json.load(sys.stdin)
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)  # what the code itself prints is no part of the answer
        here = os.path.realpath(os.curdir)
        sys.path[:0] = [here, here + os.sep + "src"]
        print(json.dumps(_answer(request)), file=answers)


if __name__ == "__main__":
    main()
