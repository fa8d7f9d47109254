"""PyTorch as an oracle for networks. Importing this skips the tests if it is not installed."""

import pytest

torch = pytest.importorskip("torch")
torch.set_num_threads(1)  # On tensors this small, more threads only wait for each other.


def build(text):
    """Only for the tests' own layers: unlike the product, this executes the text."""
    return eval(text, vars(torch.nn).copy()).double().eval()


def run(shape, layers):
    """The shapes and parameter counts of the layers up to the first that fails."""
    values, shapes, counts = torch.zeros(2, *shape, dtype=torch.double), [], []
    for text in layers:
        try:
            layer = build(text)
            with torch.no_grad():
                values = layer(values)
        except (RuntimeError, ValueError, IndexError):
            break
        if not values.numel():
            break
        shapes.append(tuple(values.shape[1:]))
        counts.append(sum(weights.numel() for weights in layer.parameters()))
    return shapes, counts


def widest_field(shape, layers):
    """The most input cells that one output spans along the last axis, by its gradient.

    The layers must be linear or average pooling. Weights become ones, so that nothing cancels.
    """
    model = torch.nn.Sequential(*map(build, layers))
    for weights in model.parameters():
        torch.nn.init.ones_(weights)
    values = torch.ones(1, *shape, dtype=torch.double, requires_grad=True)
    outputs = model(values)
    widths = []
    for output in outputs.reshape(-1, outputs.shape[-1])[0]:
        (gradient,) = torch.autograd.grad(output, values, retain_graph=True)
        columns = gradient.nonzero()[:, -1]
        widths.append(int(columns.max() - columns.min()) + 1)
    return max(widths)
