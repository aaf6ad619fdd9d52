from django.core.management import call_command


def test_every_model_change_has_its_migration(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
