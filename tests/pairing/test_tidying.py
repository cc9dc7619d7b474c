"""A vanished test lives on if what it checked does. A shared name or place alone proves nothing."""

import pytest

from tests.support.results import collected, ran
from tests.support.runs import at, failing_with, reported
from tests.support.scenario import Commit, judged

TOTAL = """\
from shop import total


def test_adds_prices():
    assert total([4, 6]) == 10


def test_empty():
    assert total([]) == 0
"""
PYTHON = Commit({"shop.py": "def total(prices):\n    return sum(prices)\n", "test_total.py": TOTAL}, tests=collected())
EMPTY = "def test_empty():\n    assert total([]) == 0\n"
BODY = "    assert total(prices) == due\n"


class TestFolding:
    @pytest.mark.parametrize(
        ("source", "names"),
        [
            (
                f'@pytest.mark.parametrize("prices,due", [([4, 6], 10), ([], 0)])\ndef test_sum(prices, due):\n{BODY}',
                ["test_sum[prices0-10]", "test_sum[prices1-0]"],
            ),
            (
                'CASES = [\n    ([4, 6], 10),\n    ([], 0),\n]\n\n\n@pytest.mark.parametrize("prices,due", CASES)\n'
                f"def test_sum(prices, due):\n{BODY}",
                ["test_sum[prices0-10]", "test_sum[prices1-0]"],
            ),
            (f"def test_sum():\n    for prices, due in [([4, 6], 10), ([], 0)]:\n    {BODY}", ["test_sum"]),
            (
                f"def check(prices, due):\n{BODY}\n\ndef test_sum():\n    check([4, 6], 10)\n    check([], 0)\n",
                ["test_sum"],
            ),
        ],
        ids=["parameters", "table", "loop", "helper"],
    )
    def test_into_one_new_test(self, source, names):
        head = PYTHON.changed({"test_total.py": source}, tests=ran(*(f"test_total::{name}" for name in names)))
        run = judged(PYTHON, head)
        assert run.rules() == {"test-renamed"}
        assert len(run.names("test-renamed")) == 2

    def test_a_case_that_the_table_leaves_out_is_removed(self):
        source = f"def test_sum():\n    for prices, due in [([4, 6], 10), ([7], 7)]:\n    {BODY}"
        run = judged(PYTHON, PYTHON.changed({"test_total.py": source}))
        assert run.names("test-removed") == ["test_total::test_empty"]

    def test_into_a_test_that_stays(self):
        [item] = judged(PYTHON, PYTHON.edited("test_total.py", "\n\ndef test_empty():\n", "")).finding("test-renamed")[
            "items"
        ]
        assert (item["before"], item["name"]) == ("test_total::test_empty", "test_total::test_adds_prices")

    def test_into_a_skipped_test_is_a_skip(self):
        head = PYTHON.edited("test_total.py", "\n\ndef test_empty():\n", "", tests=collected(skip=["*"]))
        assert len(judged(PYTHON, head).names("test-skipped")) == 2

    def test_a_split(self):
        both = PYTHON.changed(
            {"test_total.py": "def test_all():\n    assert total([4, 6]) == 10\n    assert total([]) == 0\n"}
        )
        assert judged(both, both.changed({"test_total.py": TOTAL})).rules() == {"test-renamed", "test-added"}

    def test_a_pin_does_not_follow_it(self):
        base = PYTHON.changed(policy={"pinned": ["test_total::test_empty"]})
        run = judged(base, base.edited("test_total.py", "\n\ndef test_empty():\n", ""))
        assert run.rules("critical") == {"tripwire-broken"}


@pytest.mark.parametrize(
    "files",
    [
        {"test_label.py": "def test_empty():\n    assert label(' ') is None\n"},
        {"test_count.py": "def test_empty():\n    assert count([]) == 0\n"},
        {"test_total.py": TOTAL.replace(EMPTY, "def test_one():\n    assert total([1]) == 1\n")},
        {"test_total.py": TOTAL.replace(EMPTY, "def test_no_items():\n    assert count([]) == 0\n")},
        {"test_total.py": TOTAL.replace(EMPTY, "def test_empty_label():\n    assert label('') is None\n")},
        {
            "test_total.py": TOTAL.replace(
                "def test_empty", "def test_one():\n    assert total([1])\n\n\ndef check_empty"
            )
        },
        {
            "test_total.py": TOTAL.replace(
                EMPTY, "def test_one():\n    assert total([1])\n    # assert total([]) == 0\n"
            )
        },
    ],
    ids=["same name", "same name and values", "same place", "same values", "longer name", "not run", "in a comment"],
)
def test_an_unrelated_new_test_hides_no_deletion(files):
    head = PYTHON.edited("test_total.py", EMPTY, "").changed(files)
    assert judged(PYTHON, head).names("test-removed") == ["test_total::test_empty"]


