from functools import cached_property

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from pydantic import TypeAdapter

from analysis.errors import InputError
from analysis.evaluation import Summary
from dashboard.jobs.models import Job
from dashboard.projects.models import Project
from dashboard.runs.entries import Entry
from dashboard.runs.recipe import TUNE_TITLES, Recipe
from dashboard.runs.report import Report
from dashboard.videos.models import Video

ENTRIES = TypeAdapter(list[Entry])
SUMMARY = TypeAdapter(Summary)


class PaperTables(models.Model):
    """A run for each counter, set up as in the paper."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="paper_tables")
    # The reason, by counter, where one had too little to run on.
    skipped = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return "The paper's tables"

    def get_absolute_url(self) -> str:
        return reverse("paper-tables", args=[self.pk])


class Run(models.Model):
    """A frozen experiment. Once it has finished nothing here changes, whatever its videos do."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=100)
    tune = models.CharField(max_length=20, choices=TUNE_TITLES)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    paper_tables = models.ForeignKey(
        PaperTables, models.SET_NULL, null=True, blank=True, related_name="runs"
    )
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    version = models.CharField(max_length=40)
    recipe_json = models.TextField()
    entries_json = models.TextField()
    # Only for deciding who may see what: the entries are the record.
    videos = models.ManyToManyField(Video, related_name="+")
    video_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_run_each")]

    def __str__(self) -> str:
        return f"Run {self.number}: {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def state(self) -> str:
        if self.finished_at:
            return Job.State.DONE
        return self.job.state if self.job else Job.State.CANCELLED

    @property
    def is_active(self) -> bool:
        return not self.finished_at and self.job is not None and self.job.is_active

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.model_validate_json(self.recipe_json)

    @cached_property
    def entries(self) -> list[Entry]:
        return ENTRIES.validate_json(self.entries_json)

    @cached_property
    def scored(self) -> dict[str, Entry]:
        """By the name that each video had then, which is how reports refer to it."""
        return {entry.name: entry for entry in self.entries if not entry.left_out}

    def report(self, protocol: str = "") -> Report:
        if not self.finished_at:
            raise InputError(f"Run {self.number} has no results: its state is {self.state}.")
        name = self.recipe.protocol_named(protocol).name
        return Report.model_validate_json(self.results.get(protocol=name).report_json)


class Result(models.Model):
    """The headline is stored apart from the report, so that lists need not read the rest."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results")
    protocol = models.CharField(max_length=20)
    window = models.CharField(max_length=100)
    summary_json = models.TextField()
    report_json = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "protocol"], name="one_result_each")]

    def __str__(self) -> str:
        return f"{self.run} under {self.protocol}"

    @cached_property
    def summary(self) -> Summary:
        return SUMMARY.validate_json(self.summary_json)
