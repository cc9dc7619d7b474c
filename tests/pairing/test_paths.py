import pytest

from baseline_gate.pairing.paths import Resolver

TRACKED = {
    "index.js",
    "src/app/util.py",
    "src/app/main.py",
    "tools/util.py",
    "docs/café crème.py",
    "core/src/main/java/com/acme/Cart.java",
    "core/src/main/java/com/acme/Util.java",
    "web/src/main/java/com/acme/Util.java",
    "svc/cart/cart.go",
    "svc/main.go",
    "packages/a/src/x.ts",
    "packages/b/src/x.ts",
}


@pytest.mark.parametrize(
    ("written", "roots", "near", "wanted"),
    [
        ("./src/app/util.py", (), "", "src/app/util.py"),
        ("/checkout/tools/util.py", (), "", "tools/util.py"),
        ("/ci/work/shop/src/app/util.py", (), "", "src/app/util.py"),
        ("file:///ci/shop/docs/caf%C3%A9%20cr%C3%A8me.py", (), "", "docs/café crème.py"),
        ("docs/cafe\u0301 cre\u0300me.py", (), "", "docs/café crème.py"),
        ("D:\\a\\shop\\src\\app\\util.py", (), "", "src/app/util.py"),
        ("file:///D:/a/shop/tools/util.py", (), "", "tools/util.py"),
        ("util.py", ("/checkout/src/app",), "", "src/app/util.py"),
        ("util.py", ("/other/nothing", "/other/shop/tools"), "", "tools/util.py"),
        ("com/acme/Cart.java", (), "", "core/src/main/java/com/acme/Cart.java"),
        ("com/acme/Util.java", (), "web/target/jacoco.xml", "web/src/main/java/com/acme/Util.java"),
        ("example.invalid/shop/cart/cart.go", (), "", "svc/cart/cart.go"),
        ("example.invalid/shop/main.go", (), "", "svc/main.go"),
        ("src/x.ts", (), "packages/b/coverage/lcov.info", "packages/b/src/x.ts"),
        ("/checkout/.tox/lib/site-packages/app/util.py", (), "", "src/app/util.py"),
        # These are no file of the repository, or could be either of two.
        ("src/x.ts", (), "lcov.info", "src/x.ts"),
        ("node_modules/left/index.js", (), "", "node_modules/left/index.js"),
        ("/checkout/build/index.js", (), "", "build/index.js"),
        ("/elsewhere/other/main.py", (), "", "/elsewhere/other/main.py"),
    ],
)
def test_resolves(written, roots, near, wanted):
    assert Resolver(TRACKED, "/checkout").resolve(written, roots, near) == wanted


def test_the_working_directory_comes_first():
    resolver = Resolver({"src/x.ts", "web/src/x.ts", "shared/y.ts"}, "/checkout", "web")
    assert [resolver.resolve(path) for path in ("src/x.ts", "../shared/y.ts")] == ["web/src/x.ts", "shared/y.ts"]
