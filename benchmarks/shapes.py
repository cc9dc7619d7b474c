"""Changes whose shape, and not their number of tests, can make the cost grow faster than the input."""

from collections.abc import Callable

from tests.support.reports import COPIED_TESTS, junit

Files = dict[str, str]
_PROJECT = {".gitignore": "out/\n", "baseline-gate.toml": COPIED_TESTS, "junit.in": junit("cart::adds")}


def regenerated_lock_file(size: int) -> tuple[Files, Files]:
    """2 MB at size 1, with a new version in every entry."""

    def lock(major: int) -> Files:
        entry = '"node_modules/p{0}": {{\n  "version": "{1}.{0}",\n  "dev": true\n}},\n'
        return {"package-lock.json": "".join(entry.format(number, major) for number in range(30_000 * size))}

    return _PROJECT | lock(1), lock(2)


def renamed_test_beside_a_bundle(size: int) -> tuple[Files, Files]:
    """One line of 100 KB at size 1, in which the minifier chose every name anew."""

    def side(test: str, more: str, letter: str) -> Files:
        return {
            "dist/app.js": "".join(f"function {letter}{n}(){{return {letter}{n + 1}}};" for n in range(3300 * size)),
            "test_cart.py": f"def {test}():\n    assert total([4, 6], rate=1, rounded=True) == 10\n{more}",
            "junit.in": junit(f"test_cart::{test}"),
        }

    return _PROJECT | side("test_total", "", "a"), side("test_sums_prices", "    assert total([]) == 0\n", "b")


def flood_beside_another_check(size: int) -> tuple[Files, Files]:
    """40 MB of output at size 1, under `jobs = 2`."""
    noisy = COPIED_TESTS.replace('run = "', f'run = "yes | head -c {40_000_000 * size} >&2 || :; ')
    return _PROJECT | {"baseline-gate.toml": f"jobs = 2\n{noisy}\n[checks.lint]\nrun = 'true'\n"}, {"README.md": "Hi\n"}


SHAPES: dict[str, Callable[[int], tuple[Files, Files]]] = {
    "Regenerated lock file": regenerated_lock_file,
    "Renamed test beside a bundle": renamed_test_beside_a_bundle,
    "Flood of output, jobs = 2": flood_beside_another_check,
}
