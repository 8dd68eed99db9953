"""Small tables in Codex's public format."""

import numpy as np
import pandas as pd


def write_tables(graph, folder, suffix=".csv.gz"):
    """Each pair is split over two rows, as Codex splits it by neuropil."""
    folder.mkdir(parents=True, exist_ok=True)
    edges = graph.synapses.tocoo()
    pairs = {"pre_root_id": graph.root_id[edges.col], "post_root_id": graph.root_id[edges.row]}
    transmitter = np.where(graph.sign[edges.col] < 0, "GABA", "ACH")
    counts = edges.data.astype(int)
    halves = [
        pd.DataFrame(pairs | {"neuropil": "ME_L", "syn_count": counts - 2, "nt_type": transmitter}),
        pd.DataFrame(pairs | {"neuropil": "LO_L", "syn_count": 2, "nt_type": ""}),
    ]
    side = np.array(["left", "right", "center"])[graph.side]
    types = graph.type_names[graph.cell_type]
    ids = {"root_id": graph.root_id}
    placed = ~np.isnan(graph.column[:, 0])
    p, q = np.nan_to_num(graph.column).astype(int).T
    tables = {
        "connections_princeton": pd.concat(halves),
        "classification": pd.DataFrame(
            ids | {"flow": "", "super_class": graph.class_names[graph.super_class], "side": side}
        ),
        "consolidated_cell_types": pd.DataFrame(
            ids | {"primary_type": types, "additional_type(s)": "a, b"}
        ),
        "column_assignment": pd.DataFrame(
            ids | {"hemisphere": side, "type": types, "p": p, "q": q}
        )[placed],
    }
    for name, table in tables.items():
        packing = {"method": "gzip", "compresslevel": 1} if suffix.endswith("gz") else None
        table.to_csv(folder / f"{name}{suffix}", index=False, compression=packing)
    return folder
