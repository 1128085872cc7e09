"""What all the parts of the server have in common."""

from dataclasses import dataclass

from gameparlor.core.token_bucket import TokenBucket
from gameparlor.server.clock import Clock
from gameparlor.server.jobs import Jobs
from gameparlor.server.log import log
from gameparlor.server.policy import Policy
from gameparlor.server.storage import events
from gameparlor.server.storage.journal import JournalFile
from gameparlor.server.storage.worker import DatabaseWorker
from gameparlor.server.usage import Usage

REFUSALS_PER_SECOND, REFUSAL_BURST = 1, 200  # that are noted, so that they cannot fill the disk
FAULTS_PER_SECOND, FAULT_BURST = 0.1, 50  # that are logged


@dataclass
class Services:
    policy: Policy
    clock: Clock
    database: DatabaseWorker
    journal: JournalFile
    jobs: Jobs
    usage: Usage
    house_words: dict[str, bool]
    rename_id: int  # the last rename that the open tables reflect

    def __post_init__(self) -> None:
        self._refusals = TokenBucket(REFUSALS_PER_SECOND, REFUSAL_BURST, self.clock.now())
        self._faults = TokenBucket(FAULTS_PER_SECOND, FAULT_BURST, self.clock.now())

    def note(self, kind: events.Kind, who: object, what: str) -> None:
        """In the log, and among the events."""
        if kind != "refusal" or self._refusals.spend(self.clock.now()):
            log.info("%s %s", name := str(who), what)
            self.database.submit(lambda db: events.add(db, kind, name, what), lazy=True)

    def log_fault(self, source: object, error: BaseException) -> None:
        """Log a traceback, at a limited rate: a client may repeat the request that causes it."""
        if self._faults.spend(self.clock.now()):
            log.error("a fault in %s", source, exc_info=error)
