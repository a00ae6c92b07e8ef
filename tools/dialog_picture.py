"""Takes the screenshot of GIMP 2.10's chain editor, into the file given."""

import sys
import tempfile
from pathlib import Path

import cv2

from support.images import photograph
from tests.ui.desktop import Desktop
from tests.ui.session import Session

RECIPE = "denoise | local-contrast | unsharp-mask amount=0.8"
SCREEN, WINDOW = (1366, 768), (1040, 620)


def save_dialog(gimp: Session, picture: Path) -> None:
    """Once its preview has settled."""
    gimp.wait_for_widget(r"(?!.*[Dd]raft).*\d ms.*")
    window = gimp.widgets()[0]
    pixels = gimp.desktop.screenshot()[window.y :, window.x :][: window.height, : window.width]
    cv2.imwrite(str(picture), pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])


def main(picture: Path, folder: Path) -> None:
    with Desktop(folder, SCREEN) as desktop, Session(desktop, folder) as gimp:
        _, layer = gimp.new_image(photograph("coffee.png").pixels)
        gimp.save_geometry(WINDOW, (0, 0))
        dialog = gimp.open_with("chain", layer, RECIPE)
        dialog.keys("alt+v")
        save_dialog(gimp, picture)
        gimp.cancel(dialog)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
