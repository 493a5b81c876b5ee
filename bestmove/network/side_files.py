"""Merges ONNX external data, the weights that an exporter put in side files, into the model."""

from pathlib import Path

import onnx
from onnx.external_data_helper import (
    ExternalDataInfo,
    load_external_data_for_tensor,
    uses_external_data,
)

from bestmove.errors import InvalidModel, TooLarge, quote
from bestmove.lfs import refuse_lfs_pointer
from bestmove.network.graph import parse, parts


def fold_in(model: bytes, folder: Path, most: int) -> bytes:
    """The model with its side files merged in, up to `most` bytes; unchanged if it has none."""
    proto, size = parse(model), len(model)
    tensors = [p for p in parts(proto) if isinstance(p, onnx.TensorProto) and uses_external_data(p)]
    for tensor in tensors:
        try:
            where = ExternalDataInfo(tensor)
            file = _side_file(folder, where.location)
            if (size := size + (where.length or file.stat().st_size)) > most:
                raise TooLarge(f"A model may take {most // 2**20} MiB, with its side files.")
            load_external_data_for_tensor(tensor, str(folder))
            tensor.ClearField("data_location")  # some releases of onnx leave these to the caller
            tensor.ClearField("external_data")
            onnx.checker.check_tensor(tensor)
        except (ValueError, onnx.checker.ValidationError) as error:
            raise InvalidModel(
                f"The side file does not hold the tensor {quote(tensor.name)}: it is cut off, or "
                f"from another export. {error}"
            ) from None
    return proto.SerializeToString() if tensors else model


def _side_file(folder: Path, location: str) -> Path:
    """The checked path of a side file, so that no model can publish a nearby secret as weights."""
    file = folder / location
    if Path(location).is_absolute() or any(part[0] == "." for part in Path(location).parts):
        raise InvalidModel(
            f"The model takes its weights from {quote(location)}. A side file must be in the "
            "model's own folder, and not hidden."
        )
    if file.resolve() != folder.resolve() / location or (
        file.is_file() and file.stat().st_nlink > 1
    ):
        raise InvalidModel(
            f"The side file {quote(location)} is a link, which could lead to any file. Put a copy "
            "beside the model instead."
        )
    if not file.is_file():
        raise InvalidModel(
            f"The model's weights are in the side file {quote(location)}, which is not beside it. "
            "Copy that file too, under this name."
        )
    with file.open("rb") as opened:
        refuse_lfs_pointer(opened.read(64), f"The side file {quote(location)}")
    return file
