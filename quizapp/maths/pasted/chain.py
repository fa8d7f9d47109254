"""A chain of layers, as it is put together from pasted text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from quizapp.maths.layer_parser import parse_layer
from quizapp.maths.layers import Flatten, Layer, Linear, PassThrough
from quizapp.maths.network import MAX_LAYERS
from quizapp.text import Refusal, msg


@dataclass(frozen=True, eq=False)
class Link:
    """One layer object. A chain that uses it twice holds the same link twice."""

    text: str
    width: int | None = None
    """For a `Flatten` that was written as `x.view(-1, width)`."""

    @property
    def layer(self) -> Layer:
        return parse_layer(self.text)


Links: TypeAlias = list[Link]


def concatenated(chains: Iterable[Links]) -> Links:
    links: Links = []
    for chain in chains:
        links += chain
        if len(links) > MAX_LAYERS:
            raise Refusal(msg("A network may have at most {limit} layers.", limit=MAX_LAYERS))
    return links


class Reading(NamedTuple):
    links: Links
    order_is_known: bool = True

    def layers(self) -> list[str]:
        self._require_own_weights()
        self._require_matching_widths()
        texts = [link.text for link in self.links]
        if not self.order_is_known and (place := self._missing_flatten()):
            texts.insert(place, str(Flatten()))
        return texts

    def _require_own_weights(self) -> None:
        for link in self.links:
            if link.layer.parameters and self.links.count(link) > 1:
                raise Refusal(
                    msg(
                        "{layer} runs more than once with the same weights. A chain of layers "
                        "would count them each time.",
                        layer=link.text,
                    )
                )

    def _require_matching_widths(self) -> None:
        """`Flatten` checks no width, so the `Linear` after it has to check the same one."""
        acting = [link for link in self.links if not isinstance(link.layer, PassThrough)]
        for place, link in enumerate(acting):
            if link.width is None:
                continue
            following = (later.layer for later in acting[place:])
            linear = next((layer for layer in following if isinstance(layer, Linear)), None)
            if linear is None or linear.in_features != link.width:
                raise Refusal(
                    msg(
                        "forward() reshapes to a width of {width}, but no Linear with "
                        "in_features={width} comes next. Use torch.flatten(x, 1) instead.",
                        width=link.width,
                    )
                )

    def _missing_flatten(self) -> int | None:
        """Where feature maps first meet a `Linear`."""
        maps = False
        for place, link in enumerate(self.links):
            if isinstance(link.layer, Flatten | Linear):
                return place if maps and isinstance(link.layer, Linear) else None
            maps = maps or not isinstance(link.layer, PassThrough)
        return None
