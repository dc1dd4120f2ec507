import numpy as np
import pypdfium2
import pytest
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH
from PySide6.QtCore import QLocale

from gdaviz.files.examples import shipped_lesson
from gdaviz.files.lessons.lesson import Lesson
from tests.ui.hand import naming


def choosing(answers, deal=1):
    def answer(dialog):
        dialog.answers.setChecked(answers)
        dialog.deal.setValue(deal)
        dialog.accept()

    return answer


@pytest.fixture(params=["en_GB", "en_US"])
def either_paper(request):
    QLocale.setDefault(QLocale(request.param))
    yield
    QLocale.setDefault(QLocale.system())


def test_a_handout_has_vector_figures_and_the_answers_last(hand, teaching, lesson, tmp_path, either_paper):
    teaching.player.play(lesson)
    hand.settle()
    with hand.answering(choosing(answers=True), naming(tmp_path / "handout")):
        hand.choose("export-handout")
    first, question, answers = pages = list(pypdfium2.PdfDocument(tmp_path / "handout.pdf"))
    texts = [" ".join(page.get_textpage().get_text_range().split()) for page in pages]
    assert all(words in texts[0] for words in ("Mine", "A summary", "1. First", "Try Click.", "2. Second"))
    assert "Where?" in texts[1] and "Between" not in texts[0] + texts[1] and "wrong" not in texts[1]
    assert "Answers" in texts[2] and "3. Third Between them." in texts[2]
    assert len(list(first.get_objects([FPDF_PAGEOBJ_PATH]))) > 80
    assert not list(answers.get_objects([FPDF_PAGEOBJ_IMAGE]))

    def tinted(page):
        pixels = np.array(page.render().to_pil().convert("RGB"), int)
        return (np.abs(pixels - hand.tint(0)).max(axis=2) <= 1).mean()

    assert tinted(first) > 0.1 and tinted(answers) > 0.03
    assert tinted(question) < 0.001


def text_of(path):
    return " ".join(
        " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)).split()
    )


def test_a_handout_prints_the_rows_that_a_question_needs_and_its_deal_s_answer(hand, teaching, tmp_path):
    step = shipped_lesson("lda").steps[7]
    teaching.player.play(Lesson("Cuts", "", (step,)))
    hand.settle()
    for name, answers in (("bare", False), ("full", True)):
        with hand.answering(choosing(answers, deal=5), naming(tmp_path / name)):
            hand.choose("export-handout")
    bare, full = text_of(tmp_path / "bare.pdf"), text_of(tmp_path / "full.pdf")
    values = step.dealt(5).scene.points.values.ravel()
    assert " ".join(f"{name} {x:g}" for name, x in zip("AAAABBBB", values, strict=True)) in bare.replace(
        "−", "-"
    )
    assert "Set 5" in bare and "Answers" not in bare and "halfway" not in bare and "cut at" not in bare
    assert f"LDA by hand {values.mean():.3g}" in full.partition("Answers")[2]
