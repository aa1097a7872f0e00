"""The list of devices."""

from __future__ import annotations

from ctypes import c_size_t
from dataclasses import dataclass

from . import _library


@dataclass(frozen=True)
class Device:
    name: str
    """For ``Likelihood(device=...)``, such as "cuda:0"."""
    description: str
    is_gpu: bool
    problem: str | None
    """Why it cannot be used, with the remedy."""


def _device(index: int) -> Device:
    info = _library.DeviceInfo()
    _library.get_device_info(index, info)
    return Device(
        name=_library.text(info.name),
        description=_library.text(info.description),
        is_gpu=bool(info.features & _library.DEVICE_GPU),
        problem=_library.text(info.problem) if info.problem else None,
    )


def devices() -> list[Device]:
    """Lists the devices of all plugins, the CPU first."""
    count = c_size_t()
    _library.get_device_count(count)
    return [_device(index) for index in range(count.value)]
