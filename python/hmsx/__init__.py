"""Phylogenetic likelihoods and their exact gradients, on CPUs and GPUs."""

from ._devices import Device, devices
from ._errors import ArgumentError, DeviceError, Error, NotFiniteError, OutOfMemoryError
from ._library import version as _version
from ._likelihood import Gradient, Likelihood

__version__ = _version()

__all__ = [
    "ArgumentError",
    "Device",
    "DeviceError",
    "Error",
    "Gradient",
    "Likelihood",
    "NotFiniteError",
    "OutOfMemoryError",
    "devices",
]
