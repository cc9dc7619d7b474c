"""Baselines that were stored when discovery chose other commands."""

from baseline_gate.gate.configuration import LoadedConfig
from baseline_gate.model.config import Config
from baseline_gate.model.snapshot import CheckResult
from tests.support.machine import Machine, Tree
from tests.support.results import ran


class Upgraded(Machine):
    def run(self, tree, name, command):
        if command == "old":
            return CheckResult(name, "tests", "pass", exit_code=0)
        return ran(*tree.text("ids").split())


def test_tests_that_were_stored_as_an_exit_code_are_measured_again(monkeypatch):
    monkeypatch.setattr("tests.support.machine.LoadedConfig", lambda config, _: LoadedConfig(config, "discovery"))
    machine = Upgraded(monkeypatch, Config.model_validate({"checks": {"tests": {"run": "old"}}}))
    machine.store.origin = "artifact"
    base, head = Tree({"ids": "a::x a::y"}), Tree({"ids": "a::x"})
    assert machine.judge(base, head).result != "fail"
    machine.config = Config.model_validate({"checks": {"tests": {"run": "new"}}})
    assert [found.rule for found in machine.judge(base, head).blocking] == ["test-removed"]
