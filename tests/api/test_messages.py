from types import SimpleNamespace

from arena.api import messages


def test_the_time_left_takes_no_pace_from_stored_work(monkeypatch):
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(messages, "time", SimpleNamespace(monotonic=lambda: clock.seconds))
    seen = []
    with messages.watched_by(seen.append), messages.progress(1_000, "{done} of {total}") as advance:
        advance(900)
        for clock.seconds in (20, 40):
            advance(10)
    assert [(now.words, now.seconds_left) for now in seen] == [
        ("0 of 1000", 0),
        ("910 of 1000", 0),
        ("920 of 1000", 160),
    ]
