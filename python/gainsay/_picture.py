"""A picture that a notebook shows."""

from dataclasses import dataclass, field

# The program gives a PNG two pixels for each unit of its size.
DENSITY = 2


@dataclass(frozen=True)
class Picture:
    """The bytes of a file, whose `format` is `"png"` or `"svg"`."""

    format: str
    data: bytes = field(repr=False)

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        if self.format != "png":
            return None
        width = int.from_bytes(self.data[16:20], "big")
        return self.data, {"width": width // DENSITY}
