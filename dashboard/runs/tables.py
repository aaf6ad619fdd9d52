"""Tables as values, so that pages, CSV and LaTeX all show the same figures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from analysis.evaluation import Summary, totals
from dashboard.runs.facts import caption, symbol
from dashboard.runs.recipe import LEAVE_ONE_OUT, Recipe
from dashboard.runs.report import GroupScore, Report, VideoScore
from dashboard.templatetags.display import DASH, percent, ratio, tenths

OPTIMISTIC = "Tuned on all (optimistic)"
HEADLINES = {LEAVE_ONE_OUT: "Held out (leave-one-out)", "all": OPTIMISTIC, "none": "Fixed settings"}
CHANCE = "Chance"
CHANCE_NOTE = (
    "Shifted is the mean F1 of the same alarms moved at random, and p is how often that does as "
    "well. Midpoint is the F1 of one alarm in the middle of each video. A result beats chance "
    "when p is under 0.05 and its F1 is above the midpoint's. The search is not allowed for, "
    "so p flatters a figure that was tuned on all."
)


class Column(NamedTuple):
    """A column with no `show` holds text. Neighbours with one `group` share a heading."""

    title: str
    show: Callable[[Any], str] | None = None
    group: str = ""

    @property
    def is_number(self) -> bool:
        return self.show is not None

    @property
    def style(self) -> str:
        """Its cells' CSS classes."""
        emphasis = "key" if self.title == "F1" else "muted" if self.group == CHANCE else ""
        return f"number {emphasis}" if self.is_number else "text"

    def text(self, value: Any) -> str:
        return DASH if value is None else (self.show or str)(value)


class Row(NamedTuple):
    """`cells` are (style, text) after the first. A row `continues` one above of the same name."""

    name: str
    link: str
    continues: bool
    cells: list[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    """`links` gives an address for some of the texts in the first column."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    links: Mapping[str, str] = field(default_factory=dict)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each shared heading and how many columns it spans; empty if there is none."""
        names = [column.group for column in self.columns]
        return [(name, len(list(span))) for name, span in groupby(names)] if any(names) else []

    @property
    def shown_rows(self) -> list[Row]:
        shown: list[Row] = []
        for name, *values in self.rows:
            pairs = zip(self.columns[1:], values, strict=True)
            cells = [(column.style, column.text(value)) for column, value in pairs]
            continues = bool(shown) and shown[-1].name == name
            shown.append(Row(name, self.links.get(name, ""), continues, cells))
        return shown


def score_columns(group: str = "") -> list[Column]:
    """A pooled F1 goes into a table only with its chance levels."""
    return [
        Column("Onsets", str),
        *(Column(title, ratio, group) for title in ("Precision", "Recall", "F1")),
        Column("95% interval", lambda ends: " to ".join(map(ratio, ends)), group),
        Column("Shifted", ratio, CHANCE),
        Column("p", "{:.3f}".format, CHANCE),
        Column("Midpoint", ratio, CHANCE),
        Column("Beaten", lambda beaten: "yes" if beaten else "no", CHANCE),
        Column("False per hour", tenths),
        Column("In alarm", percent),
        Column("Delay (s)", tenths),
    ]


def score_values(summary: Summary) -> list[Any]:
    total, chance = summary.totals, summary.chance
    return [
        *(total.tp + total.fn, total.precision, total.recall, total.f1, summary.f1_interval),
        *(chance.shifted_f1, chance.p_value, chance.midpoint_f1, chance.better_than_chance),
        *(total.false_alarms_per_hour, total.time_in_alarm, total.median_delay_s),
    ]


def pooled_table(title: str, first: str, group: str, summaries: Mapping[str, Summary]) -> Table:
    rows = [[name, *score_values(summary)] for name, summary in summaries.items()]
    return Table(title, [Column(first), *score_columns(group)], rows, CHANCE_NOTE)


def by_tuning(recipe: Recipe, score: Report | GroupScore) -> dict[str, Summary]:
    """The headline first, then the figure tuned on all videos if that is another."""
    optimistic = {OPTIMISTIC: score.optimistic} if score.optimistic else {}
    return {HEADLINES[recipe.tune]: score.summary} | optimistic


def totals_table(recipe: Recipe, report: Report) -> Table:
    return pooled_table("Pooled scores", "Settings", "", by_tuning(recipe, report))


def tag_table(recipe: Recipe, report: Report) -> Table:
    return pooled_table("By tag", "Tag", HEADLINES[recipe.tune], report.by_tag)


def class_table(report: Report) -> Table:
    columns = [
        *(Column("Class"), Column("Found", str), Column("Missed", str)),
        *(Column("Recall", ratio), Column("Median delay (s)", tenths)),
    ]
    rows = [[label or "(no class)", *score] for label, score in report.by_class.items()]
    return Table("By class", columns, rows, "A false alarm has no class, so there is no precision.")


def video_table(
    recipe: Recipe, report: Report, videos: Sequence[VideoScore], links: Mapping[str, str]
) -> Table:
    columns = [
        *(Column("Video"), Column("Tags")),
        *(Column(title, str) for title in ("Found", "Missed", "False")),
        *(Column("F1", ratio), Column("In alarm", percent), Column("Delay (s)", tenths)),
        *(Column(symbol(recipe, name), str, "Settings used") for name in recipe.axes),
    ]
    rows = []
    for video in videos:
        outcome, total = video.outcome, totals([video.outcome], report.protocol)
        rows.append(
            [
                *(outcome.video, ", ".join(outcome.tags), total.tp, total.fn, total.fp),
                *(total.f1, total.time_in_alarm, total.median_delay_s),
                *(outcome.settings[name] for name in recipe.axes),
            ]
        )
    return Table("By video", columns, rows, links=links)


def settings_columns(recipe: Recipe) -> list[Column]:
    columns = []
    for name in recipe.axes:
        columns.append(Column("On all", str, caption(recipe, name)))
        if recipe.tune == LEAVE_ONE_OUT:
            spread = "{0.mean:.2f} ± {0.deviation:.2f}".format
            columns.append(Column("Folds", spread, caption(recipe, name)))
    return columns


def settings_values(recipe: Recipe, group: GroupScore) -> list[Any]:
    values = []
    for name in recipe.axes:
        values += [group.best[name], group.folds[name]] if group.folds else [group.best[name]]
    return values


def settings_note(recipe: Recipe) -> str:
    folds = " Folds is the mean and standard deviation over leave-one-out's choices."
    return "On all is the best on all the videos." + folds * (recipe.tune == LEAVE_ONE_OUT)


def settings_table(recipe: Recipe, report: Report) -> Table:
    rows = [[group.tag or "all", *settings_values(recipe, group)] for group in report.groups]
    columns = [Column("Videos"), *settings_columns(recipe)]
    return Table("Chosen settings", columns, rows, settings_note(recipe))
