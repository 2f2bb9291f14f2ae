"""The same config with other generated rule sets and drawn starts, so that marks cannot be learnt by heart."""

import hashlib
from dataclasses import replace

from arena.config.document import Node, tidy_key
from arena.config.tournament import Config, read_config


def redrawn(config: Config, secret: str) -> Config:
    """Each `generate` and `draw` gets a seed that follows from its own and the secret."""
    return read_config(_reseeded(config.node, secret), config.folder, config.name)


def _reseeded(node: Node, secret: str) -> Node:
    if isinstance(node.value, str):
        return node
    if isinstance(node.value, list):
        return replace(node, value=[_reseeded(item, secret) for item in node.value])
    if node.key == "params":  # a bot or a game may have its own `draw`
        return node
    fields = {tidy_key(key): item for key, item in node.value.items()}
    count = fields.get("generate") or fields.get("draw")
    if not (count and isinstance(count.value, str)):
        return replace(node, value={key: _reseeded(item, secret) for key, item in node.value.items()})
    own_seed = fields["seed"].value if "seed" in fields else "0"
    digest = hashlib.sha256(ascii((secret, own_seed)).encode()).digest()
    return replace(node, value=fields | {"seed": replace(count, value=str(int.from_bytes(digest[:12])))})
