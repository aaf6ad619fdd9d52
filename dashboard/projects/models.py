from typing import ClassVar, Self, TypeVar

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from analysis.detectors import DEFAULT_DETECTOR
from analysis.methods import Method
from analysis.sampling import DEFAULT_PERIOD_S, Sampling
from analysis.scoring import PROTOCOLS, Protocol
from analysis.sources import DEFAULT_COUNTER

Row = TypeVar("Row", bound=models.Model)

MAX_NAME_LENGTH = 100


class OutsideBin(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(binned_at=None)


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1
    LABELLER = 2
    OWNER = 3


def default_classes() -> list[str]:
    return ["panic", "fight", "congestion", "obstacle", "other"]


class Project(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    simulated = models.BooleanField(default=False)
    classes = models.JSONField(default=default_classes)
    blind = models.BooleanField(default=False)

    period_s = models.FloatField(default=DEFAULT_PERIOD_S)
    stride = models.PositiveIntegerField(null=True, blank=True)
    counter = models.CharField(max_length=20, default=DEFAULT_COUNTER)
    detector = models.CharField(max_length=20, default=DEFAULT_DETECTOR)
    # By method key, such as "trit-blobs"; a method that is missing uses its detector's defaults.
    method_settings = models.JSONField(default=dict)
    protocol_name = models.CharField(max_length=20, default="paper")
    # By protocol name: [before_s, after_s], where the project has edited that window.
    windows = models.JSONField(default=dict)

    created_at = models.DateTimeField(auto_now_add=True)
    binned_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[OutsideBin[Self]] = OutsideBin()
    with_binned: ClassVar[models.Manager[Self]] = models.Manager()

    # The role of whoever asked for the project; set by `access.fetch`.
    role: Role

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("video-list", args=[self.pk])

    @property
    def may_label(self) -> bool:
        return self.role >= Role.LABELLER

    @property
    def may_manage(self) -> bool:
        return self.role >= Role.OWNER

    @property
    def sampling(self) -> Sampling:
        return Sampling(self.period_s, self.stride)

    def protocol(self, name: str = "") -> Protocol:
        protocol = PROTOCOLS[name if name in PROTOCOLS else self.protocol_name]
        window_s = self.windows.get(protocol.name)
        return protocol.with_window(*window_s) if window_s else protocol

    def method(self, detector: str = "", counter: str = "") -> Method:
        """A way to find alarms, with this project's settings for it. By default, the project's."""
        method = Method.named(detector or self.detector, counter or self.counter)
        return method.with_settings(self.method_settings.get(method.key, {}))

    def lock(self) -> None:
        """Until this transaction ends, anyone else who asks for the lock waits."""
        Project.with_binned.select_for_update().get(pk=self.pk)

    def adopt(self, method: Method) -> None:
        """Makes a method and its settings the default."""
        self.detector, self.counter = method.detector.name, method.counter
        self.method_settings[method.key] = dict(method.settings)
        self.save(update_fields=["detector", "counter", "method_settings"])


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"
