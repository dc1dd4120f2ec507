import pytest

from gdaviz.figure.style import Colour
from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.ui.lessons.prose import Passage, ProseStyle, height_of, lay_out, paragraphs

PEN = ProseStyle(15, Colour(0, 0, 0), Colour(0, 0, 0), 1)
pytestmark = pytest.mark.usefixtures("qapp")


class Painter:
    """Keeps the last text that it is given to draw, and ignores all else."""

    text = "∎"

    def drawText(self, *arguments):
        self.text = arguments[-1]

    def __getattr__(self, name):
        return lambda *_: None


def read(prose):
    """Typeset formulas read as ∎: they are the boxes that paint no text."""

    def painted(glyphs):
        glyphs.draw(painter := Painter(), 0, 0)
        return painter.text

    return " ".join(painted(each.glyphs) for part in prose for each in part.placed)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"So $\Sigma^{-1} x$, then", "So ∎ , then"),
        ("It costs $5 and $6", "It costs $5 and $6"),
        (r"\$x\$ and $x$", "$x$ and ∎"),
        (r"Bad $\frac{a$ maths", r"Bad $\frac{a$ maths"),
        ("<b>not</b> &amp; **markup**", "<b>not</b> &amp; **markup**"),
        ("$ $$ $$$", "$ $$ $$$"),
    ],
)
def test_only_good_latex_between_dollars_is_typeset(text, shown):
    assert read(lay_out([Passage("", text)], 600, PEN)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "word " * 90,
        "判別分析" * 60,
        "$" + "x+" * 90 + "x$",
        r"$a\hspace{999999999999em}b$",
        r"$\rule{999em}{999em}$",
        "$" + r"\sqrt{" * 40 + "x" + "}" * 40 + "$",
        r"$a\hspace{-9em}$ ${}$ $\,$",
        r"$\begin{matrix}" + r"1\\" * 40 + r"\end{matrix}$",
    ],
)
def test_nothing_runs_out_of_its_room(text):
    prose = lay_out([Passage("Title", text, True)], 400, PEN)
    assert all(0 <= x <= x + glyphs.width <= 400 for part in prose for x, _, glyphs, *_ in part.placed)
    assert height_of(prose) < 300


@pytest.mark.parametrize("name", lesson_names())
def test_all_the_shipped_maths_is_typeset(name):
    for step in shipped_lesson(name).steps:
        assert "$" not in read(lay_out(paragraphs(step, answered=True), 900, PEN))
        assert "$" not in read(lay_out(paragraphs(step, hinted=True), 900, PEN))


def test_a_displayed_formula_stands_in_the_middle_of_a_line_of_its_own():
    (block,) = lay_out([Passage("", r"Before $$\frac{a}{b}$$ after")], 600, PEN)
    before, formula, after = block.placed
    assert before.baseline < formula.baseline < after.baseline
    assert formula.x + formula.glyphs.width / 2 == pytest.approx(300, abs=1)


def test_a_minus_with_nothing_before_it_is_set_close():
    def width(text):
        return lay_out([Passage("", text)], 600, PEN)[0].placed[0].glyphs.width

    assert width("$(-1.4, -2)$") == width("$({-}1.4, {-}2)$")
    assert width("$a-b$") > width("$a{-}b$")
