import csv
import gzip

import numpy as np
import pytest

from reflexes_shared import tables
from reflexes_shared.errors import InputError

CLEAN = "file,contact_frame\nGröße 1.mp4,109\nb.mp4,\n"
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "windows": CLEAN.replace(",", ";").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "hint": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "typed": ' File , Contact Frame\n\n "Größe 1.mp4", 109 \nb.mp4'.encode(),
    "empty cells around": (",,,\n" + CLEAN.replace("\n", ",,\n") + ",,,\n").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_alike(tmp_path, way):
    path = tmp_path / "a.csv"
    path.write_bytes(SAVED[way])
    records = tables.read_csv(path, ["file"])
    assert records == [
        {"file": "Größe 1.mp4", "contact_frame": "109"},
        {"file": "b.mp4", "contact_frame": ""},
    ]
    assert [record.number("contact_frame") for record in records] == [109, None]
    assert tables.read_layout(path).columns[:2] == ["file", "contact_frame"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"name,label\n", "no column file"),
        (b"file,File\n", "more than one column"),
        (b"file,label\na,b\nc,d,e\n", "line 3: it has 3 cells"),
        (b'file,label\n"a,b\nc,d\n', "line 3"),
        (b"PK\3\4\0\0", "save it as CSV"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
    ],
)
def test_bad_tables_are_explained(tmp_path, data, message):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(InputError, match=message):
        tables.read_csv(tmp_path / "a.csv", ["file"])


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_TABLE_BYTES", 1 << 20)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"a\n" * (1 << 20)))
    with pytest.raises(InputError, match="limit of 1 MB"):
        tables.read_csv(tmp_path / "a.csv.gz")


def test_numbers_take_a_decimal_comma_unless_it_is_ambiguous(tmp_path):
    (tmp_path / "a.csv").write_text("a;b;c;d\n29,97;1,394;nan;soon\n")
    (record,) = tables.read_csv(tmp_path / "a.csv")
    assert record.number("a") == 29.97
    for column in "bcd":
        with pytest.raises(InputError, match="line 2"):
            record.number(column)


def test_written_text_stays_text_and_numbers_stay_numbers(tmp_path):
    root_id = 720575940600000001
    rows = [{"name": "=1+1", "x": -1.5}, {"name": "a,\nb", "x": np.float32("nan"), "id": root_id}]
    tables.write_csv(tmp_path / "a.csv", rows)
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [
            ["name", "x", "id"],
            ["'=1+1", "-1.5", ""],
            ["a,\nb", "", str(root_id)],
        ]
