import struct
import zlib

import numpy as np
import pytest
from clips import error, moving_bar, read
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from reflexes_shared.errors import InputError
from reflexes_shared.frames import open_frames, read_image, read_rgb, to_grey, to_rgb
from reflexes_shared.stimuli import photos

PICTURE = np.random.default_rng(0).integers(0, 256, (12, 20), np.uint8)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=6)))
def test_every_form_of_a_picture_agrees(picture):
    deep = picture.astype(np.uint16) * 257
    for form in (picture, picture / 255, deep, deep.astype(">u2")):
        for channels in (1, 2, 3, 4):
            layered = np.dstack([form] * channels)
            grey = to_grey(layered)
            assert grey.dtype == (np.uint8 if form is picture else np.float32)
            assert grey.flags.c_contiguous
            np.testing.assert_allclose(grey * (1 if form is picture else 255), picture, atol=1e-3)
            np.testing.assert_array_equal(to_rgb(layered), np.dstack([picture] * 3))


def test_colours_have_bt601_weights():
    primaries = np.eye(3)[None]
    np.testing.assert_allclose(to_grey(primaries), [[0.299, 0.587, 0.114]], atol=1e-6)
    assert to_grey((primaries * 255).astype(np.uint8)).tolist() == [[76, 150, 29]]


def test_clean_input_is_not_copied():
    assert to_grey(PICTURE) is PICTURE


def test_wide_integers_need_a_stated_range():
    with pytest.raises(InputError, match="int64"):
        to_grey(PICTURE.astype(np.int64))
    np.testing.assert_allclose(to_grey(PICTURE.astype(np.int64), white=255), PICTURE / 255, 1e-6)
    assert to_grey([[0, 1]]).tolist() == to_grey([[False, True]]).tolist() == [[0, 255]]


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (PICTURE.astype(float), "between 0 and 1"),
        (PICTURE / -255, "between 0 and 1"),
        (np.full((2, 2), np.nan), "nan"),
        (np.zeros((3, 12, 20)), "shape"),
        (np.zeros(5), "shape"),
        (np.zeros((0, 4)), "4x0"),
        (np.broadcast_to(0.0, (10**5, 10**5)), "100000x100000"),
        ("a.png", "numbers"),
    ],
)
def test_bad_arrays_are_refused(picture, message):
    with pytest.raises(InputError, match=message):
        to_grey(picture)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
def test_16_bit_files_are_scaled(tmp_path, suffix):
    deep = np.linspace(0, 65535, 240).astype(np.uint16).reshape(12, 20)
    Image.fromarray(deep).save(tmp_path / f"a{suffix}")
    np.testing.assert_allclose(read_image(tmp_path / f"a{suffix}"), deep / 65535, atol=1e-6)


def test_channels_and_palettes_give_one_grey(tmp_path):
    order = np.random.default_rng(1).permutation(256).astype(np.uint8)
    palette = Image.fromarray(np.argsort(order).astype(np.uint8)[PICTURE])
    palette.putpalette(order.repeat(3).tobytes())
    np.testing.assert_array_equal(to_grey(palette), PICTURE)
    modes = [Image.fromarray(PICTURE).convert(mode) for mode in ("RGB", "RGBA", "LA", "CMYK")]
    for image in [palette, *modes]:
        path = tmp_path / ("a.tif" if image.mode == "CMYK" else "视频 1.png")
        image.save(path)
        np.testing.assert_array_equal(read_image(path), PICTURE)
        np.testing.assert_array_equal(read_rgb(path), np.dstack([PICTURE] * 3))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(tmp_path, orientation, suffix):
    a = moving_bar()[3]
    turned = [a, a[:, ::-1], a[::-1, ::-1], a[::-1], a.T, np.rot90(a), a[::-1, ::-1].T]
    stored = [*turned, np.rot90(a, -1)][orientation - 1]
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(stored).save(tmp_path / f"a{suffix}", exif=exif)
    assert np.abs(read_image(tmp_path / f"a{suffix}") - a.astype(int)).mean() < 2


@pytest.mark.parametrize("side", [10_000, 100_000])
def test_an_oversized_image_is_refused_from_its_header(tmp_path, side):
    path = tmp_path / "huge.png"
    Image.fromarray(PICTURE).save(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(InputError, match=r"huge\.png.*67,108,864 pixels"):
        read_image(path)


def test_unreadable_images_are_named(tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:150])
    (tmp_path / "text.png").write_text("words")
    for name in ("cut.png", "text.png", "absent.png"):
        with pytest.raises(InputError, match=name):
            read_image(tmp_path / name)


def save_all(folder, names):
    for name, picture in zip(names, moving_bar(len(names)), strict=True):
        Image.fromarray(picture).save(folder / name)


def test_a_folder_is_read_in_numeric_order_without_its_clutter(tmp_path):
    save_all(tmp_path, [f"Frame{i}.PNG" if i % 2 else f"frame{i}.png" for i in range(12)])
    for clutter in ("._frame3.png", "flow10.flo", "Thumbs.db", "cover.png"):
        (tmp_path / clutter).write_text("clutter")
    frames, source = read(tmp_path, fps=10)
    assert error(frames, moving_bar()) == 0
    assert (source.count, frames[-1].time_s) == (12, 1.1)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "no numbered images"),
        (["left_1.png", "right_1.png"], "left_1.png and right_1.png"),
        (["1.png", "01.jpg"], "same frame number"),
    ],
)
def test_an_ambiguous_folder_is_refused(tmp_path, names, message):
    save_all(tmp_path, names)
    with pytest.raises(InputError, match=message):
        open_frames(tmp_path)


def test_a_frame_of_another_size_is_named(tmp_path):
    save_all(tmp_path, ["1.png"])
    Image.fromarray(PICTURE).save(tmp_path / "2.png")
    with pytest.raises(InputError, match=r"2\.png is 20x12"):
        read(tmp_path)


def test_a_tiff_stack_is_a_video(tmp_path):
    first, *rest = map(Image.fromarray, moving_bar())
    first.save(tmp_path / "stack.tif", save_all=True, append_images=rest)
    assert error(read(tmp_path / "stack.tif")[0], moving_bar()) == 0


def test_12_bit_frames_never_shrink_silently():
    twelve_bit = moving_bar().astype(np.uint16) * 16
    with pytest.raises(InputError, match="never exceeds 3520"):
        read(twelve_bit)
    assert error(read(twelve_bit, white=4095)[0], moving_bar()) < 1


def test_arrays_lists_and_generators_agree():
    pictures = moving_bar()
    for source in (pictures, list(pictures), iter(pictures), np.stack([pictures] * 3, -1)):
        frames, opened = read(source)
        assert error(frames, pictures) == 0
        assert (opened.fps, opened.fps_source) == (30, "assumed")


@pytest.mark.parametrize("source", [[], PICTURE, np.dstack([PICTURE] * 3), None])
def test_what_is_not_a_sequence_of_frames_is_refused(source):
    with pytest.raises(InputError):
        read(source)


@pytest.mark.parametrize("fps", [0, -1, np.nan, np.inf])
def test_impossible_rates_are_refused(fps):
    with pytest.raises(InputError, match="fps"):
        open_frames(moving_bar(), fps)


@pytest.mark.parametrize("name", photos.NAMES)
def test_photographs_are_bundled(name):
    grey = photos.photo(name)
    assert min(grey.shape) >= 300
    assert grey.std() > 10
    assert photos.photo(name, colour=True).shape == (*grey.shape, 3)
