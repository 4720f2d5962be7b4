"""An exact instruction scheduler.

>>> block = {
...     "instructions": [{"class": "memory", "latency": 3}, {"class": "branch", "exit": 1}],
...     "edges": [[0, 1]],
... }
>>> result = solve(block, "realistic-4")
>>> result.status, result.cost, result.cycles
('optimal', 4.0, [1, 4])
"""

from ._core import (
    FEATURE_NAMES,
    HEURISTIC_NAMES,
    MACHINE_NAMES,
    VERSION,
    Block,
    BlockReader,
    Cancellation,
    Environment,
    Labels,
    Machine,
    Report,
    Result,
    Score,
    Step,
    TradeoffStep,
    Verdict,
    bound,
    certify,
    compare,
    find_machine,
    label,
    read_block,
    read_blocks,
    schedule,
    solve,
    tradeoff,
    verify,
    verify_proof,
)
from .errors import InputError, InternalError

__version__ = VERSION
__all__ = [
    "FEATURE_NAMES",
    "HEURISTIC_NAMES",
    "MACHINE_NAMES",
    "Block",
    "BlockReader",
    "Cancellation",
    "Environment",
    "InputError",
    "InternalError",
    "Labels",
    "Machine",
    "Report",
    "Result",
    "Score",
    "Step",
    "TradeoffStep",
    "Verdict",
    "bound",
    "certify",
    "compare",
    "find_machine",
    "label",
    "read_block",
    "read_blocks",
    "schedule",
    "solve",
    "tradeoff",
    "verify",
    "verify_proof",
]
