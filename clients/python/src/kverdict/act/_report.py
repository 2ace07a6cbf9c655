"""What was done about a verdict, and why the rest was not."""

import dataclasses
import enum


class Action(enum.Enum):
    """A kind of write."""

    WRITE_STATUS = "write-status"
    MARK_FOR_OWNER = "mark-for-owner"
    DELETE_MACHINE = "delete-machine"
    ANNOTATE_MACHINE = "annotate-machine"
    CREATE_REQUEST = "create-request"
    DELETE_REQUEST = "delete-request"
    SAVE_HISTORY = "save-history"
    PATCH_WORKLOAD = "patch-workload"
    RESIZE_POD = "resize-pod"
    RECORD_EVENT = "record-event"


@dataclasses.dataclass(frozen=True)
class Step:
    """One write. For an Event, the object is the one that it is about.

    `detail` is for people: the cause, the patch or the Event's reason. It may be empty.
    """

    action: Action
    kind: str
    namespace: str
    name: str
    detail: str = ""

    def __str__(self) -> str:
        line = f"{self.action.value} {self.kind} {self.namespace}/{self.name}"
        return f"{line}: {self.detail}" if self.detail else line


@dataclasses.dataclass
class Report:
    """What was done about one verdict.

    Attributes:
        steps: The writes that were made, in order. In a dry run, those that would be.
        withheld: Why the answer was not acted on: "paused" or "advice". Empty: it was.
        requeue_after: In how many seconds time alone may change the answer. 0: wait for an object
            to change.
    """

    steps: list[Step] = dataclasses.field(default_factory=list)
    withheld: str = ""
    requeue_after: float = 0.0


class Error(Exception):
    """A read or a write failed. `report` says what was done all the same."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.report = Report()


class StaleError(Error):
    """An object changed after it was judged, so the rest was not done. Decide again."""


class RefusedError(Error):
    """The verdict cannot be acted on safely, as when it has no versions.

    Nothing was written, and asking again does not help.
    """
