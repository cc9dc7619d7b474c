"""A worktree must run its own code, however the user's checkout is installed. Every install here is real."""

import os
import subprocess
import sys
import sysconfig

import pytest

from tests.investigate.shop import CONFIG, SHOP, item, store_baseline
from tests.support.project import environment

PIP = "python -m pip install --quiet --no-index --no-deps --no-build-isolation --disable-pip-version-check"
PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "cart"
version = "1"

[tool.hatch.build.targets.wheel]
packages = ["src/cart"]
"""
NO_INVESTIGATION = "\n[policy]\ninvestigate-seconds = 0\n"
FILES = {
    "baseline-gate.toml": CONFIG,
    "pyproject.toml": PYPROJECT,
    "src/cart/__init__.py": "from cart.sums import total\n",
    "src/cart/sums.py": SHOP["cart.py"],
    "tests/test_cart.py": SHOP["tests/test_cart.py"],
}


class Venv:
    """An environment of its own, which borrows pip, hatchling and pytest from this one."""

    def __init__(self, project, root):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True)
        (self.site,) = root.glob("lib/*/site-packages")
        (self.site / "tools.pth").write_text(sysconfig.get_path("purelib"))
        self.env = {"PATH": f"{root}/bin{os.pathsep}{environment()['PATH']}", "VIRTUAL_ENV": str(root)}
        self.project = project

    def run(self, command):
        options = {"cwd": self.project.root, "env": environment(**self.env), "text": True}
        return subprocess.check_output(command, shell=True, **options).strip()


@pytest.fixture
def venv(project, tmp_path):
    return Venv(project, tmp_path / "venv")


def break_cart(project):
    project.edit("src/cart/sums.py", "sum(prices)", "sum(prices[1:])")


def assert_blamed(run):
    found = item(run, "test-failing")
    assert (run.report["baseline"]["tests_failed"], found["culprits"]) == (0, ["src/cart/sums.py"])


@pytest.mark.parametrize(
    ("option", "sign", "prefix"),
    [("", "*cart.pth", ""), ("dev-mode-exact = true", "*cart.py", ""), ("", "*cart.pth", "PYTHONPATH=. ")],
    ids=["pth", "finder", "own-pythonpath"],
)
def test_an_editable_install_is_redirected(project, venv, option, sign, prefix):
    config = CONFIG.replace("python", f"{prefix}python")
    project.start(FILES | {"pyproject.toml": PYPROJECT + option, "baseline-gate.toml": config})
    venv.run(f"{PIP} -e .")
    assert str(project.root) in next(venv.site.glob(sign)).read_text()
    break_cart(project)
    assert_blamed(project.check(**venv.env))


def test_a_copy_installed_from_the_checkout_is_redirected(project, venv):
    project.start(FILES)
    break_cart(project)
    venv.run(f"{PIP} .")
    assert_blamed(project.check(**venv.env))


def test_a_python_that_cannot_be_redirected_is_detected(project, venv):
    project.start(FILES | {"baseline-gate.toml": CONFIG.replace("python", "python -I")})
    venv.run(f"{PIP} -e .")
    store_baseline(project, **venv.env)
    break_cart(project)
    run = project.check(**venv.env)
    assert run.rules("critical") == {"test-failing"}
    assert "installed from the working tree" in run.unverified


@pytest.mark.parametrize(
    "start",
    [
        "export PYTHONPATH=.; python",
        "env PYTHONPATH=. timeout 60 python",
        "PYTHONPATH=. $VIRTUAL_ENV/bin/python",
        "source $VIRTUAL_ENV/bin/activate; PYTHONPATH=. python",
    ],
)
def test_a_pythonpath_of_the_commands_own_keeps_the_redirection(project, venv, start):
    project.start(FILES | {"baseline-gate.toml": CONFIG.replace("python", start) + NO_INVESTIGATION})
    venv.run(f"{PIP} -e .")
    break_cart(project)
    run = project.check(**venv.env)
    assert (run.report["baseline"]["tests_failed"], run.rules("critical")) == (0, {"test-failing"})


def test_a_pythonpath_that_drops_the_redirection_is_detected(project, venv):
    config = CONFIG.replace("python", "env PYTHONPATH=. $VIRTUAL_ENV/bin/python")
    project.start(FILES | {"baseline-gate.toml": config})
    venv.run(f"{PIP} -e .")
    store_baseline(project, **venv.env)
    break_cart(project)
    run = project.check(**venv.env)
    assert run.rules("critical") == {"test-failing"}
    assert "PYTHONPATH=...:$PYTHONPATH" in run.unverified


def test_a_command_runs_on_the_base_as_it_was_written(project):
    config = "[checks.build]\nrun = 'grep -q PYTHONPATH=src run.sh'"
    project.start({"baseline-gate.toml": config, "run.sh": "PYTHONPATH=src python x.py"})
    project.write({"README.md": "Hello"})
    (build,) = project.check().report["checks"]
    assert (build["baseline_status"], build["status"]) == ("pass", "pass")


def test_an_install_in_a_worktree_is_undone(project, venv):
    project.start(FILES | {"baseline-gate.toml": f'setup = "{PIP} -e ."\n{CONFIG}'})
    break_cart(project)
    assert_blamed(project.check(**venv.env))
    assert venv.run("python -c 'import cart; print(cart.__file__)'") == f"{project.root}/src/cart/__init__.py"


def test_an_install_on_the_base_is_undone_where_the_head_has_no_setup(project, venv):
    exact = {"pyproject.toml": f"{PYPROJECT}dev-mode-exact = true"}
    project.start(FILES | exact | {"baseline-gate.toml": f'setup = "{PIP} -e ."\n{CONFIG}'})
    project.write({"baseline-gate.toml": CONFIG})
    assert project.check(**venv.env).report["current"]["tests_passed"] == 2
    assert venv.run("python -c 'import cart; print(cart.__file__)'") == f"{project.root}/src/cart/__init__.py"


def test_the_heads_dependencies_are_put_back(project, tmp_path):
    installed = tmp_path / "installed"
    config = f'setup = "cp requirements.txt {installed}"\n{CONFIG}'
    project.start(SHOP | {"baseline-gate.toml": config, "requirements.txt": "old"})
    project.write({"requirements.txt": "new"})
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    assert item(project.check(), "test-failing")["culprits"] == ["cart.py"]
    assert installed.read_text() == "new"


def test_a_node_workspace_links_to_the_worktrees_own_packages(project):
    config = "[checks.build]\nrun = 'grep -q good node_modules/@shop/cart/index.js && test -f node_modules/dep/x.js'"
    files = {"package.json": "{}", "cart/index.js": "good", "baseline-gate.toml": config}
    project.start(files | {".gitignore": "node_modules/\n", "node_modules/dep/x.js": ""})
    (project.root / "node_modules/@shop").mkdir()
    (project.root / "node_modules/@shop/cart").symlink_to("../../cart")
    project.write({"cart/index.js": "bad"})
    (build,) = project.check().report["checks"]
    assert (build["baseline_status"], build["status"]) == ("pass", "fail")
