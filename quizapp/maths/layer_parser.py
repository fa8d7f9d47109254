"""Reads one layer as it is written in PyTorch, or as `print(model)` prints it."""

import ast
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache, partial
from typing import NamedTuple

from quizapp.maths.layer_settings import BARE_WORDS, IGNORED, read_setting
from quizapp.maths.layers import (
    AdaptivePool,
    BatchNorm,
    Conv,
    ConvTranspose,
    Flatten,
    Layer,
    Linear,
    PassThrough,
    Pool,
)
from quizapp.maths.literals import dotted_name, excerpt, parse_python, plain, value_of
from quizapp.text import Refusal, msg

MAX_LAYER_LENGTH = 500
PLACEMENT = ("device", "dtype")
"""Arguments that say where a layer lives. They are usually variables, and are not read."""


class _Signature(NamedTuple):
    build: Callable[..., Layer]
    arguments: str
    """In PyTorch's order."""
    required: int = 0
    dimensions: int = 1


_FILTERS = "in_channels out_channels kernel_size stride padding"
_POOL = "kernel_size stride padding"
_PASS_THROUGH = {
    "inplace": "ReLU ReLU6 SELU SiLU Mish Hardsigmoid Hardswish",
    "": "Sigmoid Tanh LogSigmoid Softsign Tanhshrink Softmax2d Identity",
    "p inplace": "Dropout Dropout1d Dropout2d AlphaDropout FeatureAlphaDropout",
    "dim": "Softmax LogSoftmax Softmin",
    "alpha inplace": "ELU CELU",
    "lambd": "Hardshrink Softshrink",
    "negative_slope inplace": "LeakyReLU",
    "approximate": "GELU",
    "beta threshold": "Softplus",
    "min_val max_val inplace": "Hardtanh",
    "lower upper inplace": "RReLU",
    "threshold value inplace": "Threshold",
}
_SPATIAL: dict[str, tuple[Callable[..., Layer], str, int]] = {
    "Conv": (Conv, f"{_FILTERS} dilation groups bias padding_mode", 3),
    "ConvTranspose": (ConvTranspose, f"{_FILTERS} output_padding groups bias dilation", 3),
    "MaxPool": (Pool, f"{_POOL} dilation return_indices ceil_mode", 1),
    "AvgPool": (
        partial(Pool, mode="avg"),
        f"{_POOL} ceil_mode count_include_pad divisor_override",
        1,
    ),
    "AdaptiveAvgPool": (AdaptivePool, "output_size", 1),
    "AdaptiveMaxPool": (partial(AdaptivePool, mode="max"), "output_size return_indices", 1),
    "BatchNorm": (BatchNorm, "num_features eps momentum affine track_running_stats bias", 1),
}
SIGNATURES = {
    "Flatten": _Signature(Flatten, "start_dim end_dim"),
    "Linear": _Signature(Linear, "in_features out_features bias", 2),
    **{
        f"{stem}{n}d": _Signature(partial(build, dimensions=n), arguments, required, n)
        for stem, (build, arguments, required) in _SPATIAL.items()
        for n in (1, 2)
    },
    **{
        name: _Signature(partial(PassThrough, kind=name), arguments)
        for arguments, names in _PASS_THROUGH.items()
        for name in names.split()
    },
}


@lru_cache(maxsize=8192)
def parse_layer(text: str) -> Layer:
    """Reads `nn.Conv2d(3, 16, kernel_size=5)` and the like, or raises a `Refusal`."""
    if len(text) > MAX_LAYER_LENGTH:
        raise Refusal(msg("A layer may have at most {limit} characters.", limit=MAX_LAYER_LENGTH))
    match parse_python(plain(text).strip()):
        # The first form ends in a comma, as a line from a list of layers does.
        case ast.Module([ast.Expr(ast.Tuple([node])) | ast.Expr(node)]):
            call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
            if name := class_name(call):
                return _build(name, call)
    raise not_a_layer(text)


def class_name(call: ast.Call) -> str:
    return dotted_name(call.func).removeprefix("torch.").removeprefix("nn.")


def not_a_layer(source: ast.AST | str) -> Refusal:
    return Refusal(
        msg("“{text}” is not a layer such as Conv2d(3, 16, kernel_size=5).", text=excerpt(source))
    )


def _build(name: str, call: ast.Call) -> Layer:
    if name not in SIGNATURES:
        raise unknown_layer(name)
    signature = SIGNATURES[name]
    settings = {}
    for argument, node in _bind(name, signature, call).items():
        value = value_of(node, BARE_WORDS)
        if argument not in IGNORED:
            settings[argument] = read_setting(name, argument, value, signature.dimensions)
    return signature.build(**settings)


def _bind(name: str, signature: _Signature, call: ast.Call) -> dict[str, ast.expr]:
    arguments = signature.arguments.split()
    if len(call.args) > len(arguments):
        raise Refusal(msg("{layer} has too many arguments.", layer=name))
    bound = dict(zip(arguments, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg in PLACEMENT:
            continue
        if keyword.arg is None or keyword.arg not in arguments:
            unknown = excerpt(keyword.arg or keyword)
            raise Refusal(msg("{layer} has no argument “{name}”.", layer=name, name=unknown))
        if keyword.arg in bound:
            raise Refusal(msg("{layer} gets {name} twice.", layer=name, name=keyword.arg))
        bound[keyword.arg] = keyword.value
    for argument in arguments[: signature.required]:
        if argument not in bound:
            raise Refusal(msg("{layer} needs the argument {name}.", layer=name, name=argument))
    return bound


def unknown_layer(name: str) -> Refusal:
    spellings = {known.lower(): known for known in SIGNATURES}
    # Conv3d or PReLU is no misspelling, though each is one letter from a known layer.
    real = name.endswith("3d") or name in ("PReLU", "GLU") or name.startswith("Lazy")
    if not real and (close := get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)):
        return Refusal(
            msg(
                "There is no layer “{name}”. Did you mean {other}?",
                name=excerpt(name),
                other=spellings[close[0]],
            )
        )
    return Refusal(
        msg(
            "The layer “{name}” is not supported. You can use 1D and 2D convolution, pooling and "
            "batch norm, Flatten, Linear, dropout, and activations without parameters.",
            name=excerpt(name),
        )
    )
