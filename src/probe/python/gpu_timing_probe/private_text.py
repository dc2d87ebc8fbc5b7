"""Finds addresses, hosts, data files, keys and long numbers in a text.

private-text.ts and plain-names.ts in src/recording/sharing/ have the same rules, and a test compares them.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Callable

from .long_numbers import is_long_number

MASK = "\u2026"
# These end the name of a host or of a data file, and hardly ever that of a layer.
PRIVATE_ENDINGS = (
    r"com|org|edu|gov|io|ai|co|ru|cn|de|uk|biz|xyz|internal|intranet|corp|lan|localdomain|svc|example|"
    r"csv|tsv|jsonl?|parquet|arrow|txt|np[yz]|pth?|ckpt|safetensors|gguf|onnx|h5|hdf5|pkl|pickle|tfrecords?|"
    r"sqlite|tar|gz|zip|zst|jpe?g|png|tiff?|wav|flac|mp[34]|dcm|nii|xlsx?|docx?|pdf|ya?ml"
)
# Long names in machine learning nearly always hold one of these stems, and random keys nearly never do.
COMMON_STEM = re.compile(
    r"attention|attn|norm|conv|embed|forward|backward|coder|linear|layer|block|former|pool|process|loss|kernel|"
    r"gemm|tion|model|head|size|func|data|tensor|config|output|input|image|text|token|scale|sampl|train|grad|"
    r"causal|masked|vision|backbone|quantiz|expert|router|multi|hybrid|dense|mobile|speech|wav2vec|mlp|moe|net|neck",
    re.IGNORECASE,
)
MANGLED_SYMBOL = re.compile(r"(_Z[N\dL]\w*|\?[?\w$]+@[?\w$@<>]*)(\.kd)?")
HOST_OR_CREDENTIAL = re.compile(
    r"\b(ip|ec2)[-_]\d+[-_]\d|(?<!\d)\d{1,3}(-\d{1,3}){3}(?!\d)|\b(node|host|server|srv|dgx|pod|vm)-?\d\d|"
    r"localhost|(bearer|passw(or)?d|secret|api[ _-]?key)[ _-]+\w|([A-Z\d]{4,5}-){3}[A-Z\d]{4}",
    re.IGNORECASE,
)
MAX_PLAIN_LENGTH, MAX_PLAIN_WORDS = 80, 6


def is_word(piece: str) -> bool:
    """Whether it can be pronounced: it has a vowel, and no five consonants in a row."""
    return not piece.isupper() and bool(
        re.fullmatch(r"(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}", piece.lower())
    )


def is_key(run: str) -> bool:
    """Whether an unbroken run of letters and digits is random, unlike "Conv2dNormActivation"."""
    if re.fullmatch(r"(?=.*\d)(?=.*[a-f])[\da-f]{12,}", run.lower()):
        return True
    if len(run) < 16 or re.fullmatch(r"[a-z]{0,12}[\dx]+", run):
        return False
    words = [piece for piece in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run) if is_word(piece)]
    letters = len("".join(words))
    if COMMON_STEM.search(run):
        return len(run) >= 32 and letters < len(run) / 2
    # Any other name must read as words in camel case.
    has_rare_letters = len(re.findall(r"[jqxz]", run.lower())) > 2
    return (
        not re.search(r"[A-Z][a-z]", run) or has_rare_letters or letters < max(0.7 * len(run), 4 * len(words))
    )


# In order, these match: an e-mail address, an IPv4 address, an IPv6 or MAC address, a host or a data file,
# and a UUID.
PRIVATE_PATTERNS = (
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+",
    r"(?<!\d)\d{1,3}(\.\d{1,3}){3}(?!\d)",
    r"(?<![\w:])([2f][\da-f]{3}:[\da-f:]*:[\da-f]*|([\da-f]{2}:){5}[\da-f]{2})(?![\w:])",
    rf"(?<![\w.-])[\w.-]+\.({PRIVATE_ENDINGS})(?![a-z\d])[\w.-]*",
    r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}",
)


def mask_matches(pattern: str, is_private: Callable[[str], bool], text: str) -> str:
    return re.sub(pattern, lambda match: MASK if is_private(match[0]) else match[0], text)


def mask_private_text(text: str) -> str:
    # A mangled C++ symbol is left alone, because all of it looks like keys and addresses.
    if not MANGLED_SYMBOL.fullmatch(text):
        for pattern in PRIVATE_PATTERNS:
            text = re.sub(pattern, MASK, text, flags=re.IGNORECASE)
        text = mask_matches(r"[A-Za-z0-9]{12,}", is_key, text)
    return mask_matches(r"[0-9]{9,}", is_long_number, text)


def mask_file_name(name: str) -> str:
    """Keeps the extension. Dotted words before it, as in ivan.petrov.py, may name a user or a host."""
    stem = re.sub(r"\.(py[wx]?|ipynb)$", "", name)
    return re.sub(r"[\w.-]*[^\W\d]\.[^\W\d]{2}[\w.-]*", MASK, mask_private_text(stem)) + name[len(stem) :]


def has_grouped_number(name: str) -> bool:
    """Finds a phone or card number. The sizes in "mlp_1024_4096_1024" pass, being multiples of 8."""
    numbers = [re.split(r"\D+", number) for number in re.findall(r"\d+(?:[ _,()-]+\d+)+", name)]
    return any(
        len("".join(groups)) >= 9 and any(len(group) > 1 and int(group) % 8 for group in groups)
        for groups in numbers
    )


def has_split_key(name: str) -> bool:
    """Finds a key in base64url, whose dashes and underscores would hide it from is_key()."""
    runs = re.findall(r"[\w-]{16,}", name, flags=re.ASCII)
    return any(
        len(re.findall(r"[a-z\d][A-Z]", run)) >= 3 and is_key(re.sub(r"[_-]", "", run)) for run in runs
    )


def is_plain_name(name: str) -> bool:
    """Whether the name of a module, in any alphabet, gives nothing away."""
    return (
        0 < len(name) <= MAX_PLAIN_LENGTH
        and len(re.split(r" +(?=[^\W_])", name)) <= MAX_PLAIN_WORDS
        and all(unicodedata.category(char)[0] in "LMN" or char in "_ &+,'()[]#*-" for char in name)
        and mask_private_text(name) == name
        and not (HOST_OR_CREDENTIAL.search(name) or has_grouped_number(name) or has_split_key(name))
    )
