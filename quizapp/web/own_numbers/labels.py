"""What givens are called. A name that isn't listed here is shown as it is."""

from quizapp.text import Sayable, msg

_LABELS = {
    "amount": msg("Strength"),
    "amplitudes": msg("Amplitudes"),
    "background": msg("Grey of the background"),
    "batch": msg("Batch size"),
    "bias": msg("Bias"),
    "ceil_mode": msg("Keep an incomplete last window"),
    "compared_with": msg("Compare with"),
    "count_include_pad": msg("Padding counts in an average"),
    "dilation": msg("Dilation"),
    "filters": msg("Number of filters"),
    "first": msg("First kernel"),
    "flip": msg("Flip the kernel"),
    "groups": msg("Channel groups"),
    "input": msg("Input"),
    "input_as": msg("Give the input as"),
    "kernel": msg("Kernel"),
    "kernel_size": msg("Kernel size"),
    "layer": msg("Layer"),
    "layers": msg("Layers"),
    "max_parameters": msg("Most parameters allowed"),
    "mode": msg("Pooling"),
    "numbers": msg("Numbers in the question"),
    "order": msg("Order of the options (0 is the right one)"),
    "padding": msg("Padding"),
    "pooling": msg("Pooling"),
    "rate": msg("Learning rate"),
    "relu": msg("Apply ReLU"),
    "second": msg("Second kernel"),
    "shapes": msg("Grey of the figures"),
    "shift": msg("Shift"),
    "signal": msg("Signal"),
    "size": msg("Window size"),
    "stride": msg("Stride"),
    "target": msg("Target"),
    "unwanted": msg("Patches on which it must not fire"),
    "wanted": msg("Patches on which it must fire"),
    "weights": msg("Weights"),
    "with_bias": msg("Ask for a bias too"),
}
_OPTIONS = {
    "": msg("Not used"),
    "max": msg("Max pooling"),
    "avg": msg("Average pooling"),
    "activations": msg("Its own activations"),
    "unshared": msg("Unshared weights"),
    "dense": msg("A dense layer"),
    "tensor": msg("A tensor’s shape"),
    "words": msg("A description in words"),
    "channels_last": msg("A shape with the channels last"),
}


def label_of(name: str) -> Sayable:
    return _LABELS.get(name, name.replace("_", " "))


def option_label(option: str) -> Sayable:
    return _OPTIONS.get(option, option)
