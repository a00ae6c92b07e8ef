"""One desktop for all tests, and one GIMP for as long as they pass."""

import cv2
import pytest

from tests.ui.desktop import Desktop
from tests.ui.session import Session


@pytest.fixture(scope="package")
def desktop(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("desktop")) as made:
        yield made


@pytest.fixture(scope="package")
def idle_sessions():
    sessions = []
    yield sessions
    for session in sessions:
        session.close()


@pytest.fixture
def gimp(desktop, idle_sessions, tmp_path, request):
    """A failed test leaves a screenshot, and takes its GIMP and any open dialog with it."""
    session = idle_sessions.pop() if idle_sessions else Session(desktop, tmp_path)
    session.forget()
    failures = request.session.testsfailed
    yield session
    if request.session.testsfailed == failures:
        idle_sessions.append(session)
    else:
        cv2.imwrite(str(tmp_path / "screen.png"), desktop.screenshot()[..., ::-1])
        print(f"screenshot: {tmp_path / 'screen.png'}\n{session.messages()}")
        desktop.xdotool("mouseup", 1, "mouseup", 3)
        session.close()
