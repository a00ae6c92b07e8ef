import numpy as np
import pytest

from support.programs import Refusal
from support.reference_filters import NAMED_MATRICES

WANTED = [[1, -2, 0.5], [0, 12, 0.25], [-1.5, 3, 4]]
SPACES = "1 -2 0.5\n0 12 0.25\n-1.5 3 4\n"
CSV, TABS = SPACES.replace(" ", ","), SPACES.replace(" ", "\t")
GERMAN = SPACES.replace(" ", ";").replace(".", ",")


@pytest.mark.parametrize(
    "text",
    [
        SPACES,
        CSV,
        TABS,
        GERMAN,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        SPACES.replace(".", ","),
        TABS.replace(".", ","),
        SPACES.replace(" ", ", "),
        SPACES.replace(" ", ",\t").replace("\n", ",\n"),
        SPACES.replace(" ", "   ").replace("\n", " \n\n  "),
        SPACES.replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}"),
        SPACES.replace("\n", ";\n"),
        SPACES.replace("\n", "; "),
        SPACES.replace("\n", "; ") + "\n",
        SPACES.replace("\n", "; ").replace(".", ","),
        CSV.replace("\n", ";"),
        "1 -2 1/2; 0 1.2E+01 1/4; -3/2 +3 4.",
        '1,-2,"0,5"\n0,12,"0,25"\n"-1,5",3,4',
        '"1","-2","0.5",""\n"0","12","0.25",""\n"-1.5","3","4",""',
        '"1 -2 0.5; 0 12 0.25; -1.5 3 4"',
        "[1 -2 0.5; 0 12 0.25; -1.5 3 4]",
        "[1 -2 0.5\n 0 12 0.25\n -1.5 3 4];",
        str(WANTED),
        str(np.array(WANTED)),
        str(tuple(map(tuple, WANTED))),
        "{\n\t{1, -2, 0.5},\n\t{0, 12, 0.25},\n\t{-1.5, 3, 4},\n};",
        "My kernel (3 x 3)\n\n" + SPACES,
        "Table 1,,\n,,\na,b,c\n" + CSV + ",,\n,,\n",
        f"```csv\n{CSV}```\n",
        "sep=;\n" + GERMAN,
        "# 1 2 3\n" + SPACES.replace("\n", " # 9\n"),
        ",,,\n,1,-2,0.5\n,,,\n,0,12,0.25\n,-1.5,3,4\n",
    ],
    ids=repr,
)
def test_as_people_and_programs_write_it(recipes, text):
    assert recipes.matrix(text) == WANTED


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("5", [[5]]),
        ("1,2,1", [[1, 2, 1]]),
        ("1;2;1", [[1], [2], [1]]),
        ("1\n2\n1", [[1], [2], [1]]),
        ("[1; 2; 1]\n", [[1], [2], [1]]),
        ("[[1], [2], [1]]", [[1], [2], [1]]),
        ("[[1 2\n  3]]", [[1, 2, 3]]),
        ("0,25;0,5;0,25\n", [[0.25, 0.5, 0.25]]),
        ("0,25 1,125 1", [[0.25, 1.125, 1]]),
        ("1,100,1", [[1, 100, 1]]),
        (" 1, 4, 1\n 4,16,24\n 1, 4, 1", [[1, 4, 1], [4, 16, 24], [1, 4, 1]]),
        *((name.title(), cells) for name, cells in NAMED_MATRICES.items()),
    ],
    ids=repr,
)
def test_shapes_and_names(recipes, text, wanted):
    assert recipes.matrix(text) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("[]", "no numbers"),
        ("[[], [], []]", "no numbers"),
        (";[][;]", "no numbers"),
        ("embos", "“emboss”"),
        ("1 2; 3 4", "2 wide and 2 high"),
        ("1 2 3\n4 5\n6 7 8", "3 in row 1, 2 in row 2"),
        ("1 2 3\n4 x 6\n7 8 9", "Row 2, column 2: “x”"),
        ("l 2 3\nl 5 6\n7 8 9", "Row 1, column 1: “l”"),
        ("nan nan nan\ninf inf inf\n7 8 9", "“nan”"),
        ("#REF!,1,1\n#N/A,1,1\n1,1,1", "“#REF!”"),
        ("1,,1\n1,1,1\n1,1,1", "Row 1, column 2.*empty"),
        ("1\t\t\n\t1\t\n\t\t1", "empty"),
        ("1,1,1\n,,\n1,1,1\n,,\n1,1,1", "rows of empty cells"),
        ("0,25\n0,5\n0,25", "2 wide"),
        ("0,5, 1, 0,5", "decimals or separate"),
        ("1 1,500 1", "decimals or thousands"),
        ("0,5 1.500 1", "point.*decimal commas"),
        ("1 1/2;1;1\n1;1;1\n1;1;1", "not one number"),
        ("1 000\t1\t1", "not one number"),
        ("1 - 2", "“-”"),
        ("(1),(2),(1)", "negative number"),
        ("1/9 * [1 1 1; 1 1 1; 1 1 1]", "outside the brackets"),
        ("[1 1 1; 1 1 1; 1 1 1] / 9", "outside the brackets"),
        ("[[1 2 3]", "do not match"),
        ("[1 2 3)", "do not match"),
        ("1 " * 257, "255×255"),
        ("1\n" * 257, "255×255"),
        ("1 " * 2**20 + "1", "2 MiB"),
    ],
    ids=lambda text: repr(text[:40]),
)
def test_what_could_be_misread_is_refused(recipes, text, message):
    with pytest.raises(Refusal, match=message):
        recipes.matrix(text)


@pytest.mark.parametrize(("file", "delimiter"), [("m.CSV", ","), ("m.txt", "\t")])
@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (255, 255)], ids=str)
def test_saved_files_hold_exactly_the_numbers(recipes, tmp_path, file, delimiter, shape):
    matrix = np.random.default_rng(0).normal(0, 1e-3, shape).tolist()
    recipes.ask("save-matrix", matrix, tmp_path / file)
    assert np.loadtxt(tmp_path / file, delimiter=delimiter, ndmin=2).tolist() == matrix
    assert recipes.load_matrix(tmp_path / file) == matrix


def test_a_spreadsheet_s_text_with_a_latin_1_title(recipes, tmp_path):
    text = "Schärfen\t\t\n" + TABS.replace(".", ",")
    (tmp_path / "m.txt").write_text(text, encoding="cp1252", newline="\r\n")
    assert recipes.load_matrix(tmp_path / "m.txt") == WANTED
