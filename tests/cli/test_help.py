from tests.support import tritwatch


def test_help_lists_the_commands_on_files_too():
    assert "evaluate" in tritwatch("help").stdout
    assert tritwatch("help", "probe").stdout.startswith("usage: tritwatch probe")
