"""How values look on every page. These tags need no {% load %}."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from dashboard.assets import ICONS, PLOTLY

register = template.Library()

DASH = "\N{EN DASH}"


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static(ICONS), name
    )


@register.simple_tag
def icons_url() -> str:
    return static(ICONS)


@register.simple_tag
def plotly_url() -> str:
    return static(PLOTLY)


@register.filter
def ratio(value: float | None) -> str:
    """Precision, recall or F1. A dash stands for 0/0."""
    return DASH if value is None else f"{value:.2f}"


@register.filter
def percent(share: float | None) -> str:
    return DASH if share is None else f"{share:.1%}"


@register.filter
def tenths(value: float | None) -> str:
    return DASH if value is None else f"{value:.1f}"


@register.filter
def clock(time_s: float | None) -> str:
    if time_s is None:
        return DASH
    minutes, seconds = divmod(int(time_s), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
