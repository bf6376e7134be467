"""A run that waits for approvals, and the person in the other terminal."""

import contextlib
import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor, wait

from support.launch import usual_signals
from support.sandbox import BINARY, SLOWNESS

PATIENCE = 30 * SLOWNESS


def open_questions(sandbox):
    result = sandbox.run("approve", "--list", "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["questions"]


def give(sandbox, question, answer):
    flags = ["--deny"] if answer == "no" else ["--for", answer]
    result = sandbox.run("approve", question["id"], *flags)
    assert result.returncode == 0, result.stderr


class WaitingRun:
    def __init__(self, sandbox, process):
        self.sandbox, self.process = sandbox, process

    def questions(self, count=1):
        """Waits until exactly so many are open."""
        deadline = time.monotonic() + PATIENCE
        while len(found := open_questions(self.sandbox)) != count:
            assert self.process.poll() is None, self.process.communicate()
            assert time.monotonic() < deadline, found
            time.sleep(0.02)
        return found

    def answer(self, *answers):
        """Answers the next questions, and returns them."""
        asked = []
        for answer in answers:
            asked += self.questions()
            give(self.sandbox, asked[-1], answer)
        return asked

    def go_on(self):
        """Ends a `read` of the run's."""
        print(file=self.process.stdin, flush=True)

    def finish(self):
        """Its output and its notices."""
        output, notices = self.process.communicate(timeout=PATIENCE)
        assert "Sanitizer" not in notices and "runtime error" not in notices, notices
        return output, notices


@contextlib.contextmanager
def waiting_run(sandbox, *arguments):
    words = [getattr(sandbox, "binary", BINARY), "run", "--wait-for-approval", "5m", *arguments]
    with sandbox.start(words, start_new_session=True, preexec_fn=usual_signals) as process:
        try:
            yield WaitingRun(sandbox, process)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def while_answering(sandbox, work, answer_to):
    """The result of `work`, and the questions that `answer_to` was given meanwhile."""
    asked = []
    with ThreadPoolExecutor() as pool:
        future = pool.submit(work)
        while not wait([future], 0.1).done:
            for question in open_questions(sandbox):
                asked.append(question)
                give(sandbox, question, answer_to(question))
    return future.result(), asked


def answers(records):
    """Of the records that have one, as (decision, answer)."""
    return [(record["decision"], record["answer"]) for record in records if record["answer"]]
