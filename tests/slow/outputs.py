"""Prints, as JSON, what this build gives: a hash for each kernel, and the sample's swings."""

import hashlib

import msgspec

import hogtrack
from tests.kernels.calls import ARGUMENTS, output

if __name__ == "__main__":
    results = {name: hashlib.sha256(output(name)).hexdigest() for name in ARGUMENTS}
    for method in "default", "paper":
        (results[method],) = hogtrack.analyze("samples/swing.mp4", hogtrack.Options(method=method)).swings
    print(msgspec.json.encode(results).decode())
