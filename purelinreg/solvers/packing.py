"""Many ints side by side in one long int, so that one multiplication does the work of many."""


def packed(values: list[int], width: int) -> int:
    """Σ values[k]·256^(width·k). Adding or scaling packed ints adds or scales every value."""
    half = 1 << (8 * width - 1)  # Added to each value, since bytes hold no sign.
    data = b"".join([(value + half).to_bytes(width, "little") for value in values])
    return int.from_bytes(data, "little") - _biases(len(values), width)


def unpacked(total: int, count: int, width: int) -> list[int]:
    """The first count values of a packed integer, in which each takes width bytes."""
    half, size, from_bytes = 1 << (8 * width - 1), count * width, int.from_bytes
    data = ((total + _biases(count, width)) & ((1 << 8 * size) - 1)).to_bytes(size, "little")
    return [from_bytes(data[k : k + width], "little") - half for k in range(0, size, width)]


def _biases(count: int, width: int) -> int:
    return int.from_bytes((bytes(width - 1) + b"\x80") * count, "little")
