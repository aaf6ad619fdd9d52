from django.apps import AppConfig
from django.db.models.signals import post_save


class TeamsConfig(AppConfig):
    name = "dashboard.teams"

    def ready(self) -> None:
        from dashboard.teams.late_changes import note_first_finish

        post_save.connect(note_first_finish, sender="labels.Review")
