import numpy as np
import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

from tests.ui.hand import naming


def test_a_handout_has_vector_figures_and_the_answers_last(hand, teaching, lesson, tmp_path):
    teaching.player.play(lesson)
    hand.settle()
    with hand.answering(naming(tmp_path / "handout")):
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

    assert tinted(first) > 0.1 and tinted(answers) > 0.05
    assert tinted(question) < 0.001
