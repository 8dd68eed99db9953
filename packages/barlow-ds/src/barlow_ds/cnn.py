"""The convolutional network that the paper compares itself with. It needs ``barlow-ds[cnn]``."""

import numpy as np

from ._shared.errors import InputError

try:
    import torch
    from torch import nn
except ModuleNotFoundError:
    raise InputError("the CNN needs torch: pip install 'barlow-ds[cnn]'") from None

LEARNING_RATE = 0.005
_BATCH = 128


def build() -> nn.Module:
    """16 and 32 maps of 3x3, then a dense layer on 8x8x32. The two frames are its channels."""
    network = nn.Sequential(
        *(nn.Conv2d(2, 16, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Conv2d(16, 32, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(8 * 8 * 32, 8)),
    )
    # Several times faster on a CPU than the default layout.
    return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]


def train(
    before: np.ndarray, after: np.ndarray, direction_deg: np.ndarray, *, samples: int, seed: int
) -> nn.Module:
    """Fit a new network to boolean ``(n, 32, 32)`` stacks with Adam, showing it ``samples``."""
    pairs, labels = _pairs(before, after), torch.from_numpy(direction_deg // 45)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = build()
        optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
        epochs = [torch.randperm(len(pairs)) for _ in range(samples // len(pairs) + 1)]
        for batch in torch.cat(epochs)[:samples].split(_BATCH):
            optimiser.zero_grad()
            loss = nn.functional.cross_entropy(network(pairs[batch].float()), labels[batch])
            loss.backward()
            optimiser.step()
    return network.eval()


@torch.inference_mode()
def predict(network: nn.Module, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The network's direction for each pair, in degrees."""
    batches = _pairs(before, after).split(_BATCH)
    return 45.0 * torch.cat([network(batch.float()).argmax(1) for batch in batches]).numpy()


def _pairs(before: np.ndarray, after: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.stack([before, after], axis=-1)).permute(0, 3, 1, 2)
