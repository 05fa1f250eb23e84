import queue
import threading

from ngram_engine import Step
from ngram_tui.jobs import Cancelled, Runner


def runner():
    posted, outcomes = queue.SimpleQueue(), []
    return Runner(posted.put, outcomes.append), posted, outcomes


def finish(job, posted):
    assert job.ended.wait(30)
    while not posted.empty():
        posted.get()()


def test_a_replaced_job_ends_before_the_next_starts_and_is_never_shown():
    lane, posted, outcomes = runner()
    began, release, events = threading.Event(), threading.Event(), []

    def slow(job):
        began.set()
        release.wait()
        job.deliver(outcomes.append, "part")
        events.append("old ended")
        return "old"

    lane.start(slow, outcomes.append, kernels=False)
    began.wait()
    new = lane.start(lambda _: events.append("new began") or "new", outcomes.append, kernels=False)
    release.set()
    finish(new, posted)
    assert (outcomes, events) == (["new"], ["old ended", "new began"])


def test_a_job_that_writes_says_whether_the_cancel_came_in_time():
    for reports_again in (True, False):
        lane, posted, outcomes = runner()
        began, release = threading.Event(), threading.Event()

        def write(job, began=began, release=release, reports_again=reports_again):
            began.set()
            release.wait()
            if reports_again:
                job(Step("Writing"))
            return "written"

        job = lane.start(write, outcomes.append, writes=True, kernels=False)
        began.wait()
        lane.cancel()
        release.set()
        finish(job, posted)
        assert isinstance(outcomes[0], Cancelled) if reports_again else outcomes == ["written"]


def test_a_cancel_is_reported_before_the_job_has_cleaned_up():
    lane, posted, outcomes = runner()
    began, cleaned = threading.Event(), threading.Event()

    def write(job):
        try:
            began.set()
            while True:
                job(Step("Writing"))
        finally:
            cleaned.wait()

    job = lane.start(write, outcomes.append, writes=True, kernels=False)
    began.wait()
    lane.cancel()
    posted.get(timeout=30)()
    assert [type(outcome) for outcome in outcomes] == [Cancelled]
    cleaned.set()
    finish(job, posted)
    assert len(outcomes) == 1


def test_a_fault_in_showing_a_result_is_reported_like_one_in_the_job():
    lane, posted, outcomes = runner()
    finish(lane.start(lambda _: 0, lambda zero: 1 / zero, kernels=False), posted)
    assert [type(outcome) for outcome in outcomes] == [ZeroDivisionError]
