"""What the stacks say about manifests, caches, build outputs and toolchains."""

import pytest

from baseline_gate.workspace.environments import is_build_output, is_cache, is_manifest, is_toolchain_variable


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        (
            is_manifest,
            "web/package.json requirements/dev.txt go.sum Cargo.lock pnpm-lock.yaml bun.lockb app/build.gradle.kts",
            "my-package.json requirements.py src/lock.py Gemfile.md",
        ),
        (is_cache, ".mypy_cache .git .gradle node_modules cart.egg-info .baseline-gate", ".env cache .github"),
        (is_build_output, "target/ web/dist/app.js cart/_speed.so obj/Cart.dll", "build distant/a.txt data/so"),
        (is_toolchain_variable, "JAVA_HOME_17_X64 CONDA_PREFIX CARGO_HOME TMPDIR", "HOME PATH CONDA_TOKEN"),
    ],
)
def test_every_stack_has_its_say(question, yes, no):
    assert list(filter(question, [*yes.split(), *no.split()])) == yes.split()
