from django.urls import path

from dashboard.exchange import views

urlpatterns = [
    path("projects/<int:project_id>/labels/", views.labels, name="labels"),
    path("projects/<int:project_id>/labels/export/", views.export, name="label-export"),
    path("projects/<int:project_id>/labels/imports/", views.imports, name="label-imports"),
    path("label-imports/<int:import_id>/", views.settle_import, name="label-import"),
]