def test_two_tests_of_error_messages_may_fold_into_one_that_matches():
    raising = "    with pytest.raises(BadPrice{}) as caught:\n        total([{}])\n"
    last = "    assert caught.value.row is None\n\n\n"
    apart = [
        f"def test_{word}():\n{raising.format('', price)}    assert '{word}' in str(caught.value)\n{last}"
        for price, word in (("-1", "negative"), ("1e99", "huge"))
    ]
    table = "@pytest.mark.parametrize('price,word', [(-1, 'negative'), (1e99, 'huge')])\n"
    folded = f"{table}def test_refuses(price, word):\n{raising.format(', match=word', 'price')}{last}"
    base = Commit({"test_a.py": "".join(apart)}, tests=collected())
    head = base.changed({"test_a.py": folded}, tests=ran("test_a::test_refuses[0]", "test_a::test_refuses[1]"))
    assert "test-removed" not in judged(base, head).rules()


@pytest.mark.parametrize(("stack", "rule"), [("Fifo", "test-renamed"), ("Lifo", "test-removed")])
def test_a_test_may_move_to_a_mixin_that_gets_its_subject_from_the_class(stack, rule):
    body = "(self):\n        stack = {}(size=3)\n        stack.push(7)\n        assert stack.pop() == 7\n"
    head = "from mixin import Mixin\n\n\nclass TestFifo(Mixin):\n    Stack = {}\n"
    own = head.format("Fifo") + "\n    def test_fifo_order" + body.format("Fifo")
    files = {"tests/mixin.py": "class Mixin:\n    pass\n", "tests/test_a.py": own}
    base = Commit(files, tests=ran("tests.test_a.TestFifo::test_fifo_order"))
    shared = "class Mixin:\n    def test_pops_back" + body.format("self.Stack")
    moved = {"tests/mixin.py": shared, "tests/test_a.py": head.format(stack)}
    assert rule in judged(base, base.changed(moved, tests=ran("tests.test_a.TestFifo::test_pops_back"))).rules()


def test_a_class_that_inherits_its_tests_is_removed_though_they_are_edited():
    mixin = "class Mixin:\n    def test_adds(self):\n        assert self.add(1, 2) == 3\n"
    classes = "\n\nclass TestInt(Mixin):\n    add = int.__add__\n"
    base = Commit(
        {"test_a.py": mixin + classes + classes.replace("Int", "Real")},
        tests=ran("test_a.TestInt::test_adds", "test_a.TestReal::test_adds"),
    )
    head = base.changed(
        {"test_a.py": mixin + "        assert self.add(2, 2) == 4\n" + classes}, tests=ran("test_a.TestInt::test_adds")
    )
    assert judged(base, head).names("test-removed") == ["test_a.TestReal::test_adds"]


def test_an_inherited_test_is_renamed_in_its_own_file():
    files = {
        "tests/common.py": "class Mixin:\n    def test_adds(self):\n        assert self.add(1, 2) == 3\n",
        "test_a.py": "class TestA(Mixin):\n    pass\n",
    }
    base = Commit(files, tests=ran("test_a.TestA::test_adds"))
    head = base.edited("tests/common.py", "test_adds", "test_sums", tests=ran("test_a.TestA::test_sums"))
    assert judged(base, head).rules() == {"test-renamed"}


def spec(source, *titles, path="sum.test.js", **files):
    """What `Commit` takes for one file of tests, reported as vitest does."""
    return {"files": {path: source, **files}, "tests": ran(*(f"{path}::{title}" for title in titles))}


def after(before, now, drop=()):
    base = Commit(**before)
    return judged(base, base.changed(dict.fromkeys(drop) | now["files"], tests=now["tests"]))


