"""A small network by which each name chooses its parent among the others, or none."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from taxograft.text.lattice import Numbers
from taxograft.text.mentions import Mentions

_HIDDEN = 32
_VOTES = 13
# The word vectors have far more weights than there are examples, so they are made to learn slowly.
_CONTEXT_SCALE = 0.05


@dataclass(frozen=True)
class Guess:
    chances: Tensor
    """At [narrower, broader], for names. What a row lacks of 1 is the chance of no parent."""
    instances: Tensor
    """The chance that such a link is `instance-of`."""
    scores: Tensor
    """Of each pair of mentions."""


class Scaled(nn.Module):
    """Features as standard scores."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.zeros(width))
        self.spread = nn.Buffer(torch.ones(width))

    def forward(self, features: Numbers) -> Tensor:
        # A document unlike any that it was fitted on must not push a feature far out.
        return ((torch.from_numpy(features) - self.mean) / self.spread).clamp(-8, 8)


class Network(nn.Module):
    def __init__(self, single: int, pairs: int, context: int) -> None:
        """Each argument is the width of that input."""
        super().__init__()
        self.scale_single, self.scale_pairs = Scaled(single), Scaled(pairs)
        self.single = nn.Linear(single, 2 * _HIDDEN + 1)
        self.context = nn.Linear(context, 2 * _HIDDEN + 1, bias=False)
        nn.init.zeros_(self.context.weight)
        self.dropout = nn.Dropout(0.3)
        self.pairs = nn.Linear(pairs, _HIDDEN)
        self.votes = nn.Linear(_VOTES, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 2)

    def forward(self, mentions: Mentions) -> list[Guess]:
        """A first guess, and a better one that knows where the first put each name's siblings."""
        owners = torch.from_numpy(mentions.owners)
        own = self.single(self.scale_single(mentions.single)) / 2
        own = own + _CONTEXT_SCALE * self.context(self.dropout(torch.from_numpy(mentions.context)))
        as_narrower, as_broader, eagerness = own.split(_HIDDEN, dim=1)
        hidden = self.pairs(self.scale_pairs(mentions.pairs)) * 0.7 + as_narrower[:, None] + as_broader
        allowed = 1 - torch.eye(len(mentions.names))
        members = nn.functional.one_hot(owners).float()

        def guess(hidden: Tensor) -> Guess:
            link, instance = self.output(hidden.relu()).unbind(-1)
            scores = (2 * link + eagerness - 3).clamp(-30, 30)
            # Any pair of mentions may be the one that states the link, so their weights add up.
            weights = members.T @ scores.exp() @ members
            typing = members.T @ (scores.exp().detach() * (2 * instance - 2).sigmoid()) @ members
            chances = weights * allowed / (1 + (weights * allowed).sum(dim=1, keepdim=True))
            return Guess(chances, typing / weights.detach(), scores)

        first = guess(hidden)
        votes = _votes(first.chances.detach(), owners, torch.from_numpy(mentions.kinship))
        return [first, guess(hidden + 3 * self.votes(votes))]


def _votes(chances: Tensor, owners: Tensor, kinship: Tensor) -> Tensor:
    """What the rest of a guessed graph says of each pair of mentions."""
    placed, children = chances.sum(dim=1, keepdim=True), chances.sum(dim=0, keepdim=True)
    others = (children - chances).clamp(min=0)
    of_names = [
        chances.T,
        others.log1p(),
        others / (placed.sum() - placed + 0.5),
        children.T.log1p().expand_as(chances),
        placed.T.expand_as(chances),
        chances @ chances,
        chances @ chances.T,
    ]
    of_siblings = kinship @ chances[owners] / (kinship @ placed[owners] + 0.3)
    return torch.stack([*(square[owners] for square in of_names), *of_siblings], dim=-1)[:, owners]
