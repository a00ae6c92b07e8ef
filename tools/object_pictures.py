"""Makes the pictures of Select Object with the plug-in, in the folder given."""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from dialog_picture import SCREEN, save_dialog
from peer_pictures import captioned, save

from support.images import photograph
from support.programs import need_model, wait_for
from tests.ui.desktop import Desktop
from tests.ui.session import Session

BLUR_BACKGROUND, REMOVE = 6, 7
DOGS = "/usr/share/backgrounds/friends_by_Aitzol_Berasategi.jpg"


def changed(gimp: Session, pixels: np.ndarray, points: str, box: str, result: int) -> np.ndarray:
    layer = gimp.new_image(pixels)[1]
    gimp.run("plug-in-clfx-select-object", layer, points, "", box, 0, 1, result)
    return np.asarray(gimp.read(layer))


def buttons(gimp: Session) -> np.ndarray:
    astronaut = photograph("astronaut.png").pixels
    dogs = np.ascontiguousarray(cv2.imread(DOGS)[..., ::-1])
    side, top = dogs.shape[1] * 5 // 8, dogs.shape[0] // 12
    panels = {
        "a box": astronaut,
        "Blur Background": changed(gimp, astronaut, "", "0.03 0.02 0.72 1", BLUR_BACKGROUND),
        "a click": dogs[top:][:side, side // 4 :][:, :side],
        "Remove": changed(gimp, dogs, "0.42 0.3", "", REMOVE)[top:][:side, side // 4 :][:, :side],
    }
    small = {k: cv2.resize(v, (320, 320), interpolation=cv2.INTER_AREA) for k, v in panels.items()}
    return np.asarray(captioned(small, np.s_[:, :]))


def main(pictures: Path, folder: Path) -> None:
    with Desktop(folder, SCREEN) as desktop, Session(desktop, folder, need_model()) as gimp:
        save(pictures / "select-buttons.jpg", buttons(gimp))
        astronaut = photograph("astronaut.png").pixels
        gimp.save_geometry((1040, 680), (0, 0))
        dialog = gimp.open("select-object", gimp.new_image(astronaut)[1])
        x, y = dialog.wait_for_picture(astronaut)
        dialog.drag((x + 14, y + 9), (x + 200, y + 200), (x + 368, y + 508))
        wait_for("the mask", lambda: not dialog.find(astronaut, covered=20000))
        save_dialog(gimp, pictures / "select-dialog.jpg")
        gimp.cancel(dialog)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
