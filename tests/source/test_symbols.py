"""In these sources, a line that ends in USE must be reported, and no other."""

import textwrap

import pytest

from baseline_gate.rules.dependents import dependents_affected
from baseline_gate.source.symbols.index import Budget

PYTHON = {
    "src/shop/__init__.py": "from .cart import total as grand, Cart\nfrom .cart import *\n",
    "src/shop/cart.py": """
        def total(lines):
            return sum(lines)
        def open_cart():
            return Cart()
        class Cart:
            def add(self, item):
                pass
        """,
    "src/shop/other.py": "def total(lines):\n    return total(lines)\n",
    "src/shop/near.py": """
        from . import cart, other
        cart.total([])  # USE
        other.total([])
        """,
    "app/direct.py": '''
        """from shop.other import total"""
        from shop.cart import (
            total,
        )
        total([1])  # USE
        print("total", f"{total([])}")  # USE
        # total([2])
        dict(total=1).total
        def hidden(total):
            return total
        def local():
            total = 3
            return total
        ''',
    "app/aliased.py": """
        import shop.cart
        import shop.cart as basket
        from shop.cart import total as add_up
        add_up([])  # USE
        basket.total([])  # USE
        shop.cart.total([])  # USE
        shop.grand([])  # USE
        """,
    "app/passed_on.py": "from shop import grand\ngrand([])  # USE\n",
    "app/star.py": "from shop import *\ntotal([])  # USE\n",
    "app/own.py": "from shop import *\ndef total(): pass\ntotal()\n",
    "app/namesake.py": '"""\nfrom shop.cart import total\n"""\nfrom shop.other import total\ntotal([])\n',
    "app/methods.py": """
        from shop import Cart
        mine = Cart()
        mine.add(1)  # USE
        Cart().add(1)  # USE
        seen = set()
        seen.add(1)
        def unrelated(one):
            one.add(1)
        def each(carts: set[Cart]):
            carts.add(1)
            for one in carts:
                one.add(1)  # USE
        class Till:
            def __init__(self, given: Cart):
                self.current = given
            def scan(self):
                self.current.add(1)  # USE
                self.add(1)
        class Big(Cart):
            def fill(self):
                self.add(1)  # USE
        """,
    "app/made.py": "from shop.cart import open_cart\nmine = open_cart()\nmine.add(1)  # USE\n",
}
SCRIPT = {
    "tsconfig.json": '{"compilerOptions": {"paths": {"@shop/*": ["./src/*"],}} // aliases\n}',
    "src/cart.ts": """
        export function total(lines: number[]): number { return 1; }
        export default function checkout(lines) {}
        export class Cart { add(lines) {} }
        """,
    "src/index.ts": 'export { total as grand } from "./cart";\nexport * from "./cart.js";\n',
    "src/other.ts": "export const total = (lines) => 1;\ntotal([]);\n",
    "src/sub/up.ts": 'import { grand } from "..";\ngrand([]); // USE\n',
    "app/view.tsx": """
        import pay, {
          total as sum,
          Cart,
        } from "../src/cart";
        import { total } from "../src/other";
        import * as shop from "@shop/index";
        sum([]); // USE
        total([]);
        pay([]); // USE
        shop.total([]); // USE
        const view = <p>sum</p>, words = { sum: "sum" }; // sum
        const hidden = (sum) => sum;
        const mine = new Cart();
        mine.add(1); // USE
        new Set().add(1);
        """,
    "lib/tax.js": "function rate(lines) {}\nmodule.exports = { rate };\n",
    "lib/run.js": "module.exports = function (lines) {};\n",
    "lib/main.js": """
        const { rate: percent } = require("./tax");
        const tax = require("./tax.js");
        const start = require("./run");
        percent(); // USE
        tax.rate(); // USE
        require("./tax").rate(); // USE
        start(); // USE
        """,
}
GO = {
    "go.mod": "module example.com/shop\n",
    "cart/cart.go": """
        package basket
        type Cart struct{}
        func New() (*Cart, error) { return nil, nil }
        func (c *Cart) Add(lines int) {}
        func Total(lines int) int { return 0 }
        """,
    "cart/near.go": """
        package basket
        var a = Total(1) // USE
        var b = Row{Total: 1}.Total
        func fill(c *Cart) { c.Add(1) } // USE
        """,
    "other/other.go": "package other\nfunc Total(lines int) int { return Total(1) }\n",
    "main.go": """
        package main
        import (
            "example.com/shop/cart"
            again "example.com/shop/cart"
            "example.com/shop/other"
        )
        func main() {
            basket.Total(1) // USE
            again.Total(1) // USE
            other.Total(1) // basket.Total
            mine, err := basket.New()
            mine.Add(1) // USE
            group.Add(1)
        }
        """,
}
JVM = {
    "src/shop/Cart.java": """
        package shop;
        public class Cart {
            public static int total(int lines) { return 0; }
            public void add(int lines) {}
        }
        """,
    "src/shop/Tax.kt": "package shop\nfun rate(lines: Int) = 1\nfun String.shout(lines: Int) = this\n",
    "src/shop/Near.java": """
        package shop;
        class Near {
            private Cart mine;
            void run(java.util.List<String> names) {
                mine.add(1); // USE
                names.add("Cart.total");
                Cart.total(1); // USE
                TaxKt.rate(1); // USE
            }
        }
        """,
    "src/app/Far.java": """
        package app;
        import static shop.Cart.total;
        import other.Cart;
        class Far {
            void run() {
                int total = total(1); // USE
                System.out.println(total);
                Cart.total(1);
            }
        }
        """,
    "src/app/Full.java": "package app;\nclass Full { int x = shop.Cart.total(1); } // USE\n",
    "src/app/Main.kt": """
        package app
        import shop.rate as percent
        import shop.*
        fun main() {
            percent(1) // USE
            "a".shout(1) // USE
            val mine = Cart()
            mine.add(1) // USE
            mutableListOf(1).add(1)
        }
        """,
    "src/app/Stranger.kt": "package app\nimport other.rate\nval x = rate(1)\n",
}
EDITS = {
    "python": (PYTHON, {"src/shop/cart.py": [("(lines):", "(lines, tax):"), ("item)", "item, count)")]}),
    "script": (SCRIPT, {path: [("(lines", "(tax, lines")] for path in ("src/cart.ts", "lib/tax.js", "lib/run.js")}),
    "go": (GO, {"cart/cart.go": [("lines int", "lines int64")]}),
    "jvm": (JVM, {"src/shop/Cart.java": [("int lines", "long lines")], "src/shop/Tax.kt": [(": Int", ": Long")]}),
}


