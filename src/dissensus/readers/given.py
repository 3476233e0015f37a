"""What a public function was given, as a data object. Readers load only where needed."""

from collections.abc import Mapping
from typing import Any

from dissensus.data.annotations import Annotations
from dissensus.data.consultation import Consultation
from dissensus.errors import InputError
from dissensus.hints import Option


def as_consultation(given: Any, reading: Mapping[str, Any]) -> Consultation:
    if isinstance(given, Consultation):
        check_unused(reading)
        return given
    from dissensus.readers.consultations.read import read_consultation

    return read_consultation(given, **reading)


def as_annotations(given: Any, reading: Mapping[str, Any]) -> Annotations:
    if isinstance(given, Annotations):
        check_unused(reading)
        return given
    from dissensus.readers.labels.read import read_labels

    return read_labels(given, **reading)


def check_unused(reading: Mapping[str, Any]) -> None:
    for name in reading:
        cause = Option(name), " is no option for votes that have been read already"
        raise InputError(cause, "Leave it out, or give a path or a frame in their place")
