"""Declaring a rule is all that it takes for the gate to know it."""

import importlib
import pkgutil
from collections import Counter
from dataclasses import replace

import pytest

import baseline_gate.probes.rules
import baseline_gate.rules
from baseline_gate.formats.config_file import parse_config
from baseline_gate.gate.rulebook import RULEBOOK, RULES
from baseline_gate.model.errors import ConfigError
from baseline_gate.rules.rule import Rule, Rulebook


def test_the_rulebook_names_every_module_that_declares_something():
    modules = [
        importlib.import_module(found.name)
        for package in (baseline_gate.rules, baseline_gate.probes.rules)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    assert Counter(Rulebook.of(*modules).declared) == Counter(RULEBOOK.declared)


def test_no_two_rules_share_an_id_or_a_rank():
    distinct = {replace(each, find=None, costly=False) for each in RULEBOOK.declared if isinstance(each, Rule)}
    assert len(distinct) == len(RULES) == len({rule.rank for rule in distinct})


def test_an_unknown_id_in_the_policy_names_the_nearest_rule():
    with pytest.raises(ConfigError, match=r"policy\.severity\.probe-fails: unknown rule id; .*'probe-failing'"):
        parse_config(b'[policy.severity]\nprobe-fails = "off"', "baseline-gate.toml", RULES)
