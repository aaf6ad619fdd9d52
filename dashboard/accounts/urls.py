from django.contrib.auth.views import LogoutView
from django.urls import path

from dashboard.accounts import account_page, administration, resets, views

urlpatterns = [
    path("accounts/login/", views.SignIn.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/first/<str:token>/", views.first_account, name="first-account"),
    path("accounts/forgotten/", resets.forgotten, name="password-forgotten"),
    path(
        "accounts/reset/<slug:uidb64>/<slug:token>/",
        resets.ChoosePassword.as_view(),
        name="password-reset",
    ),
    path("accounts/me/", account_page.account, name="account"),
    path("accounts/tokens/<int:token_id>/revoke/", account_page.revoke_token, name="token-revoke"),
    path("accounts/", administration.accounts, name="accounts"),
]
