import os
import subprocess
import sys

from baseline_gate.workspace.files import write_atomically


def test_links_are_written_through_and_the_mode_is_kept(tmp_path):
    real = tmp_path / "real"
    real.write_text("old")
    real.chmod(0o600)
    (tmp_path / "soft").symlink_to(real)
    write_atomically(tmp_path / "soft", b"through a symbolic link")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("through a symbolic link", 0o600)

    os.link(real, tmp_path / "hard")
    write_atomically(tmp_path / "hard", b"through a hard link")
    assert real.read_text() == "through a hard link"


def test_writing_to_redirected_output_keeps_the_log(tmp_path):
    (tmp_path / "out").symlink_to("/proc/self/fd/1")
    (tmp_path / "log").write_text("earlier\n")
    script = "import pathlib, baseline_gate.workspace.files as f; f.write_atomically(pathlib.Path('out'), b'report')"
    with (tmp_path / "log").open("a") as log:
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\nreport"