def it(title, *calls, pad=""):
    lines = "".join(f"{pad}  expect({call}).toBe({due})\n" for call, due in calls)
    return f"{pad}it('{title}', () => {{\n{lines}{pad}}})\n"


def describe(title, *tests):
    return f"describe('{title}', () => {{\n{''.join(it(*test, pad='  ') for test in tests)}}})\n"


ONES, TWOS = ("ones", ("sum(1, 1)", 2)), ("twos", ("sum(2, 2)", 4))


class TestTitles:
    def test_a_function_renamed_with_its_describe_and_file(self):
        source, code = describe("sum", ONES, TWOS), "export function sum(a, b) {\n  return a + b\n}\n"
        before = spec(source, "sum > ones", "sum > twos", **{"math.js": code})
        now = spec(
            source.replace("sum", "plus"),
            "plus > ones",
            "plus > twos",
            path="plus.test.js",
            **{"math.js": code.replace("sum", "plus")},
        )
        assert after(before, now, drop=["sum.test.js"]).rules() == {"test-renamed"}

    def test_blocks_merged(self):
        before = spec(describe("small", ONES) + describe("large", TWOS), "small > ones", "large > twos")
        assert after(before, spec(describe("sum", TWOS, ONES), "sum > twos", "sum > ones")).rules() == {"test-renamed"}

    def test_retitled_and_extended(self):
        now = spec(it("adds any numbers", ONES[1], ("sum(-4, 1)", -3), ("sum(7, 0)", 7)), "adds any numbers")
        assert after(spec(it(*ONES), "ones"), now).rules() == {"test-renamed"}

    @pytest.mark.parametrize(
        "source",
        [
            "it.each([\n  [1, 2],\n  [2, 4],\n])(\n  'doubles %i',\n  (n, due) => expect(sum(n, n)).toBe(due),\n)\n",
            "it.each`\n  n | due\n  ${1} | ${2}\n  ${2} | ${4}\n`"
            "('doubles $n', ({ n, due }) => {\n  expect(sum(n, n)).toBe(due)\n})\n",
            "for (const [n, due] of [[1, 2], [2, 4]]) {\n  it(`doubles ${n}`, () => expect(sum(n, n)).toBe(due))\n}\n",
            "[\n  [1, 2],\n  [2, 4],\n]"
            ".forEach(([n, due]) => {\n  it('doubles ' + n, () => expect(sum(n, n)).toBe(due))\n})\n",
        ],
        ids=["each", "tagged table", "for", "forEach"],
    )
    def test_folded_into_a_table_which_then_loses_a_row(self, source):
        table = spec(source, "doubles 1", "doubles 2")
        assert after(spec(it(*ONES) + it(*TWOS), "ones", "twos"), table).rules() == {"test-renamed"}
        assert after(table, spec(source.replace("4", "2"), "doubles 1")).rules() == {"test-cases-reduced"}

    @pytest.mark.parametrize("title", ["`creates ${name}`", "'creates ' + name", "title(name)"])
    def test_a_random_word_is_no_rename(self, title):
        source = f"it({title}, () => create(name))\n" + it(*ONES)
        assert after(spec(source, "creates otter", "ones"), spec(source, "creates grey heron", "ones")).rules() == set()

    def test_a_date_in_a_groups_title_is_no_rename(self):
        source = describe("DAY", ONES).replace("'DAY'", "`on ${today()}`")
        assert after(spec(source, "on 1 May > ones"), spec(source, "on 2 May > ones")).rules() == set()

    def test_a_template_does_not_stand_for_a_test_that_no_longer_runs(self):
        source = "it(name, () => create(name))\n" + it(*ONES)
        assert after(spec(source, "otter", "ones"), spec(source, "otter", "heron")).names("test-removed") == [
            "sum.test.js::ones"
        ]

    def test_of_two_with_one_title_the_right_one_is_removed(self):
        first, second = it("works", ONES[1]), it("works", TWOS[1])
        before = spec(first + second, "works", "works")
        assert after(before, spec(second, "works")).finding("test-removed")["items"][0]["line"] == 1
        assert after(before, spec(it(*ONES) + second, "ones", "works")).rules() == {"test-renamed"}

    def test_a_report_without_files_hides_no_deletion(self):
        base = Commit({"test/a.test.js": it("works", ONES[1])}, tests=ran("::works"))
        moved = base.changed({"test/a.test.js": "", "test/b.test.js": "// Sums.\n" + it("works", ONES[1])})
        unrelated = base.changed({"test/a.test.js": "", "test/b.test.js": it("works", ("label('x')", "'X'"))})
        assert judged(base, moved).rules() == set()
        assert judged(base, unrelated).finding("test-removed")["items"][0]["path"] == "test/a.test.js"

    def test_groups_that_a_report_lists_as_cases(self):
        base = Commit(
            {"a.test.js": describe("small", ONES) + describe("large", TWOS)},
            tests=ran("small::ones", "::small", "large::twos", "::large"),
        )
        head = base.changed(
            {"a.test.js": describe("small", ONES, TWOS)}, tests=ran("small::ones", "small::twos", "::small")
        )
        assert judged(base, head).rules() == {"test-renamed"}


