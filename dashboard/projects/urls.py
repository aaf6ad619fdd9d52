from django.urls import path

from dashboard.projects import views

urlpatterns = [path("", views.project_list, name="project-list")]
