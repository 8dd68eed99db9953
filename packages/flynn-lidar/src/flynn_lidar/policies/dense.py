"""The baselines with a GRU: the paper's two CNNs, and a small one with no eyes."""

from importlib.metadata import PackageNotFoundError, version
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from .._shared.errors import InputError
from ..world.observation import Observation
from ..world.scene import EYE_PIXELS
from .base import BODY_SENSES, Policy, mlp
from .convolutions import speed_up

BACKBONES = {
    "efficientnet": "efficientnet_b0.ra_in1k",
    "mobilenet": "mobilenetv3_large_100.ra_in1k",
}
_SIDE = 30
_GREY_MEAN, _GREY_DEVIATION = 0.449, 0.226


class Gru(Policy):
    """LiDAR, goal and touch into a GRU. Under ``paper``, touch does not say which side."""

    def __init__(self, *, preset: str = "default", units: int = 64, seen: int = 0) -> None:
        super().__init__()
        self._paper = preset == "paper"
        self.state_size = self.feature_count = units
        self.gru = nn.GRU(seen + sum(BODY_SENSES) - self._paper, units)
        self.readout = mlp(units, 128, 2)

    def see(self, pictures: Tensor) -> Tensor:
        return pictures

    def forward(self, senses: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        lidar, goal, touch, pictures = senses.tensor_split(np.cumsum(BODY_SENSES).tolist(), -1)
        if self._paper:
            touch = touch.amax(-1, keepdim=True)
        else:
            # The same emphasis on near things that the connectome's BM_Vib cells start with.
            lidar = 2 + 2 * torch.tanh(6 * (lidar - 0.95))
        features, last = self.gru(
            torch.cat([self.see(pictures), lidar, goal, touch], -1), state[None]
        )
        return features, last[0]


class Cnn(Gru):
    """Both eyes as one 30x60 picture, through an ImageNet backbone, into a 256-unit GRU."""

    uses_eyes = True

    def __init__(self, name: str, *, preset: str = "default", pretrained: bool = True) -> None:
        backbone = _backbone(BACKBONES[name], pretrained=pretrained)
        super().__init__(preset=preset, units=256, seen=backbone.num_features)
        # MobileNet's 1,280-wide head is left out, as in the paper.
        if name == "mobilenet":
            backbone.conv_head = nn.Identity()
        if self._paper:
            backbone.conv_stem.reset_parameters()
        speed_up(backbone)
        self.backbone = backbone.to(memory_format=torch.channels_last)
        self._darkness: dict[torch.Size, Tensor] = {}
        edges = np.linspace(0, EYE_PIXELS, _SIDE + 1)
        overlap = np.diff(np.clip(edges[:, None] - np.arange(EYE_PIXELS), 0, 1), axis=0)
        self._shrink = torch.tensor(overlap * _SIDE / EYE_PIXELS, dtype=torch.float32)

    def look(self, observation: Observation) -> np.ndarray:
        small = self._shrink @ torch.from_numpy(observation.eye_columns).float() @ self._shrink.T
        return small.flatten(1, 2).transpose(1, 2).flatten(1).numpy() / 255

    def see(self, pictures: Tensor) -> Tensor:
        if self.training or torch.is_grad_enabled() or pictures.any():
            return self._features(pictures)
        # A blind batch sees the same at every step.
        if pictures.shape not in self._darkness:
            self._darkness[pictures.shape] = self._features(pictures)
        return self._darkness[pictures.shape]

    def train(self, mode: bool = True) -> Self:
        self._darkness.clear()
        return super().train(mode)

    def _features(self, pictures: Tensor) -> Tensor:
        batch = (pictures.reshape(-1, 1, _SIDE, 2 * _SIDE) - _GREY_MEAN) / _GREY_DEVIATION
        maps = self.backbone.forward_features(batch)
        return maps.mean((2, 3)).unflatten(0, pictures.shape[:2])

    def learning_rates(self) -> dict[str, float]:
        return {"": 1 / 3} if self._paper else {"backbone": 0.5}


def _backbone(name: str, *, pretrained: bool) -> Any:
    try:
        import timm
    except (ImportError, RuntimeError, AttributeError, OSError) as error:
        try:
            found = f"torch {version('torch')} and torchvision {version('torchvision')}"
        except PackageNotFoundError:
            found = f"torch {version('torch')} and no torchvision"
        raise InputError(
            f"the CNNs need timm, which did not import beside {found} ({error}); install "
            "flynn-lidar's `cnn` extra, with torch and torchvision from one release"
        ) from error
    try:
        return timm.create_model(name, pretrained=pretrained, in_chans=1, num_classes=0)
    except Exception as error:  # The hub's client has no common base for its errors.
        raise InputError(
            f"cannot get ImageNet weights (model.safetensors of timm/{name}); run `hf download "
            f"timm/{name}` while online, or point HF_HUB_CACHE at a copy: {error}"
        ) from error
