"""Zips of numbered frames."""

import zipfile

import cv2
import numpy as np
import pytest

from analysis.errors import InputError
from analysis.limits import MAX_ZIP_FRAMES
from analysis.video.probe import probe
from tests.analysis.test_video_awkward import assert_copies_as, assert_reads_as, barcodes
from tests.reference.barcode import draw


def picture(number, suffix=".png", size=(81, 61)):
    grey = draw(number, *size)
    pixels = grey if suffix == ".tif" else np.dstack([grey] * 3)
    return cv2.imencode(suffix, pixels)[1].tobytes()


def zipped(folder, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "frames", "w", method) as archive:
        for name in sorted(files, reverse=True):
            archive.writestr(name, files[name])
    return folder / "frames"


@pytest.mark.parametrize(
    "name_of",
    [
        "{}.png".format,
        "Test001/{:03}.tif".format,
        "a/b/cam2_frame{}_v1.BMP".format,
        "clip\\{}.webp".format,
        "città/{}.jpeg".format,
        lambda number: f"part{number // 5}/{number}.jpg",
        lambda number: f"take_{number // 5}_{number % 5}.jpg",
    ],
)
def test_frames_follow_their_numbers(name_of, tmp_path):
    suffix = "." + name_of(0).rpartition(".")[2].lower()
    files = {name_of(number): picture(number, suffix) for number in range(12)}
    litter = {"__MACOSX/._1.png": b"x", "cover.jpg": picture(99, ".jpg"), "notes1.txt": b"x"}
    path = zipped(tmp_path, files | litter)
    info = probe(path, 5)
    assert (info.frames, info.width, info.height, info.warnings) == (12, 81, 61, ())
    assert_reads_as(path, info, range(12))
    assert_copies_as(path, info, range(12), tmp_path / "copy.mp4")


def test_faults_are_told_and_a_damaged_picture_keeps_its_place(tmp_path):
    files = {f"{number}.png": picture(number) for number in (0, 1, 2, 3, 4, 7)}
    path = zipped(tmp_path, files | {"2.png": b"", "4.png": picture(4, size=(200, 150))})
    info = probe(path, 5)
    codes = [notice.code for notice in info.warnings]
    assert codes == ["resolution_change", "damaged_frames", "missing_frames"]
    assert barcodes(path, info, np.arange(6)) == [0, 1, 1, 3, 4, 7]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "no numbered pictures"),
        (["clip1.mp4"], "no numbered pictures"),
        (["Test1/1.png", "Test1/2.png", "Test2/1.png", "Test2/2.png"], "more than one sequence"),
        (["frame1.png", "frame2.png", "mask1.png", "mask2.png"], "more than one sequence"),
    ],
)
def test_unclear_contents_are_refused(names, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        probe(zipped(tmp_path, dict.fromkeys(names, picture(0))))


def test_a_cut_zip_is_refused(tmp_path):
    path = zipped(tmp_path, {"1.png": picture(1)})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="incomplete"):
        probe(path)


def test_a_padded_picture_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 16 bytes a pixel"):
        probe(zipped(tmp_path, {"1.png": picture(1) + bytes(2**22)}))


@pytest.mark.parametrize(
    ("copies", "claimed_bytes", "limit"),
    [(1, 2**31, "MiB"), (600, 10**8, "50 GiB"), (MAX_ZIP_FRAMES + 1, 1, "200,000 frames")],
)
def test_claims_past_a_limit_are_refused_unread(copies, claimed_bytes, limit, tmp_path):
    with zipfile.ZipFile(tmp_path / "frames", "w") as archive:
        archive.writestr("0.png", b"x")
        for number in range(1, copies + 1):
            claim = zipfile.ZipInfo(f"{number}.png")
            claim.file_size, claim.CRC, claim.header_offset = claimed_bytes, 0, 0
            archive.filelist.append(claim)
    with pytest.raises(InputError, match=f"limit of .*{limit}"):
        probe(tmp_path / "frames")
