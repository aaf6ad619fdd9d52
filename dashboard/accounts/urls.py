from django.contrib.auth.views import LogoutView
from django.urls import path

from dashboard.accounts import views

urlpatterns = [
    path("accounts/login/", views.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/first/<str:token>/", views.first_account, name="first-account"),
]
