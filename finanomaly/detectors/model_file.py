"""The model file: a zip of a JSON manifest and NumPy arrays. Nothing in it can run."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from finanomaly.detectors.model import Model
from finanomaly.detectors.plain_data import Array, from_plain, to_plain
from finanomaly.detectors.registry import detector_class
from finanomaly.detectors.settings import with_changes
from finanomaly.errors import InputError
from finanomaly.files import write_atomically

FORMAT, FORMAT_VERSION, MANIFEST = "finanomaly-model", 1, "manifest.json"
MOST_UNPACKED_BYTES = 512 * 2**20
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
    *(LookupError, TypeError, ValueError),
)


def model_to_bytes(model: Model) -> bytes:
    """The same model always gives the same bytes."""
    arrays: list[Array] = []
    header = {"format": FORMAT, "version": FORMAT_VERSION, "detector": model.detector.name}
    members = {MANIFEST: json.dumps(header | {"model": to_plain(model, arrays)}).encode()}
    for number, array in enumerate(arrays):
        np.save(saved := io.BytesIO(), array, allow_pickle=False)
        members[f"arrays/{number}.npy"] = saved.getvalue()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def model_from_bytes(content: bytes) -> Model:
    if not content.startswith(b"PK"):
        raise InputError("This is not a finanomaly model: a model is a zip file.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _unpack(archive, _manifest(archive))
    except _DAMAGE as error:
        raise InputError(f"The model file is damaged ({error}). Get a new copy.") from error


def save_model(model: Model, path: str | Path) -> None:
    write_atomically(Path(path), model_to_bytes(model))


def load_model(path: str | Path) -> Model:
    return model_from_bytes(Path(path).read_bytes())


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise InputError(f"The model unpacks to over {MOST_UNPACKED_BYTES // 2**20} MiB.")
    manifest = json.loads(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError("This is not a finanomaly model: the zip has no model manifest.")
    if manifest["version"] > FORMAT_VERSION:
        raise InputError(
            f"The model is in format version {manifest['version']}, from a newer finanomaly; "
            f"this one reads up to version {FORMAT_VERSION}. Upgrade to open it."
        )
    return manifest


def _unpack(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Model:
    def array(number: int) -> Array:
        saved = io.BytesIO(archive.read(f"arrays/{number}.npy"))
        return np.lib.format.read_array(saved, allow_pickle=False)

    kinds = get_type_hints(Model) | {"detector": detector_class(manifest["detector"])}
    names = [entry.name for entry in fields(Model)]
    plain = manifest["model"]
    model = Model(**{name: from_plain(kinds[name], plain[name], array) for name in names})
    # A network is built to its settings, so one out of range could exhaust memory.
    with_changes(model.detector.settings, asdict(model.detector.settings))
    return model
