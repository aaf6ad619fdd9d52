from django.urls import path

from dashboard.runs import comparing_views, views

PROJECT, RUN = "projects/<int:project_id>", "runs/<int:run_id>"

urlpatterns = [
    path(f"{PROJECT}/runs/", views.run_list, name="run-list"),
    path(f"{PROJECT}/runs/new/", views.new_run, name="run-new"),
    path(f"{PROJECT}/runs/compare/", comparing_views.compare_runs, name="run-compare"),
    path(f"{PROJECT}/counters/", comparing_views.counters_page, name="counters"),
    path(f"{PROJECT}/paper-tables/", comparing_views.start_paper, name="paper-tables-start"),
    path("paper-tables/<int:tables_id>/", comparing_views.paper_page, name="paper-tables"),
    path(f"{RUN}/", views.run_page, name="run"),
    path(f"{RUN}/videos/<int:video_id>/", views.run_video, name="run-video"),
    path(f"{RUN}/repeat/", views.repeat, name="run-repeat"),
    path(f"{RUN}/stop/", views.stop, name="run-stop"),
    path(f"{RUN}/adopt/", views.adopt, name="run-adopt"),
    path(f"{RUN}/delete/", views.delete, name="run-delete"),
]
