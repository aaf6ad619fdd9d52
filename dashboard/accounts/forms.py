from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password


class NewAccountForm(forms.ModelForm[User]):
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[validate_password],
        help_text="At least 8 characters.",
    )

    class Meta:
        model = User
        fields = ["username"]
        widgets = {"username": forms.TextInput({"autofocus": True, "autocomplete": "username"})}
        help_texts = {"username": ""}

    def create(self, **fields: Any) -> User:
        return User.objects.create_user(**self.cleaned_data, **fields)
