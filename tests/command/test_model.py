"""`clfx --get-model`, from a hub of the test's own, and cutting out a folder."""

import hashlib
import http.server
import threading

import pytest

from support.files import names_in, read_image, write_image
from support.programs import MODEL, need_model
from tests.parity.test_network import overlap, product

FILE = "sam2.1-hiera-tiny.safetensors"
SHA_256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"
ADDRESS = "/facebook/sam2.1-hiera-tiny/resolve/de431c4043854a71d8101e17995dfe596bf101a5/"


class Hub(http.server.BaseHTTPRequestHandler):
    """It redirects, as the real one does."""

    def do_GET(self):
        self.server.asked.append(self.path)
        is_first, fault = self.path == f"{ADDRESS}model.safetensors", self.server.fault
        body = b"" if is_first else (MODEL / FILE).read_bytes()
        body = {"altered": body[:-1] + b"?", "page": b"<html>", "long": body + b"?"}.get(
            fault, body
        )
        self.send_response(404 if fault == "gone" else 302 if is_first else 200)
        self.send_header("Location", "/stored")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:1000] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    need_model()
    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.fault = [], None
        server.environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}/",
            "CLFX_MODEL_FOLDER": str(tmp_path / "new folder"),
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
    (tmp_path / "new folder" / FILE).unlink(missing_ok=True)


def test_it_names_the_download_gets_it_once_and_mends_a_damaged_copy(command, hub, tmp_path):
    path = tmp_path / "new folder" / FILE
    first = command.run("--get-model", **hub.environment)
    assert all(word in first.stdout for word in ("155.9", "Apache", "127.0.0.1", str(path)))
    assert command.run("--get-model", **hub.environment).returncode == 0 and len(hub.asked) == 2
    with path.open("r+b") as file:
        file.write(b"damage")
    assert command.run("--get-model", "-q", **hub.environment).stdout == ""
    assert hashlib.sha256(path.read_bytes()).hexdigest() == SHA_256
    assert names_in(path.parent) == [FILE]


@pytest.mark.parametrize("fault", ["gone", "cut", "altered", "page", "long"])
def test_a_bad_download_leaves_nothing(command, hub, tmp_path, fault):
    hub.fault = fault
    run = command.run("--get-model", **hub.environment)
    cause = "download failed" if fault in ("gone", "cut") else "not the published model"
    assert run.returncode == 1 and cause in run.stderr
    assert names_in(tmp_path / "new folder") == []


def test_it_takes_the_model_from_a_folder_without_the_network(command, hub, tmp_path):
    assert "model.safetensors" in command.run("--get-model", tmp_path, **hub.environment).stderr
    (tmp_path / "model.safetensors").symlink_to(MODEL / FILE)
    assert command.run("--get-model", tmp_path, **hub.environment).returncode == 0
    assert names_in(tmp_path / "new folder") == [FILE] and not hub.asked


def test_a_folder_of_products_is_cut_out_once_the_model_is_there(command, hub, tmp_path):
    image, cover = product()
    write_image(tmp_path / "in/a.jpg", image.pixels)
    write_image(tmp_path / "in/b.jpg", image.pixels[:, ::-1])
    words = ["-p", "Cut out", "-e", "png", "-o", tmp_path / "out", tmp_path / "in"]
    refused = command.run(*words, **hub.environment)
    assert refused.returncode == 2 and refused.stderr.count("clfx --get-model") == 1
    assert not hub.asked and not (tmp_path / "out").exists()
    assert command.run(*words, **need_model()).returncode == 0
    for name, wanted in (("a.png", cover), ("b.png", cover[:, ::-1])):
        assert overlap(read_image(tmp_path / "out" / name)[..., 3] > 127, wanted[..., 0]) > 0.93