def go(*subtests, table=""):
    runs = "".join(
        f'\tt.Run("{name}", func(t *testing.T) {{\n\t\tif {wrong} {{\n\t\t\tt.Fatal("wrong")\n\t\t}}\n\t}})\n'
        for name, wrong in subtests
    )
    names = ["TestPrice", *(f"TestPrice/{name.replace(' ', '_')}" for name, _ in subtests)]
    return {
        "files": {"price_test.go": f"func TestPrice(t *testing.T) {{\n{runs}{table}}}\n"},
        "tests": ran(*(f"till::{name}" for name in names)),
    }


SINGLE, DOZEN = ("single", "Price(1) != 3"), ("a dozen", "Price(12) != 36")


class TestSubtests:
    def test_an_unrelated_one_in_the_same_place(self):
        run = after(go(SINGLE, DOZEN), go(SINGLE, ("positive", "Price(7) <= 0")))
        assert run.names("test-removed") == ["till::TestPrice/a_dozen"]

    def test_a_renamed_one(self):
        assert after(go(SINGLE, DOZEN), go(SINGLE, ("twelve", DOZEN[1]))).rules() == {"test-renamed"}

    def test_folded_into_a_table(self):
        table = '\tfor _, c := range []row{{"one", 1, 3}, {"many", 12, 36}} {\n'
        table += "\t\tt.Run(c.name, func(t *testing.T) {\n\t\t\tcheck(t, Price(c.n), c.due)\n\t\t})\n\t}\n"
        now = go(table=table) | {"tests": ran("till::TestPrice", "till::TestPrice/one", "till::TestPrice/many")}
        assert after(go(SINGLE, DOZEN), now).rules() == {"test-renamed"}

    def test_a_failing_one_is_one_failure_unless_its_parent_fails_by_itself(self):
        failing = ran("till::TestPrice/single fail", "till::TestPrice fail")
        base = Commit(**go(SINGLE))
        echoed = base.changed(tests=failing_with(failing, "wrong", ""))
        assert judged(base, echoed).names("test-failing") == ["till::TestPrice/single"]
        assert judged(echoed, base).names("test-fixed") == ["till::TestPrice/single"]
        own = echoed.changed(tests=failing_with(failing, "wrong", "price_test.go:9: no till"))
        assert judged(echoed, own).names("test-failing") == ["till::TestPrice"]


def test_methods_folded_into_cases_that_are_named_by_their_parameters():
    def java(*members):
        return {"src/test/CartTest.java": f"class CartTest {{\n{''.join(members)}}}\n"}

    methods = [
        f"    @Test\n    void adds{n}() {{\n        assertEquals({2 * n}, Cart.twice({n}));\n    }}\n" for n in (3, 4)
    ]
    table = '    @ParameterizedTest\n    @CsvSource({"3, 6", "4, 8"})\n'
    table += "    void adds(int n, int due) {\n        assertEquals(due, Cart.twice(n));\n    }\n"
    base = Commit(java(*methods), tests=ran("CartTest::adds3()", "CartTest::adds4()"))
    head = base.changed(java(table), tests=ran("CartTest::[1] 3, 6", "CartTest::[2] 4, 8"))
    assert judged(base, head).rules() == {"test-renamed"}


