"""The detectors, by name."""

from analysis.detectors.base import Detector
from analysis.detectors.surge import Surge
from analysis.detectors.trit import Trit

DETECTORS: dict[str, Detector] = {detector.name: detector for detector in (Surge(), Trit())}
DEFAULT_DETECTOR = "surge"