def places(items):
    return sorted(f"{item.path}:{item.line}" for item in items)


@pytest.mark.parametrize("language", EDITS)
def test_the_real_users_of_a_changed_signature_are_listed(review, language):
    files, edits = EDITS[language]
    change = {path: files[path] for path in edits}
    for path, pairs in edits.items():
        for old, new in pairs:
            change[path] = change[path].replace(old, new)
    items, gaps = review(dependents_affected, files, change)
    assert places(items) == sorted(
        f"{path}:{number}"
        for path, text in files.items()
        for number, line in enumerate(textwrap.dedent(text).lstrip("\n").splitlines(), 1)
        if line.endswith("USE")
    )
    assert not gaps


USERS = {
    "go.mod": "module m\n",
    "use.py": "from a import f, C\nf()\nC().m()\n",
    "use.ts": 'import { f, C } from "./a";\nf();\nnew C().m();\n',
    "use.go": "package m\nvar x = F()\nfunc g(c C) { c.M() }\n",
    "Use.java": "class Use { void g() { new A().m(); } }\n",
    "Use.kt": "val x = f()\nval y = C()\n",
}


@pytest.mark.parametrize(
    ("path", "old", "new", "names"),
    [
        ("a.py", "def f(a, b='x'): return 1", '@cache\ndef f(\n    a,  # first\n    b="x",\n):\n    return 2', []),
        ("a.py", "def f(a): pass", "async def f(a): pass", ["f"]),
        ("a.py", "def f(a=1): pass", "def f(a=2): pass", ["f"]),
        ("a.py", "def f(a): pass", "def g(a): pass\nf = g", []),
        ("a.py", "def f(a): pass", "from math import floor as f", []),
        ("a.py", "class C:\n  def m(self): pass", "class C():\n  def __init__(self): pass\n  def m(self): pass", []),
        ("a.py", "class C:\n  x = 1", "class C:\n  def __init__(self, x): pass", ["C"]),
        ("a.py", "@dataclass\nclass C:\n  x: int", "@dataclass\nclass C:\n  x: int\n  y: int", ["C"]),
        ("a.py", "class C:\n  def m(self): pass", "class C:\n  @property\n  def m(self): pass", ["C.m"]),
        ("a.py", "class C:\n  def m(self): pass", "class C:\n  pass", ["C.m"]),
        ("a.py", "class C:\n  def m(self): pass", "", ["C"]),
        (
            "a.py",
            "class B: pass\nclass C(B):\n  def m(self): pass",
            "class B:\n  def m(self): pass\nclass C(B): pass",
            [],
        ),
        ("a.ts", "export function f(a: 'x') {}", 'const f = (\n  a: "x", // why\n) => 1;\nexport { f };', []),
        ("a.ts", "export function f(a: string) {}", "export function f(a: number) {}", ["f"]),
        ("a.ts", "export function f() {}", "function f() {}", ["f"]),
        ("a.ts", "export class C { m() {} }", "export class C { private m() {} }", ["C.m"]),
        ("a.ts", "export class C { m() {} }", "export class C { constructor(a) {} m() {} }", ["C"]),
        ("a.go", "package m\nfunc (c C) M(a int) {}\n", "package m\nfunc (own *C) M(\n\ta int,\n) { g() }\n", []),
        ("a.go", "package m\ntype C interface{ M() }\n", "package m\ntype C interface{ M() error }\n", ["C.M"]),
        ("A.java", "class A { void m() {} }", "class A { @Deprecated public void m() {} void m(int a) {} }", []),
        ("A.java", "class A { void m() {} }", "class A { void m() throws E {} }", ["A.m"]),
        ("A.java", "class A { A() {} }", "class A { A(int a) {} }", ["A"]),
        ("A.kt", "fun f(a: Int) = 1\n", "/** Doc. */\nfun f(\n    a: Int,\n) = 2\n", []),
        ("A.kt", "data class C(val a: Int)\n", "data class C(val a: Long)\n", ["C"]),
        ("A.kt", "fun f() = 1\n", "private fun f() = 1\n", ["f"]),
    ],
)
def test_what_counts_as_a_new_signature(review, path, old, new, names):
    items, gaps = review(dependents_affected, USERS | {path: old}, {path: new})
    assert ([item.name for item in items], gaps) == (names, "")


