import time

import pytest

from baseline_gate.github.directives import Declarations, SlashCommand, declarations, slash_commands


@pytest.mark.parametrize(
    ("description", "scope"),
    [
        ("Fixes the cart.\r\nScope: src/cart/**, tests/**\r\n", ("src/cart/**", "tests/**")),
        ("scope: `a b/**` src/{a,b}/*\nScope: docs/**", ("a b/**", "src/{a,b}/*", "docs/**")),
        ("Scope: docs, Makefile.", ("docs", "Makefile")),
        ("Scope: src/** <!-- globs -->", ("src/**",)),
        ("<!--\nScope: template/**\n-->\nScope: real/**", ("real/**",)),
        ("```\nScope: example/**\n```\nScope: real/**", ("real/**",)),
        ("````\n```\nScope: example/**\n```\n````", ()),
        ("~~~text\nScope: example/**", ()),
        ("Comments open with `<!--`.\nScope: real/**", ("real/**",)),
        ("> Scope: quoted/**\n    Scope: indented/**\nOut of scope: docs\nScope:", ()),
    ],
)
def test_scope_lines(description, scope):
    assert declarations(description) == Declarations(scope, (), ())


def test_a_sentence_is_no_scope_and_the_author_is_told():
    found = declarations("Scope: only the cart and/or checkout.\nRequires: REQ-1, audit")
    assert (found.scope, found.requires) == ((), ("REQ-1", "audit"))
    assert ["`Scope:` line" in note for note in found.unread] == [True]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("/baseline-gate accept 3fa9c1d2 the API is gone", [("accept", ("3fa9c1d2",), "the API is gone")]),
        ("Yes.\r\n/baseline-gate accept `3fa9c1d2`, 00ff00ff moved", [("accept", ("3fa9c1d2", "00ff00ff"), "moved")]),
        ("/baseline-gate accept 3fa9c1d2", [("accept", ("3fa9c1d2",), "")]),
        ("/baseline-gate accept 3fa9c1d2 <reason>", [("accept", ("3fa9c1d2",), "")]),
        ("/baseline-gate accept 3fa9c1d2 -", [("accept", ("3fa9c1d2",), "")]),
        ("/baseline-gate", [("", (), "")]),
        ("> /baseline-gate accept 3fa9c1d2 quoted", []),
        ("```\n/baseline-gate accept 3fa9c1d2 an example\n```", []),
        ("<!--\n/baseline-gate accept 3fa9c1d2 unseen\n-->", []),
        ("Try /baseline-gate accept 3fa9c1d2 later", []),
        ("- An example:\n\n  ```\n  /baseline-gate accept 3fa9c1d2 shown\n  ```", []),
        ("- ```\n  /baseline-gate accept 3fa9c1d2 shown\n  ```", []),
        ("> They wrote:\n/baseline-gate accept 3fa9c1d2 still quoted", []),
        ("> One\ntwo\n> three\n/baseline-gate accept 3fa9c1d2 still quoted", []),
        ("> Why?\n\n/baseline-gate accept 3fa9c1d2 *moved*", [("accept", ("3fa9c1d2",), "*moved*")]),
        ("> ```\n/baseline-gate accept 3fa9c1d2 moved", [("accept", ("3fa9c1d2",), "moved")]),
        ("- ```\n  code\n  ```\n/baseline-gate accept 3fa9c1d2 moved", [("accept", ("3fa9c1d2",), "moved")]),
        ("/baseline-gates accept 3fa9c1d2 another tool", []),
    ],
)
def test_command_lines(comment, expected):
    assert slash_commands(comment) == [SlashCommand(*parts) for parts in expected]


@pytest.mark.parametrize(
    "piece", ["> # a\nb\n", ">> # a\n> b\n", "- > # a\nb\n", ">", "- ", "[a\n", "a <!--", "`a", "{"]
)
def test_a_hostile_comment_of_the_greatest_length_is_read_quickly(piece):
    started = time.process_time()
    text = "/baseline-gate accept 3fa9c1d2 moved\nScope: " + "\n".join([piece * (32_768 // len(piece))] * 2)
    assert len(slash_commands(text)) == 1
    declarations(text)
    assert time.process_time() - started < 8
