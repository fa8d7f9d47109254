"""Checks the value of each argument that a layer can have."""

from quizapp.maths.windows import per_axis, to_padding, to_sizes, to_whole
from quizapp.text import Refusal, formula, msg

IGNORED = frozenset(
    {"inplace", "p", "dim", "alpha", "lambd", "negative_slope", "approximate", "beta", "threshold"}
    | {"min_val", "max_val", "lower", "upper", "value", "eps", "momentum", "track_running_stats"}
    | {"return_indices", "count_include_pad", "divisor_override"}
)
"""Arguments that change neither a shape nor the number of trainable parameters."""

_MAX_FEATURES = 10**12
_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")
BARE_WORDS = {word: word for word in ("same", "valid", *_PADDING_MODES)}
"""`print(model)` leaves out their quotation marks."""


def read_setting(layer: str, name: str, value: object, dimensions: int) -> object:
    try:
        setting = _read(layer, name, value)
    except Refusal as refusal:
        raise Refusal(formula("{}: {}", name, refusal.message)) from refusal
    if not isinstance(setting, tuple):
        return setting
    # As in PyTorch, a lone number in brackets stands for every axis.
    if len(setting) == 1 and isinstance(setting[0], int):
        return setting[0]
    return per_axis(name, setting, dimensions)


def _read(layer: str, name: str, value: object) -> object:
    if any(isinstance(each, float) for each in (value if isinstance(value, tuple) else [value])):
        raise Refusal(msg("Expected a whole number."))  # PyTorch too refuses 28 / 2.
    match name:
        case "stride" if value is None and "Pool" in layer:
            return None
        case "kernel_size" | "stride" | "dilation":
            return to_sizes(value)
        case "padding" if "Transpose" not in layer:
            return to_padding(value)
        case "padding" | "output_padding":
            return to_sizes(value, lowest=0)
        case "output_size" if isinstance(value, tuple):
            return tuple([size if size is None else to_whole(size) for size in value])
        case "start_dim" | "end_dim":
            return to_whole(value, lowest=-9, highest=9)
        case "bias" | "affine" | "ceil_mode":
            return bool(_one_of((True, False, None), value))
        case "padding_mode":
            return _one_of(_PADDING_MODES, value)
    return to_whole(value, highest=_MAX_FEATURES)


def _one_of(options: tuple[object, ...], value: object) -> object:
    if value not in options:
        listed = ", ".join(repr(option) for option in options if option is not None)
        raise Refusal(msg("Use one of {options}.", options=listed))
    return value
