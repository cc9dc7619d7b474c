"""A small Python project, and ways to read what the investigation said about it."""

PYTEST = "python -m pytest -q -p no:cacheprovider -p no:cov -p no:xdist --junitxml=out/junit.xml"
CONFIG = f"""
[checks.tests]
run = "{PYTEST}"
reports = ["out/junit.xml"]
rerun = "{PYTEST} {{tests}}"
"""
SHOP = {
    "baseline-gate.toml": CONFIG,
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "tax.py": "RATE = 2\n",
    "tests/test_cart.py": """
        from cart import total


        def test_total():
            assert total([4, 6]) == 10


        def test_empty():
            assert total([]) == 0
        """,
}
TOTAL = "tests.test_cart::test_total"


def budget(seconds):
    return {"baseline-gate.toml": f"{CONFIG}\n[policy]\ninvestigate-seconds = {seconds}\n"}


def item(run, rule):
    (only,) = run.finding(rule)["items"]
    return only


def store_baseline(project, **env):
    """Measure the base before the world changes."""
    assert project.gate("snapshot", **env).code == 0
