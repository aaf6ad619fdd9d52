"""Label files in: `read_labels` says what one means, and `placing` puts its marks on videos."""

from analysis.label_formats.model import Label, LabelFile
from analysis.label_formats.reading import FORMATS, read_label_file, read_labels

__all__ = ["FORMATS", "Label", "LabelFile", "read_label_file", "read_labels"]
