import pytest
from PySide6.QtGui import QColor

from gdaviz.files.lessons.shipped import lesson_names, shipped_lesson
from gdaviz.ui.lessons.prose import Paragraph, Pen, lay_out, paragraphs

PEN = Pen(15, QColor("black"), QColor("blue"), 1)
pytestmark = pytest.mark.usefixtures("qapp")


def read(prose):
    return " ".join(piece.content if isinstance(piece.content, str) else "∎" for *_, piece in prose.placed)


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
    assert read(lay_out([Paragraph("", text)], 600, PEN)) == shown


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
    prose = lay_out([Paragraph("Title", text, True)], 400, PEN)
    assert all(0 <= x <= x + piece.width <= 400.01 for x, _, piece in prose.placed)
    assert prose.height < 300


@pytest.mark.parametrize("name", lesson_names())
def test_all_the_shipped_maths_is_typeset(name):
    for step in shipped_lesson(name).steps:
        assert "$" not in read(lay_out(paragraphs(step, with_answer=True), 900, PEN))
