import pytest

from baseline_gate.model.errors import ReportError
from tests.formats.samples import SAMPLES, lines, read


def cobertura(*classes):
    body = "".join(f'<class filename="a.cs">{content}</class>' for content in classes)
    return read(f"<coverage><packages><package><classes>{body}</classes></package></packages></coverage>")


@pytest.mark.parametrize("name", ["cobertura", "clover", "jacoco", "lcov"])
def test_formats_agree(name):
    assert lines(read(SAMPLES[name])) == {"shop/café.py": ([1, 2, 4], [1, 2], (1, 2))}


def test_cobertura_names_its_sources():
    assert read(SAMPLES["cobertura"]).roots == ("/ci/src",)


def test_cobertura_merges_classes_and_leaves_out_methods():
    parsed = cobertura(
        '<methods><method><lines><line number="9" hits="1"/></lines></method></methods>'
        '<lines><line number="1" hits="0"/><line number="16707566" hits="1"/></lines>',
        "<lines><line condition-coverage='75% (3/4)' hits = '1.5e3'\n number='1'>"
        '<conditions><condition number="7" coverage="50%"/></conditions></line>'
        '<!-- <line number="5" hits="1"/> --><line hits="0" number="2"></line></lines>',
    )
    assert lines(parsed) == {"a.cs": ([1, 2], [1], (3, 4))}


def test_cobertura_refuses_a_line_without_hits():
    with pytest.raises(ReportError, match=r"a line of a\.cs lacks"):
        cobertura('<lines><line number="1"/><line number="2" hits="1"/></lines>')


def test_openclover_counts_evaluations_and_leaves_out_tests():
    parsed = read("""
        <coverage clover="4.4">
          <project><file name="A.java"><line num="3" type="cond" truecount="7" falsecount="0"/></file></project>
          <testproject><file name="ATest.java"><line num="1" type="stmt" count="1"/></file></testproject>
        </coverage>""")
    assert lines(parsed) == {"A.java": ([3], [3], (1, 2))}


def test_jacoco_groups_show_only_where_they_tell_files_apart():
    def group(name, *files):
        body = "".join(f'<sourcefile name="{file}"><line nr="1" ci="1"/></sourcefile>' for file in files)
        return f'<group name="{name}"><package name="com/shop">{body}</package></group>'

    parsed = read(f'<report name="all">{group("api", "Main.java", "Cart.java")}{group("web", "Main.java")}</report>')
    assert list(parsed.coverage) == ["api/com/shop/Main.java", "com/shop/Cart.java", "web/com/shop/Main.java"]


def test_lcov_merges_records_branch_by_branch():
    parsed = read(r"""
        SF:C:\My Code\a.c
        DA:1,0,checksum
        BRDA:1,0,f(a, b),1
        BRDA:1,0,other,0
        end_of_record
        SF:C:\My Code\a.c
        DA:1,2
        BRDA:1,0,other,1
        BRDA:1,e1,0,-
        end_of_record
        """)
    assert lines(parsed) == {r"C:\My Code\a.c": ([1], [1], (2, 3))}


def test_go_blocks_share_lines_and_profiles_may_be_joined():
    assert lines(read(SAMPLES["go-coverprofile"])) == {"shop/café.go": ([1, 2, 3, 4], [1, 2], (0, 0))}
    joined = SAMPLES["go-coverprofile"] + "mode: set\nshop/café.go:2.5,4.2 1 10\n"
    assert lines(read(joined))["shop/café.go"][1] == [1, 2, 3, 4]
    assert read("mode: atomic\n").coverage == {}


def test_lcov_leaves_out_unreachable_branches():
    report = "SF:a.c\nDA:1,1\nBRDA:1,0,Up,1\nBRDA:1,U0,1,0\nBRDA:1,fU1,0,-\nBRDA:1,e2,0,0\nend_of_record\n"
    assert lines(read(report)) == {"a.c": ([1], [1], (1, 2))}
