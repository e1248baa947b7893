"""MobileNetV2 (Sandler et al., 2018) at width 1, up to its pooled features."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

FEATURES = 1280
PRETRAINED = "timm/mobilenetv2_100.ra_in1k"

# Each stage's expansion, channels, blocks and first stride.
_STAGES = (
    (1, 16, 1, 1),
    (6, 24, 2, 2),
    (6, 32, 3, 2),
    (6, 64, 4, 2),
    (6, 96, 3, 1),
    (6, 160, 3, 2),
    (6, 320, 1, 1),
)
_NORM_EPSILON = 1e-5


def _convolution(inputs: int, outputs: int, size: int = 1, stride: int = 1, groups: int = 1) -> nn.Conv2d:
    # Dilation changes nothing in a 1x1 kernel, but on one thread it keeps torch off a much slower routine.
    dilation = 2 if size == 1 else 1
    return nn.Conv2d(inputs, outputs, size, stride, size // 2, dilation, groups)


def _activated(convolution: nn.Conv2d) -> nn.Module:
    return nn.Sequential(convolution, nn.ReLU6(inplace=True))


class _InvertedResidual(nn.Module):
    def __init__(self, inputs: int, outputs: int, expansion: int, stride: int) -> None:
        super().__init__()
        wide = inputs * expansion
        self.layers = nn.Sequential(
            *([_activated(_convolution(inputs, wide))] if expansion > 1 else []),
            _activated(_convolution(wide, wide, 3, stride, groups=wide)),
            _convolution(wide, outputs),
        )
        self.has_shortcut = stride == 1 and inputs == outputs

    def forward(self, maps: Tensor) -> Tensor:
        return self.layers(maps).add_(maps) if self.has_shortcut else self.layers(maps)


class MobileNetV2(nn.Module):
    """Maps (frames, 3, height, width) to (frames, 1280).

    It is frozen, so each batch normalisation is folded into the convolution before it, which is faster.
    """

    def __init__(self) -> None:
        super().__init__()
        layers, inputs = [_activated(_convolution(3, 32, 3, 2))], 32
        for expansion, outputs, blocks, stride in _STAGES:
            for block in range(blocks):
                layers.append(_InvertedResidual(inputs, outputs, expansion, 1 if block else stride))
                inputs = outputs
        self.layers = nn.Sequential(*layers, _activated(_convolution(inputs, FEATURES)))
        self.requires_grad_(False)
        for weights in self.parameters():
            if weights.dim() == 4:
                weights.data = weights.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor) -> Tensor:
        return self.layers(images.contiguous(memory_format=torch.channels_last)).mean((2, 3))

    def load_pretrained(self, published: dict[str, Tensor]) -> None:
        """Take the weights of PRETRAINED. All of them must fit, but for the ImageNet classifier."""
        left = dict(published)
        convolutions = [(name, part) for name, part in self.named_modules() if isinstance(part, nn.Conv2d)]
        state = {}
        for (name, _), (convolution, norm) in zip(convolutions, _published_names(), strict=True):
            gain = left.pop(f"{norm}.weight") / (left.pop(f"{norm}.running_var") + _NORM_EPSILON).sqrt()
            state[f"{name}.weight"] = left.pop(f"{convolution}.weight") * gain.view(-1, 1, 1, 1)
            state[f"{name}.bias"] = left.pop(f"{norm}.bias") - left.pop(f"{norm}.running_mean") * gain
        if unused := [key for key in left if "classifier" not in key and "num_batches" not in key]:
            raise ValueError(f"MobileNetV2 has no place for {unused[0]}")
        self.load_state_dict(state)


def download_pretrained() -> dict[str, Tensor]:
    """The ImageNet weights, from huggingface.co or its local cache."""
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    return load_file(hf_hub_download(PRETRAINED, "model.safetensors"))


def _published_names() -> Iterator[tuple[str, str]]:
    """Each convolution and its normalisation in PRETRAINED, in the order they run."""
    yield "conv_stem", "bn1"
    for stage, (expansion, _, blocks, _) in enumerate(_STAGES):
        names = ("conv_pw", "conv_dw", "conv_pwl") if expansion > 1 else ("conv_dw", "conv_pw")
        for block in range(blocks):
            for place, name in enumerate(names, 1):
                yield f"blocks.{stage}.{block}.{name}", f"blocks.{stage}.{block}.bn{place}"
    yield "conv_head", "bn2"
