"""Everything that differs between installations comes from TRITWATCH_* variables."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.http.request import split_domain_port
from platformdirs import user_data_path

from analysis.errors import InputError
from dashboard.assets import asset_dir, static_fingerprint
from dashboard.secret_key import stored_secret_key

django_stubs_ext.monkeypatch()

env = environ.Env()
env.prefix = "TRITWATCH_"

DATA_DIR = Path(env.str("DATA_DIR", "") or user_data_path("tritwatch")).expanduser().resolve()
MEDIA_ROOT = DATA_DIR / "media"
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret_key(DATA_DIR)
except OSError as error:
    raise InputError(f"{DATA_DIR} cannot be the data folder: {error.strerror}.") from None
DEBUG = False

# The address that people type, where that is not this computer's own.
PUBLIC_URL = env.str("URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and not (
    _public.scheme in ("http", "https") and _public.hostname and not _public.path
):
    raise InputError(
        f"TRITWATCH_URL must look like https://tritwatch.example.org, not {PUBLIC_URL}"
    )
NAMED_HOSTS = env.list("ALLOWED_HOSTS", default=[])
if PUBLIC_URL:
    NAMED_HOSTS.append(split_domain_port(_public.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *NAMED_HOSTS]

TRUSTED_PROXY = ""
if _public.scheme == "https":
    TRUSTED_PROXY = env.str("TRUSTED_PROXY", "127.0.0.1")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

REDIS_URL = env.str("REDIS_URL", "")
LEASE_S = env.float("LEASE_S", 30)
STALL_S = env.float("STALL_S", 600)
SWEEP_S = env.float("SWEEP_S", 300)
STALE_S = env.float("STALE_S", 24 * 3600)
BIN_DAYS = env.int("BIN_DAYS", 7)

_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "tritwatch.sqlite3",
    # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL",
        "timeout": 30,
    },
}
DATABASES = {"default": env.db_url() if env.str("DATABASE_URL", "") else _SQLITE}
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
if _password_file := env.str("DATABASE_PASSWORD_FILE", ""):
    DATABASES["default"]["PASSWORD"] = Path(_password_file).read_text().strip()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "dashboard",
    "dashboard.accounts",
    "dashboard.projects",
    "dashboard.jobs",
    "dashboard.videos",
    "dashboard.labels",
    "dashboard.exchange",
    "dashboard.results",
    "dashboard.runs",
    "dashboard.sharing",
    "dashboard.teams",
    "dashboard.upkeep",
    "dashboard.api",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "ninja",
]

MIDDLEWARE = [
    "dashboard.upkeep.middleware.ExplainUnknownHost",
    "django.middleware.security.SecurityMiddleware",
    "dashboard.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "dashboard.middleware.ContentSecurityPolicy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "dashboard.middleware.RequireSignIn",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "dashboard.middleware.ShowInputErrors",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "dashboard.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [asset_dir("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "dashboard.templatetags.display"],
        },
    }
]

# The address changes whenever a file does, so browsers may keep every file for good.
STATIC_URL = f"/static/{static_fingerprint()}/"
STATICFILES_DIRS = [asset_dir("static")]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "."

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in ("MinimumLengthValidator", "CommonPasswordValidator")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "project-list"
LOGOUT_REDIRECT_URL = "login"

AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_VERBOSE = False

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}

PASSWORD_RESET_TIMEOUT = 24 * 3600
SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    if not PUBLIC_URL:
        raise InputError("TRITWATCH_EMAIL_URL needs TRITWATCH_URL, the address in mailed links.")
    vars().update(env.email_url())
    EMAIL_TIMEOUT = 20
    DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", f"tritwatch@{_public.hostname}")
