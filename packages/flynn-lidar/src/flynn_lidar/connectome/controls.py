"""Control graphs: the same neurons, wired without the fly's plan."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from .chance import Chance
from .graph import LEFT, RIGHT, Connectome

_REWIRING = 0.1
_COMMUNITIES = 50
_MAX_SWAP_ROUNDS = 200


def shuffled(graph: Connectome, seed: int) -> Connectome:
    """Deal the edges' sources out afresh. Each neuron keeps its in- and out-degree."""
    chance, matrix = Chance(seed), graph.synapses.tocoo()
    post = matrix.row.astype(np.int64)
    pre = matrix.col[chance.permutation(graph.edges)]
    suspects = np.arange(graph.edges)
    # Two edges between one pair would merge, so swap the second with some other edge's source.
    for _ in range(_MAX_SWAP_ROUNDS):
        pairs = post[suspects] * graph.neurons + pre[suspects]
        repeats = np.delete(suspects, np.unique(pairs, return_index=True)[1])
        if not len(repeats):
            break
        mixed = np.union1d(repeats, chance.integers(graph.edges, len(repeats)))
        pre[mixed] = pre[mixed[chance.permutation(len(mixed))]]
        suspects = np.flatnonzero(np.isin(post, post[mixed], kind="table"))
    synapses = sparse.csr_array((matrix.data, (post, pre)), shape=matrix.shape)
    return replace(graph, name=f"a shuffle of {graph.name}", synapses=synapses)


def _by_hops_to(targets: NDArray[np.int64], matrix: sparse.csr_array) -> NDArray[np.int64]:
    hops = csgraph.dijkstra(matrix, False, targets, unweighted=True, min_only=True)
    return hops.argsort(kind="stable")


def small_world(graph: Connectome, seed: int) -> Connectome:
    """A Watts-Strogatz graph with as many neurons, and about as many edges.

    Each edge has one random direction and a weight from U(0, 1). The eyes, the two groups of
    bristles and the wind cells each lie in their own stretch of the ring, which is what a
    community is there. Readout and LiDAR sites are random. Other nodes take the fly's cell types
    by rank of distance to the readout.
    """
    chance, size = Chance(seed), graph.neurons
    reach = max(round(graph.edges / size), 1)
    near = np.arange(size).repeat(reach)
    far = (near + np.tile(np.arange(1, reach + 1), size)) % size
    anywhere = (near + 1 + chance.integers(size - 1, len(near))) % size
    far = np.where(chance.uniform(len(near)) < _REWIRING, anywhere, far)
    edges = np.where(chance.uniform(len(near)) < 0.5, (near, far), (far, near))
    weights = (1 - chance.uniform(len(near))).astype(np.float32)
    synapses = sparse.csr_array((weights, tuple(edges)), shape=(size, size))

    neuron_at = np.full(size, -1)

    def place(neurons: NDArray[np.int64], nodes: NDArray[np.int64]) -> None:
        free = nodes[neuron_at[nodes] < 0]
        neuron_at[free[chance.permutation(len(free))[: len(neurons)]]] = neurons

    lamina, bristles, wind = graph.lamina(), graph.bristles(), graph.wind(subtypes=True)
    groups = [c[graph.side[c] == side] for c in (lamina, bristles) for side in (LEFT, RIGHT)]
    groups.append(wind)
    spare = (size - sum(map(len, groups))) // len(groups)
    start = 0
    for group in groups:
        place(group, start + np.arange(len(group) + min(spare, size // _COMMUNITIES)))
        start += len(group) + spare
    place(
        np.setdiff1d(np.union1d(graph.descending(), graph.whiskers()), neuron_at), np.arange(size)
    )
    readout_nodes = np.flatnonzero(np.isin(neuron_at, graph.descending()))
    nodes = _by_hops_to(readout_nodes, synapses)
    neurons = _by_hops_to(graph.descending(), graph.synapses)
    neuron_at[nodes[neuron_at[nodes] < 0]] = neurons[~np.isin(neurons, neuron_at)]
    name = f"a small world the size of {graph.name}"
    return replace(graph.reordered(neuron_at), name=name, synapses=synapses)
