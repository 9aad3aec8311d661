"""Many ints side by side in one long int, so that one multiplication does the work of many."""


def packed(values: list[int], width: int) -> int:
    """Σ values[k]·256^(width·k). A multiple or a sum of these is that of every value at once."""
    half = 1 << (8 * width - 1)  # Added to each value, since bytes hold no sign.
    data = b"".join([(value + half).to_bytes(width, "little") for value in values])
    return int.from_bytes(data, "little") - _halves(len(values), width)


def unpacked(total: int, count: int, width: int) -> list[int]:
    """The first so many values of a packed integer."""
    half, size, from_bytes = 1 << (8 * width - 1), count * width, int.from_bytes
    data = ((total + _halves(count, width)) & ((1 << 8 * size) - 1)).to_bytes(size, "little")
    return [from_bytes(data[k : k + width], "little") - half for k in range(0, size, width)]


def _halves(count: int, width: int) -> int:
    return int.from_bytes((bytes(width - 1) + b"\x80") * count, "little")
