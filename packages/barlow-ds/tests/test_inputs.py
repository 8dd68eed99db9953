"""Arrays and image files as users have them."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from barlow_ds import InputError, detect, detect_batch, direction_map


@pytest.fixture
def pair(texture):
    return np.array([texture[:64, 3:99], texture[:64, :96]])


@pytest.mark.parametrize("dimming", [1, 8])
def test_every_dtype_and_layout_gives_the_same_result(pair, dimming):
    pair = pair // dimming
    expected = detect(*pair).as_dict()
    assert expected["direction_deg"] == 0
    same = [
        pair / 255,
        (pair / 255).astype(np.float32),
        pair.astype(np.uint16) * 257,
        (pair.astype(np.uint16) * 257).astype(">u2"),
        np.asfortranarray(pair),
        np.stack([pair] * 3, axis=-1),
        np.stack([pair] * 3 + [255 - pair], axis=-1),
    ]
    for frames in same:
        assert detect(*frames).as_dict() == expected
        assert detect_batch(frames[:1], frames[1:])[0].as_dict() == expected
    assert detect(*pair.astype(np.int64), white=255).as_dict() == expected


def test_int64_needs_a_stated_range(pair):
    with pytest.raises(InputError, match="range of int64 is unknown"):
        detect(*pair.astype(np.int64))


def test_binary_frames_of_every_dtype_agree(rng):
    before = rng.random((20, 32, 32)) < 0.1
    after = np.roll(before, 1 + 2 * np.arange(2), axis=(1, 2))
    expected = detect_batch(before, after).votes
    assert expected.any()
    for one in (np.uint8(1), np.uint8(255), np.int64(1), np.float32(1), 1.0):
        assert_array_equal(detect_batch(before * one, after * one).votes, expected)


def test_twelve_bits_in_sixteen(pair):
    motion = detect(*(pair.astype(np.uint16) * 16))
    assert (motion.direction_deg, round(motion.speed_px, 1)) == (0, 3)


def test_the_callers_arrays_are_left_alone(pair):
    for frames in pair, pair / 255, pair > 128:
        before, after = frames[0].copy(), frames[1].copy()
        detect(before, after)
        detect_batch(frames, frames)
        assert before.flags.writeable and frames.flags.writeable
        assert_array_equal([before, after], frames)


def test_empty_results():
    found = detect_batch(np.zeros((0, 8, 8)), np.zeros((0, 8, 8)))
    assert (found.direction_deg.shape, found.votes.shape) == ((0,), (0, 8))
    assert direction_map(np.zeros((8, 40)), np.zeros((8, 40))).shape == (0, 2)


FRAME = np.zeros((8, 8))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: detect(FRAME, FRAME[:4]), "8x8 before, 8x4 after"),
        (lambda: detect(FRAME, FRAME, preset="fast"), "preset must be"),
        (lambda: detect(FRAME, FRAME + np.nan), "between 0 and 1"),
        (lambda: detect(FRAME, FRAME + 200), "between 0 and 1"),
        (lambda: detect(FRAME[0], FRAME[0]), "must have shape"),
        (lambda: detect(FRAME[:0], FRAME[:0]), "must have 1 to"),
        (lambda: detect("a.png", "b.png"), "array of numbers"),
        (lambda: detect(np.zeros((1, 40_000)), np.zeros((1, 40_000))), "no side may exceed"),
        (lambda: detect_batch(FRAME, FRAME), "a stack must have shape"),
        (lambda: detect_batch([FRAME], [FRAME, FRAME]), "1 frames before and 2 after"),
        (lambda: detect_batch([FRAME], [FRAME[:4]]), "differ in size"),
        (lambda: detect_batch([FRAME, FRAME[:4]], [FRAME, FRAME]), "one size"),
        (lambda: direction_map(FRAME, FRAME, block=0), "block must be"),
        (lambda: direction_map(FRAME, FRAME, block=2.5), "block must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def detect_files(command, folder, images, **options):
    paths = [folder / "before.png", folder / "after.png"]
    for path, image in zip(paths, images, strict=True):
        image.save(path, **options)
    status, out, _ = command("detect", *paths, "--json")
    assert status == 0
    return json.loads(out)


def test_a_16_bit_gradient_matches_the_8_bit_one(command, tmp_path):
    y, x = np.indices((96, 128))
    waves = [0.5 + 0.25 * np.sin((x - t) / 9) + 0.2 * np.cos((y + t) / 7) for t in (0, 2)]
    deep, shallow = (
        detect_files(
            command, tmp_path, [Image.fromarray(np.rint(w * top).astype(kind)) for w in waves]
        )
        for top, kind in ((65535, np.uint16), (255, np.uint8))
    )
    assert deep["direction_deg"] == shallow["direction_deg"] == 45
    assert deep["speed_px"] == pytest.approx(shallow["speed_px"], abs=0.05)


def test_channels_and_palettes(command, tmp_path, pair, rng):
    order = rng.permutation(256).astype(np.uint8)

    def with_palette(frame):
        image = Image.fromarray(np.argsort(order).astype(np.uint8)[frame]).convert("P")
        image.putpalette(np.repeat(order, 3).tolist())
        return image

    expected = detect(*pair).votes.tolist()
    for mode in ("L", "RGB", "RGBA", "LA"):
        images = [Image.fromarray(frame).convert(mode) for frame in pair]
        assert detect_files(command, tmp_path, images)["votes"] == expected
    assert detect_files(command, tmp_path, map(with_palette, pair))["votes"] == expected


def test_a_photograph_stored_sideways(command, tmp_path, pair):
    exif = Image.Exif()
    exif[0x0112] = 6  # Turn it clockwise to show it.
    images = [Image.fromarray(np.rot90(frame)) for frame in pair]
    assert detect_files(command, tmp_path, images, exif=exif)["direction_deg"] == 0
