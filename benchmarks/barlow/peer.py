"""What an OpenCV user would write, for the wide timing. It imports nothing of ours."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import cv2
import numpy as np


def frames(*paths: str) -> Iterator[np.ndarray]:
    """The grey frames of one video, or of several pictures."""
    if len(paths) > 1:
        yield from (cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in paths)
        return
    capture = cv2.VideoCapture(paths[0], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while (frame := capture.read()[1]) is not None:
        yield cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)


def shifts(greys: Iterable[np.ndarray]) -> None:
    for before, after in pairwise(grey.astype(np.float32) for grey in greys):
        cv2.phaseCorrelate(before, after)


def flows(greys: Iterable[np.ndarray]) -> None:
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    for before, after in pairwise(greys):
        dis.calc(before, after, None)