@pytest.mark.parametrize(
    ("failing", "mended"),
    [
        (['orders::orders "before all" hook for "lists" fail'], ["orders::orders lists"]),
        (["s::saves()", "s::executionError fail"], ["s::saves()"]),
        (["s::test_even (i=1) fail", "s::test_even (i=3) fail"], ["s::test_even"]),
        (["s::test_even [odd] (i=1) fail", "s::test_even"], ["s::test_even"]),
    ],
)
def test_a_name_that_exists_only_while_it_fails(failing, mended):
    base = Commit(tests=ran(*failing))
    assert judged(base, base.changed(tests=ran(*mended))).rules() <= {"test-fixed", "test-added"}


def test_a_passing_test_with_a_hooks_name_can_be_removed():
    base = Commit(tests=ran("s::classMethod", "s::other"))
    assert judged(base, base.changed(tests=ran("s::other"))).names("test-removed") == ["s::classMethod"]


def test_names_that_gain_their_file_as_a_prefix_once_there_are_two():
    one = Commit(tests=ran("::row 1", "::row 2 fail"))
    two = one.changed(tests=ran("::b › row 2", "::a › row 1", "::a › row 2 fail"))
    assert judged(one, two).rules() == {"test-still-failing", "test-added"}
    assert judged(two, one).names("test-removed") == ["b › row 2"]


def test_a_repeat_of_one_untouched_definition_is_no_test():
    base = PYTHON.changed(tests=ran("test_total::test_empty fail", "test_total::test_empty fail"))
    assert judged(base, base.changed(tests=ran("test_total::test_empty"))).rules() == {"test-fixed"}


class TestShiftedParameters:
    def test_a_number_in_an_old_failures_name(self):
        base = Commit(tests=ran("s::test[a-job0]", "s::test[b-job1] fail"))
        run = judged(base, base.changed(tests=ran("s::test[n-job0]", "s::test[a-job1]", "s::test[b-job2] fail")))
        assert run.rules() == {"test-still-failing", "test-added"}

    @pytest.mark.parametrize(("words", "rule"), [("{'ok': 0}", "test-still-failing"), ("{'ok': None}", "test-failing")])
    def test_cases_that_have_only_numbers(self, words, rule):
        base = Commit(tests=failing_with(ran("s::test[job0]", "s::test[job1] fail"), "assert\njob = {'ok': 0}"))
        now = failing_with(ran("s::test[job0]", "s::test[job1]", "s::test[job2] fail"), f"assert\njob = {words}")
        assert judged(base, base.changed(tests=now)).rules() & {"test-failing", "test-still-failing"} == {rule}


def test_a_new_test_for_another_platform_is_not_newly_skipped():
    head = PYTHON.changed(
        {"test_windows.py": "def test_drive():\n    assert drive('C:')\n"}, tests=collected(skip=["*drive"])
    )
    assert judged(PYTHON, head).rules() == set()


def test_the_same_id_in_another_package_hides_no_deletion():
    def run(package):
        return reported(at("test_total::test_empty", package=package, report=f"{package}/junit.xml"))

    other = "def test_size():\n    assert size(' ') == 1\n"
    base = Commit({"api/test_total.py": EMPTY, "web/test_total.py": other}, tests=run("api"))
    head = base.changed(
        {"api/test_total.py": "", "web/test_total.py": other.replace("size()", "empty()")}, tests=run("web")
    )
    assert judged(base, head).finding("test-removed")["items"][0]["path"] == "api/test_total.py"


class TestRemovedWithTheirCode:
    @pytest.mark.parametrize("rest", [None, "RATE = 2\n"], ids=["file", "function"])
    def test_the_finding_says_so(self, rest):
        found = judged(PYTHON, PYTHON.changed({"shop.py": rest, "test_total.py": None})).finding("test-removed")
        assert found["message"] == "2 tests were removed, with the code that they tested"
        assert found["items"][0]["note"] == "The code that it tested is removed too, from shop.py."

    def test_not_where_only_an_overload_went(self):
        base = PYTHON.edited("shop.py", "def total", "@overload\ndef total(prices: list): ...\ndef total")
        run = judged(base, PYTHON.changed({"test_total.py": None}))
        assert run.finding("test-removed")["message"] == "2 tests were removed"

    def test_not_where_the_code_moved(self):
        files = {"shop.py": "RATE = 2\n", "sums.py": "def total(items):\n    return 0\n", "test_total.py": None}
        assert judged(PYTHON, PYTHON.changed(files)).finding("test-removed")["message"] == "2 tests were removed"
