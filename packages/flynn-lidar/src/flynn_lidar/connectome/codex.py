"""Reading FlyWire's Codex tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray
from scipy import sparse

from .._shared.errors import InputError
from .._shared.tables import read_layout
from .graph import (
    BRISTLE_TYPES,
    CENTRE,
    LAMINA_TYPES,
    LEFT,
    LIDAR_TYPE,
    RIGHT,
    WIND_PREFIXES,
    Connectome,
    check_size,
)

INHIBITORY = ("gaba", "glut")
UNKNOWN = "unknown"
_SIDES = {"left": LEFT, "right": RIGHT} | dict.fromkeys(("center", "centre", "na", UNKNOWN), CENTRE)
_ANNOTATIONS = ("classification", "consolidated_cell_types", "column_assignment")


def find_tables(source: Path) -> dict[str, Path]:
    """The four tables of a folder. ``source`` may name the connections table in it instead."""
    if not source.exists():
        raise InputError(f"{source} does not exist; `flynn-lidar fetch` downloads the tables")
    folder = source if source.is_dir() else source.parent
    files = sorted(p for p in folder.iterdir() if p.name.lower().endswith((".csv", ".csv.gz")))
    tables = {} if source.is_dir() else {"connections": source}
    for stem in ("connections", *_ANNOTATIONS):
        if stem in tables:
            continue
        prefix = stem if stem == "connections" else f"{stem}."
        found = [path for path in files if path.name.lower().startswith(prefix)]
        if not found:
            raise InputError(f"{folder} has no {stem}.csv.gz; `flynn-lidar fetch` downloads it")
        if len(found) > 1:
            fix = "name one as the connectome" if stem == "connections" else "keep one"
            names = ", ".join(path.name for path in found)
            raise InputError(f"{folder} has several {stem} tables ({names}): which? Please {fix}")
        tables[stem] = found[0]
    return tables


def _skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
    return "error" if row.text.strip(' ,;\t"') else "skip"


def _read(
    path: Path, ids: tuple[str, ...], others: tuple[str, ...], notes: list[str]
) -> pd.DataFrame:
    """Ids as exact integers and other columns as categories; rows with a blank id are left out."""
    wanted = [*ids, *others]
    layout = read_layout(path, wanted)
    names = [name or f"unnamed{n}" for n, name in enumerate(layout.columns)]
    encoding = layout.encoding.removesuffix("-sig")  # The mark goes with the skipped header.
    parts, rows = [], 0
    try:
        with pa.input_stream(path, "gzip" if path.suffix.lower() == ".gz" else None) as stream:
            for batch in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    column_names=names, skip_rows=layout.skip_lines, encoding=encoding
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=layout.delimiter, invalid_row_handler=_skip_if_blank
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())
                ),
            ):
                check_size(0, rows := rows + len(batch))
                parts.append(_parse(batch, ids, path))
    except (pa.ArrowInvalid, OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    if not sum(map(len, parts)):
        raise InputError(f"{path} has no rows")
    table = pa.Table.from_batches(parts).to_pandas()
    if blanks := rows - len(table):
        notes.append(f"{path.name}: left out {blanks:,} rows with a blank id")
    return table


def _parse(batch: pa.RecordBatch, ids: tuple[str, ...], path: Path) -> pa.RecordBatch:
    columns = {}
    for name in batch.schema.names:
        text = pc.utf8_trim_whitespace(batch[name])
        if name not in ids:
            columns[name] = text.dictionary_encode()
            continue
        text = pc.if_else(pc.equal(text, ""), None, text)
        if len(wrong := text.filter(pc.invert(pc.ascii_is_decimal(text)))):
            raise InputError(
                f"{path}: column {name} holds {wrong[0].as_py()!r}, not a whole id. Spreadsheets "
                "round long ids: use the original file, or keep the column as text"
            )
        columns[name] = text.cast(pa.int64())
    return pa.record_batch(columns).drop_null()


def _numbers(table: pd.DataFrame, name: str, path: Path) -> NDArray[np.float64]:
    text = table[name].cat.remove_unused_categories().cat
    values = pd.to_numeric(text.categories, errors="coerce").to_numpy(float)
    if (wrong := ~np.isfinite(values) | (values != np.round(values))).any():
        found = text.categories[wrong][0]
        raise InputError(f"{path}: column {name} holds {found!r}, not a whole number")
    return values[text.codes]


def _per_neuron(path: Path, columns: tuple[str, ...], notes: list[str]) -> pd.DataFrame:
    table = _read(path, ("root_id",), columns, notes).drop_duplicates().set_index("root_id")
    if table.index.has_duplicates:
        raise InputError(
            f"{path} has rows that disagree about neuron {table.index[table.index.duplicated()][0]}"
            "; if a spreadsheet zeroed the ids' last digits, use the original file"
        )
    return table


def _labels(column: pd.Series, root_id: NDArray[np.int64]) -> NDArray[np.str_]:
    labels = column.astype(object).reindex(root_id).fillna("").to_numpy(str)
    return np.where(labels == "", UNKNOWN, labels)


def _sides(labels: NDArray[np.str_], path: Path) -> NDArray[np.int8]:
    names, index = np.unique(np.strings.lower(labels), return_inverse=True)
    if wrong := set(names.tolist()) - _SIDES.keys():
        raise InputError(f"{path}: column side holds {min(wrong)!r}, not left, right or center")
    return np.array([_SIDES[name] for name in names], np.int8)[index]


def _respelled(labels: NDArray[np.str_]) -> NDArray[np.str_]:
    """Spell the types where senses enter as Codex does. In others, case can tell types apart."""
    names, index = np.unique(labels, return_inverse=True)
    known = {name.lower(): name for name in (*LAMINA_TYPES, *BRISTLE_TYPES, LIDAR_TYPE)}
    spelled = [
        name[:4].upper() + name[4:]
        if name.upper().startswith(WIND_PREFIXES)
        else known.get(name.lower(), name)
        for name in names.tolist()
    ]
    return np.array(spelled)[index]


def read_connectome(tables: dict[str, Path]) -> tuple[Connectome, list[str]]:
    """Join the tables from `find_tables`, in any row order; also say what was left out."""
    notes: list[str] = []
    classes = _per_neuron(tables["classification"], ("super_class", "side"), notes)
    types = _per_neuron(tables["consolidated_cell_types"], ("primary_type",), notes)
    columns = _per_neuron(tables["column_assignment"], ("p", "q"), notes)
    path = tables["connections"]
    rows = _read(path, ("pre_root_id", "post_root_id"), ("syn_count", "nt_type"), notes)

    counts = _numbers(rows, "syn_count", path)
    if (counts < 0).any():
        raise InputError(f"{path}: column syn_count holds a negative number")
    pre = classes.index.get_indexer(rows["pre_root_id"])
    post = classes.index.get_indexer(rows["post_root_id"])
    known = (pre >= 0) & (post >= 0)
    if absent := int((~known).sum()):
        report = (
            f"{path.name}: {absent:,} of {len(rows):,} rows name ids that are absent from "
            f"{tables['classification'].name}"
        )
        if 2 * absent > len(rows):
            raise InputError(f"{report}; are they from one release, with every digit intact?")
        notes.append(f"{report}, and were left out")
    kept = known & (counts > 0)
    pre, post, counts = pre[kept], post[kept], counts[kept]
    size = len(classes)
    check_size(size, len(counts))

    # A neuron is inhibitory if most of its labelled synapses are; blanks do not vote.
    transmitter = rows["nt_type"].cat
    names = transmitter.categories.str.lower()
    vote = np.where(names.isin(INHIBITORY), -1, names != "")[transmitter.codes][kept]
    sign = np.where(np.bincount(pre, vote * counts, size) < 0, -1, 1).astype(np.int8)

    root_id = classes.index.to_numpy(np.int64)
    used = np.flatnonzero(np.bincount(pre, minlength=size) + np.bincount(post, minlength=size))
    side = _sides(_labels(classes["side"], root_id), tables["classification"])
    class_labels = np.strings.lower(_labels(classes["super_class"], root_id))
    type_labels = _respelled(_labels(types["primary_type"], root_id))
    class_names, type_names = np.unique(class_labels[used]), np.unique(type_labels[used])
    place = {name: _numbers(columns, name, tables["column_assignment"]) for name in "pq"}
    graph = Connectome(
        name=path.name.partition(".")[0],
        root_id=root_id,
        side=side,
        sign=sign,
        column=pd.DataFrame(place, columns.index).reindex(root_id).to_numpy(np.float32),
        cell_type=np.searchsorted(type_names, type_labels),
        type_names=type_names,
        super_class=np.searchsorted(class_names, class_labels),
        class_names=class_names,
        synapses=sparse.csr_array((counts.astype(np.float32), (post, pre)), shape=(size, size)),
    )
    # Cells of one type and side share their inputs, so this order keeps those in the CPU's cache.
    # Runs of rows of equal length help its branch predictor.
    keys = (
        graph.root_id,
        np.diff(graph.synapses.indptr),
        graph.cell_type,
        graph.super_class,
        graph.side,
    )
    graph = graph.reordered(used[np.lexsort([key[used] for key in keys])])
    graph.check_drivable()
    return graph, notes
