"""Labels and authors as file names that are safe on every system, and back."""

import re
import unicodedata
from urllib.parse import unquote

_LONGEST = 120  # bytes, well inside every file system's 255
_RESERVED = r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|\Z)"  # Windows' devices
_CLUTTER = r"(?:thumbs\.db|desktop\.ini|__macosx)\Z"  # readers pass over these
_ALWAYS = rf"\A(?={_RESERVED}|{_CLUTTER}).|\A[. ]|[. ]\Z|[\ud800-\udfff]"
UNSAFE_IN_LABEL = re.compile(rf'{_ALWAYS}|[\x00-\x1f\x7f-\x9f<>:"/\\|?*%]', re.IGNORECASE)
UNSAFE_IN_FILE = re.compile(rf"{_ALWAYS}|\A-|[^\w.\-\xa1-\U0010ffff]", re.IGNORECASE)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def escape(name: str, unsafe: re.Pattern[str] = UNSAFE_IN_LABEL) -> str:
    """Write each unsafe character as %XX."""
    return unsafe.sub(
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="surrogatepass")),
        name,
    )


def unescape(name: str, unsafe: re.Pattern[str] = UNSAFE_IN_LABEL) -> str:
    """Undo `escape`. A name that it could not have written, such as `100%`, stays as it is."""
    original = unquote(name) if "%" in name else name
    return original if original != name and escape(original, unsafe) == name else name


class Namer:
    """Hands out names that differ even where the file system ignores case."""

    def __init__(self, unsafe: re.Pattern[str]) -> None:
        self._unsafe = unsafe
        self._uses: dict[str, int] = {}

    def __call__(self, wanted: str) -> str:
        stem = escape(wanted, self._unsafe).encode()[:_LONGEST].decode(errors="ignore")
        name = stem = stem.rstrip(". ")
        while _folded(name) in self._uses:
            self._uses[_folded(stem)] += 1
            name = f"{stem}~{self._uses[_folded(stem)]}"
        self._uses[_folded(name)] = 1
        return name


def _folded(name: str) -> str:
    return nfc(name.upper().casefold())
