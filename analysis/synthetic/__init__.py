"""A simulator of walking groups that scatter or gather at known times, for tests and the demo."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.synthetic.crowd import Crowd, Incident
from analysis.synthetic.drawing import Colour, Painter
from analysis.video.writer import write_video

__all__ = ["DEMO_SCENES", "Incident", "Scene", "write_scene"]


@dataclass(frozen=True)
class Scene:
    """The same values always give the same pictures; size and rate do not change what happens."""

    duration_s: float
    events: tuple[Incident, ...] = ()
    seed: int = 0
    width: int = 640
    height: int = 360
    fps: float = 15

    def pictures(self) -> Iterator[Colour]:
        """RGB frames."""
        random = np.random.default_rng(self.seed)
        crowd = Crowd(self.events, random)
        painter = Painter(self.width, self.height, len(crowd), random)
        for poses in crowd.poses(round(self.duration_s * self.fps), self.fps):
            yield painter.paint(poses)


def write_scene(path: Path, scene: Scene) -> None:
    write_video(path, scene.pictures(), scene.fps)


DEMO_SCENES = {
    "plaza-scatter": Scene(45, (Incident(27, "scatter"),), seed=1),
    "plaza-gather": Scene(50, (Incident(16, "gather"),), seed=5),
    "plaza-two-incidents": Scene(60, (Incident(14, "scatter"), Incident(48, "gather")), seed=12),
    "plaza-late-scatter": Scene(50, (Incident(40, "scatter"),), seed=3),
    "plaza-quiet": Scene(40, seed=32),
}
