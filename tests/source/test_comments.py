import pytest

from baseline_gate.source.comments import is_comment, without_comments


@pytest.mark.parametrize(
    ("path", "comment", "code"),
    [
        ("a.py", "    #why", "    // 2"),
        ("a.py", "# why", "    * rate"),
        ("a.c", " * why", "# define LIMIT 1"),
        ("a.ts", "/** why", "  #count = 0;"),
        ("a.java", " */", "/* why */ run();"),
        ("a.rs", "/// why", "#[inline]"),
    ],
)
def test_a_line_is_a_comment_by_its_own_language(path, comment, code):
    assert is_comment(path, comment)
    assert not is_comment(path, code)


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("a.go", 'a := "//" /* one\ntwo */\nb()', 'a := "//" \n\nb()'),
        ("a.yml", "run: echo ' # kept' a#b # why", "run: echo ' # kept' a#b "),
        ("a.gradle", "include '/*'\nid 'jacoco' // why", "include '/*'\nid 'jacoco' "),
        ("a.txt", "# kept", "# kept"),
    ],
)
def test_comments_go_and_strings_and_line_numbers_stay(path, text, wanted):
    assert without_comments(path, text) == wanted
