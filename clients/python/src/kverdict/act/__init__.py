"""Lists what a decision needs, asks kverdict, and carries out the answer.

Every write is conditional on the object that was judged, and advice is never acted on. The package
holds no rule: what to do is kverdict's answer alone. It needs the extra `kverdict[act]`.
"""

from kverdict.act._actor import Actor, Judgement
from kverdict.act._evidence import Evidence, Verdict
from kverdict.act._report import Action, Error, RefusedError, Report, StaleError, Step

__all__ = [
    "Action",
    "Actor",
    "Error",
    "Evidence",
    "Judgement",
    "RefusedError",
    "Report",
    "StaleError",
    "Step",
    "Verdict",
]
