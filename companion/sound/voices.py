"""Speech engines. Each is a separate program, and gets its text on standard input."""

import hashlib
import importlib.util
import io
import os
import shutil
import subprocess
import sys
import tempfile
import wave
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np

from companion.errors import CompanionError
from companion.files.places import Places
from companion.files.plain import replace_file
from companion.files.settings import Sound
from companion.sound.effects import RATE_HZ
from companion.text import printable

ESPEAK_TIMEOUT_S = 10.0
WORDS_A_MINUTE = 160
MOST_CACHED_PHRASES = 1500
BACKGROUND_NICENESS = 10
INSTALL_PIPER = 'Install the "piper" extra, or set sound.voice = "espeak"'


class VoiceError(CompanionError):
    """The engine is missing, or gave no speech."""


class Voice(Protocol):
    def render(self, sentence: str) -> bytes:
        """16-bit mono samples at the mixer's rate. Raises VoiceError."""

    def close(self) -> None: ...


def _speakable(text: str) -> str:
    """Both engines take what stands in double brackets for phonemes, and a line for a request."""
    return printable(text).translate(str.maketrans("[]<>", "    ", "…")).strip()


def _samples(wav: bytes) -> bytes:
    try:
        with wave.open(io.BytesIO(wav)) as reader:
            rate_hz, pcm = reader.getframerate(), reader.readframes(len(wav) // 2)
    except (wave.Error, EOFError) as error:
        raise VoiceError("The voice gave no speech. Check its name in the settings") from error
    if rate_hz == RATE_HZ or not pcm:
        return bytes(pcm)
    given = np.frombuffer(pcm, np.int16)
    wanted = np.arange(0, len(given), rate_hz / RATE_HZ)
    return bytes(np.interp(wanted, np.arange(len(given)), given).astype(np.int16))


def _give_way(process: subprocess.Popen[bytes]) -> None:
    """Sampling comes before speech."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, BACKGROUND_NICENESS)


class Espeak:
    def __init__(self, name: str) -> None:
        if not (program := shutil.which("espeak-ng")):
            raise VoiceError("espeak-ng is not installed. Run: sudo apt install espeak-ng")
        self._command = [program, "--stdout", "-b1", f"-s{WORDS_A_MINUTE}", "-v", name]

    def render(self, sentence: str) -> bytes:
        pipe = subprocess.PIPE
        try:
            with subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
                _give_way(process)
                try:
                    wav, _ = process.communicate(_speakable(sentence).encode(), ESPEAK_TIMEOUT_S)
                finally:
                    process.kill()
        except (OSError, subprocess.TimeoutExpired) as error:
            raise VoiceError(f"espeak-ng failed ({error}). Reinstall it") from error
        return _samples(wav)

    def close(self) -> None:
        """Nothing runs between sentences."""


def piper_command() -> list[str]:
    if importlib.util.find_spec("piper"):
        return [sys.executable, "-m", "piper"]
    if program := shutil.which("piper"):
        return [program]
    raise VoiceError(f"Piper is not installed. {INSTALL_PIPER}")


def find_model(name: str, voices: Path) -> Path:
    """A voice is a name in the data folder, an .onnx file, or a folder that holds one."""
    given = Path(name).expanduser()
    found = [
        voices / f"{name}.onnx",
        given,
        *(sorted(given.glob("*.onnx")) if given.is_dir() else ()),
    ]
    if model := next((path for path in found if path.is_file()), None):
        return model
    raise VoiceError(f"The Piper voice {name} is not here. Fetch it with: magic-carpet voice")


def fetch_model(name: str, voices: Path) -> Path:
    if not importlib.util.find_spec("piper"):
        raise VoiceError(f"Piper is not installed. {INSTALL_PIPER}")
    voices.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=voices) as draft:
        command = [
            sys.executable,
            "-m",
            "piper.download_voices",
            "--download-dir",
            draft,
            "--",
            name,
        ]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2]
            raise VoiceError(
                f"{name} could not be fetched ({cause}). Check the name and the network"
            )
        for file in Path(draft).iterdir():
            file.replace(voices / file.name)
    return find_model(name, voices)


class Piper:
    """One process stays running, since a Pi takes seconds to load a voice."""

    def __init__(self, command: list[str], model: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="magic-carpet-")
        command = [*command, "--model", str(model), "--output_dir", self._folder.name]
        pipe, environment = subprocess.PIPE, {**os.environ, "PYTHONUTF8": "1"}
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=environment, bufsize=0
        )
        _give_way(self._process)

    def render(self, sentence: str) -> bytes:
        requests, replies, reply = self._process.stdin, self._process.stdout, b""
        if requests and replies:
            with suppress(OSError):
                requests.write(_speakable(sentence).encode() + b"\n")
            for reply in replies:
                if reply.strip().endswith(b".wav"):
                    [file] = Path(self._folder.name).iterdir()
                    wav = file.read_bytes()
                    file.unlink()
                    return _samples(wav)
        cause = reply.decode(errors="replace").strip()
        raise VoiceError(f"Piper stopped ({cause}). Fetch its voice again with: magic-carpet voice")

    def close(self) -> None:
        with self._process:
            self._process.kill()
        self._folder.cleanup()


class Cached:
    """Keeps a slow voice's sentences on disk. A full disk only makes it slow again."""

    def __init__(self, voice: Voice, name: str, folder: Path) -> None:
        self._voice, self._name, self._folder = voice, name, folder
        with suppress(OSError):
            oldest_first = sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime)
            for file in oldest_first[:-MOST_CACHED_PHRASES]:
                file.unlink()

    def render(self, sentence: str) -> bytes:
        file = self._folder / hashlib.sha256(f"{self._name}\n{sentence}".encode()).hexdigest()[:32]
        with suppress(OSError):
            if pcm := file.read_bytes():
                return pcm
        pcm = self._voice.render(sentence)
        with suppress(OSError):
            replace_file(file, pcm, durable=False)
        return pcm

    def close(self) -> None:
        self._voice.close()


def open_voice(settings: Sound, places: Places) -> Voice | None:
    if settings.voice == "piper":
        model = find_model(settings.piper_voice, places.voices)
        return Cached(Piper(piper_command(), model), model.name, places.phrases)
    return Espeak(settings.espeak_voice) if settings.voice == "espeak" else None