def test_a_move_that_keeps_the_name_in_reach_is_nothing(review):
    base = USERS | {
        "a.py": "def f(a): pass\n",
        "a.go": "package m\nfunc F() int { return 1 }\n",
        "a.ts": "export function f() {}",
    }
    change = {
        "a.py": "from b import g as f\n",
        "b.py": "def g(a): pass\n",
        "a.go": "package m\n",
        "b.go": "package m\nfunc F() int { return 2 }\n",
        "a.ts": None,
        "a/index.ts": "export function f() {}",
    }
    assert review(dependents_affected, base, change) == ([], "")


def test_a_renamed_module_leaves_its_importers_behind(review):
    base = {"a.py": "def f(a): pass\n", "use.py": "from a import f\nf()\n", "idle.py": "from a import f\n"}
    items, _ = review(dependents_affected, base, {"a.py": None, "b.py": base["a.py"]})
    assert places(items) == ["idle.py:1", "use.py:2"]
    assert {item.after for item in items} == {"removed"}


def test_a_module_that_its_package_imports_is_reached_through_the_package(review):
    base = {"p/__init__.py": "from . import a\n", "p/a.py": "def f(): pass\n", "use.py": "import p\np.a.f()\n"}
    assert places(review(dependents_affected, base, {"p/a.py": "def f(x): pass\n"})[0]) == ["use.py:2"]


