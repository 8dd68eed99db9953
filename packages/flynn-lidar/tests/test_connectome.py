import gzip
import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from codex_tables import write_tables

from flynn_lidar import InputError, load_connectome
from flynn_lidar.connectome import cache, codex
from flynn_lidar.connectome import graph as graph_module
from flynn_lidar.connectome.controls import shuffled, small_world

CONNECTIONS = "connections_princeton.csv"


@pytest.fixture
def plain(graph, tmp_path):
    return write_tables(graph, tmp_path / "plain", ".csv")


def edit(path, change):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    change(table).to_csv(path, index=False)


def test_tables_give_back_the_graph(graph, tables):
    loaded = load_connectome(tables)
    by_id = loaded.reordered(loaded.root_id.argsort())
    graph = graph.reordered(np.flatnonzero(graph.synapses.sum(0) + graph.synapses.sum(1)))
    assert (by_id.root_id == graph.root_id).all() and np.diff(by_id.root_id).min() == 1
    assert (by_id.synapses != graph.synapses).nnz == 0
    speaks = graph.synapses.sum(0) > 0
    assert (by_id.sign == graph.sign)[speaks].all()
    np.testing.assert_array_equal(by_id.column, graph.column)


def windows(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


def shuffled_rows(text):
    header, *rows = text.splitlines()
    return "\n".join([header, *np.random.default_rng(0).permutation(rows)]).encode()


def shouting(text):
    header, _, rows = text.partition("\n")
    for word in ("left", "GABA", "BM_Vib", "JO-C", "L1"):
        rows = rows.replace(word, word.swapcase(), 5)
    return f"{header.upper()}\n{rows}".encode()


@pytest.mark.parametrize(
    "resave",
    [
        windows,
        shuffled_rows,
        shouting,
        lambda text: text.replace(",", ";").encode(),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: f"\n{text},,,,\n\n".encode(),
    ],
)
def test_tables_as_people_save_them(plain, resave):
    clean = load_connectome(plain).fingerprint
    for path in plain.iterdir():
        path.write_bytes(resave(path.read_text()))
    assert load_connectome(plain).fingerprint == clean


def test_blank_and_unknown_ids_are_reported_and_left_out(plain, caplog):
    clean = load_connectome(plain)
    known, unknown = clean.root_id.max(), clean.root_id.max() + 1
    with (plain / CONNECTIONS).open("a") as file:
        file.write(f",{known},ME_L,5,ACH\n{unknown},{known},ME_L,5,ACH\n")
    for _ in range(2):  # A cached load says it too.
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            assert load_connectome(plain).fingerprint == clean.fingerprint
        assert "1 rows with a blank id" in caplog.text and ": 1 of" in caplog.text


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (CONNECTIONS, lambda t: t.assign(post_root_id="7.20576E+17"), "post_root_id.*7.20576E"),
        (CONNECTIONS, lambda t: t.assign(pre_root_id="720575940000000000"), "absent from"),
        (CONNECTIONS, lambda t: t.assign(syn_count="many"), "syn_count holds 'many'"),
        (CONNECTIONS, lambda t: t.assign(syn_count="-1"), "negative"),
        (CONNECTIONS, lambda t: t.drop(columns="syn_count"), "no column syn_count"),
        (CONNECTIONS, lambda t: t[:0], "no rows"),
        ("classification.csv", lambda t: t.assign(root_id=t.root_id.str[:15] + "000"), "zeroed"),
        ("classification.csv", lambda t: t.assign(side="links"), "side holds 'links'"),
        ("classification.csv", lambda t: t.assign(super_class="optic"), "descending"),
    ],
)
def test_damaged_tables_are_refused(plain, name, change, message):
    edit(plain / name, change)
    with pytest.raises(InputError, match=message):
        load_connectome(plain)


def test_a_cut_archive_is_refused(tables):
    path = tables / f"{CONNECTIONS}.gz"
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(InputError, match=CONNECTIONS):
        load_connectome(tables)


def test_several_connection_tables_need_a_choice(tables):
    other = tables / "connections.csv"
    other.write_bytes(gzip.decompress((tables / f"{CONNECTIONS}.gz").read_bytes()))
    with pytest.raises(InputError, match=r"connections\.csv, connections_princeton.*which"):
        load_connectome(tables)
    assert load_connectome(other).name == "connections"


def test_a_graph_past_the_limit_is_refused(plain, monkeypatch):
    edit(plain / CONNECTIONS, lambda t: t.assign(neuropil="uncached"))
    monkeypatch.setattr(graph_module, "MAX_EDGES", 50_000)
    with pytest.raises(InputError, match="too large"):
        load_connectome(plain)


def test_the_cache_serves_only_the_same_content(plain, monkeypatch):
    first = load_connectome(plain)
    with monkeypatch.context() as patch:
        patch.setattr(codex, "_read", None)
        assert load_connectome(plain).fingerprint == first.fingerprint
    for path in cache.cache_folder().iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert load_connectome(plain).fingerprint == first.fingerprint
    edit(plain / CONNECTIONS, lambda t: t[1:])
    assert load_connectome(plain).fingerprint != first.fingerprint


def test_the_fingerprint_sees_order_and_signs(graph):
    others = graph.reordered(np.arange(graph.neurons)[::-1]), replace(graph, sign=-graph.sign)
    assert len({graph.fingerprint, *(other.fingerprint for other in others)}) == 3


def test_the_shuffle_keeps_every_degree(graph):
    ours, theirs = (g.synapses.astype(bool) for g in (shuffled(graph, 0), graph))
    assert (ours.sum(0) == theirs.sum(0)).all() and (ours.sum(1) == theirs.sum(1)).all()
    assert ours.multiply(theirs).nnz < 0.05 * graph.edges


def test_the_small_world_is_a_rewired_ring_with_the_same_cells(graph):
    world = small_world(graph, 0)
    assert (np.sort(world.root_id) == graph.root_id).all()
    assert world.edges == pytest.approx(graph.edges, rel=0.05)
    post, pre = world.synapses.tocoo().coords
    apart = np.minimum((post - pre) % graph.neurons, (pre - post) % graph.neurons)
    assert (apart > 13).mean() == pytest.approx(0.1, abs=0.01)
    eyes = world.lamina()
    assert eyes[world.side[eyes] == 0].max() < eyes[world.side[eyes] == 1].min()


def test_selecting_cells(graph):
    assert len(graph.select("bm_vib")) == 2 * len(graph.select("BM_Vib:left")) == 38
    assert (graph.select("JO-*") == graph.wind(subtypes=True)).all()
    with pytest.raises(InputError, match="BM_Vob"):
        graph.select("BM_Vob")


def test_flywire(flywire):
    graph = load_connectome(flywire)
    assert (graph.neurons, graph.edges) == (133_436, 2_309_630)
    assert graph.synapses.sum(dtype=float) == 28_363_450
    cells = graph.whiskers(), graph.lamina(), graph.descending(), graph.wind(subtypes=False)
    counts = [np.bincount(graph.side[group]).tolist() for group in cells]
    assert counts == [[18, 19], [2181, 2304], [618, 631], [12, 186]]
