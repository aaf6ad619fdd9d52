"""A small made-up file of every label format, and helpers to make more."""

import io
import json
import zipfile
from dataclasses import astuple

import numpy as np
import openpyxl
import pytest

from analysis.errors import InputError
from analysis.label_formats import read_labels


def read(content, name="labels", **options):
    return read_labels(content.encode() if isinstance(content, str) else content, name, **options)


def marks(label_file):
    """(video, frame, time_s, end_frame, end_time_s, label) for each mark."""
    return [astuple(mark)[:6] for mark in label_file.marks]


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read(content, **options)
    return caught.value


def npy(values):
    file = io.BytesIO()
    np.save(file, np.asarray(values))
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx(*sheets, number_formats=None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for number, rows in enumerate(sheets, 1):
        sheet = workbook.create_sheet(f"Page {number}")
        for row in rows:
            sheet.append(row)
        for cell, number_format in (number_formats or {}).items():
            sheet[cell].number_format = number_format
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def studio_task(address, *ranges, **annotation):
    result = [
        {"value": {"ranges": [{"start": start, "end": end}], "timelinelabels": ["Run"]}}
        for start, end in ranges
    ]
    return {"data": {"video": address}, "annotations": [{"result": result, **annotation}]}


MED = """% classes of each video frame; "1" is panic
video01 = zeros(1,100);
video01(1,1:end)=7; video01(1, 1 : end) = 5; % overwritten
video01(1,11:40)=4;
video01(1,31:50)=1;
video01(1,51:60)= ...
    1;
video01(1,91:end)=2;
behavelabels{1} = video01;
%{
video01(1,1:5)=3;
%}
video02 = zeros(1,50);
video02(1,1:end)=5;
"""
UCSD = """TestVideoFile = {};
TestVideoFile{end+1}.gt_frame = [5:9, 14:20];
TestVideoFile{end+1}.gt_frame = [];
TestVideoFile{end+1}.gt_frame = [1:3 8];
"""
UCF_CRIME = "Riot001.mp4  Riot  11  20  31  40  \nCalm001.mp4  Normal  -1  -1  -1  -1  \n"
XD_VIOLENCE = "A.Film.1999__#1_label_B1-G-0 0 10 20 21\nA.Film.1999__#2_label_A\n"
LABEL_STUDIO = json.dumps(
    [studio_task("/data/upload/1/0a1b2c3d-gate.mp4", (49, 73)), studio_task("yard.mp4")]
)
BORIS_TABULAR = """Observation id,first
Player #1,/films/gate.mp4
Time offset (s),0.0

Time,Media file path,Total length,FPS,Subject,Behavior,Comment,Status
1.000,/films/gate.mp4,10.000,25.0,left,run,,START
2.000,/films/gate.mp4,10.000,25.0,right,run,,START
3.000,/films/gate.mp4,10.000,25.0,left,run,,STOP
3.500,/films/gate.mp4,10.000,25.0,left,fall,,POINT
4.000,/films/gate.mp4,10.000,25.0,right,run,,STOP
"""
BORIS_AGGREGATED = """Observation id,Media file,Subject,Behavior,Behavior type,Start (s),Stop (s)
one,gate.mp4,left,run,STATE,1.250,3.000
two,yard.mp4,left,fall,POINT,4.000,4.000
""".replace(",", "\t")
ROWS = [["Video", "Time (s)", "Label"], ["gate.mp4", 12.5, "panic"], ["yard.mp4"]]

SAMPLES = {
    "csv": b'video;start;end_frame;label\n"gate.mp4";1:02,5;1.900;panic\nyard.mp4;;;\n',
    "counts": b"Title\ntime_s,count\n0,3\n0.5,4\n1:02,5\n",
    "xlsx": xlsx(ROWS),
    "json": b'{"marks": [{"video": "gate.mp4", "frame": 3, "end_time_s": 2.5}]}',
    "npy": npy([0, 1, 1, 0]),
    "zip": zipped({"gate.npy": npy([1, 0])}),
    "med": MED.encode(),
    "ucsd": UCSD.encode(),
    "ucf-crime": UCF_CRIME.encode(),
    "xd-violence": XD_VIOLENCE.encode(),
    "label-studio": LABEL_STUDIO.encode(),
    "boris-tabular": BORIS_TABULAR.encode(),
    "boris-aggregated": BORIS_AGGREGATED.encode(),
}