def test_a_large_change_still_finds_its_few_users(review):
    base = {f"p/m{number}.py": f"def f{number}(): pass\n" for number in range(120)} | {
        "p/__init__.py": "from .m7 import f7\n"
    }
    change = {path: text.replace("()", "(x)") + "\n" for path, text in base.items()}
    users = {"use.py": "from p import f7\nfrom p.m9 import f9\nf7()\nf9()\n"}
    assert places(review(dependents_affected, base | users, change)[0]) == ["use.py:3", "use.py:4"]


def test_a_withdrawn_re_export_is_a_removal(review):
    base = {"p/__init__.py": "from .a import f\n", "p/a.py": "def f(): pass\n", "use.py": "import p\np.f()\n"}
    items, _ = review(dependents_affected, base, {"p/__init__.py": "\n"})
    assert places(items) == ["use.py:2"]


def test_touched_users_are_left_out_and_the_most_used_file_leads(review):
    base = dict.fromkeys(("a.py", "b.py"), "def f(): pass\n")
    base |= {f"{user}.py": f"from {module} import f\nf()\n" for user, module in ("va", "wa", "xb", "yb")}
    change = {"a.py": "def f(x): pass\n", "b.py": "def f(x): pass\n", "v.py": "from a import f\nf(1)\n"}
    assert [item.path for item in review(dependents_affected, base, change)[0]] == ["x.py", "y.py", "w.py"]


@pytest.mark.parametrize("content", ["def f(:\n", b"\xff\xfe\0\1", b"def f(a): pass\n" + b"#" * (5 << 20)], ids=len)
def test_an_unreadable_file_is_not_called_a_removal(review, content):
    items, gaps = review(dependents_affected, USERS | {"a.py": "def f(a): pass\n"}, {"a.py": content})
    assert not items
    assert "`a.py`" in gaps


def test_cycles_and_deep_nesting_end(review):
    base = {
        "a.py": "from b import *\ndef f(): pass\n",
        "b.py": "from a import *\nfrom b import b\n",
        "use.py": "from b import f\nx = " + "(" * 3000 + "f()" + ")" * 3000 + "\n",
    }
    items, _ = review(dependents_affected, base, {"a.py": "from b import *\ndef f(x): pass\n"})
    assert places(items) == ["use.py:2"]


def test_a_helper_among_the_tests_has_dependents_but_a_test_file_has_none(review):
    base = dict.fromkeys(("tests/helpers.py", "tests/test_a.py"), "def f(): pass\n")
    users = {"tests/test_b.py": "from tests import helpers, test_a\nhelpers.f()\ntest_a.f()\n"}
    items, _ = review(dependents_affected, base | users, dict.fromkeys(base, "def f(x): pass\n"))
    assert places(items) == ["tests/test_b.py:2"]


def test_what_the_limit_cuts_is_said(review):
    padding = "#" * (Budget().left // 3) + "\n"
    base = USERS | dict.fromkeys(("a.py", "b.py"), f"def f(): pass\n{padding}")
    items, gaps = review(dependents_affected, base, dict.fromkeys(("a.py", "b.py"), f"def f(x): pass\n{padding}"))
    assert places(items) == ["use.py:2"]
    assert "1 file (`b.py`)" in gaps
