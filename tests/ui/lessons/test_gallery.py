from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gdaviz.files.examples import data_sets, examples, lesson_names
from tests.ui.hand import LEFT, PLAIN, pixels_of, pressing

Key = Qt.Key


def typing(*keys):
    def answer(gallery):
        for key in keys:
            QTest.keyClick(gallery.focusWidget(), key)

    return answer


def test_the_keyboard_opens_a_lesson(hand, teaching):
    with hand.answering(typing(Key.Key_Right, Key.Key_Down, Key.Key_Return)):
        hand.keys("Ctrl+L")
    assert teaching.playing.lesson.title == "LDA: one shared covariance"


def test_the_arrows_pass_over_headings_and_data_asks_about_unsaved_work(hand):
    hand.click((1, 1))
    with hand.answering(
        typing(*[Key.Key_Down] * -(-len(lesson_names()) // 4), Key.Key_Return), pressing("Discard")
    ):
        hand.keys("Ctrl+L")
    assert len(hand.document.points) == 150


def test_escape_opens_nothing(hand, teaching):
    with hand.answering(typing(Key.Key_Escape)):
        hand.keys("Ctrl+L")
    assert teaching.playing is None


def test_each_card_gets_its_own_picture_and_opens_at_a_click(hand, qtbot):
    def look_and_click(gallery):
        every = map(gallery.list.item, range(gallery.list.count()))
        cards = [item for item in every if item.flags() & Qt.ItemFlag.ItemIsEnabled]
        qtbot.waitUntil(lambda: cards[-1].data(Qt.ItemDataRole.DecorationRole) is not None, timeout=60_000)
        pictures = [
            pixels_of(card.data(Qt.ItemDataRole.DecorationRole).toImage()).tobytes() for card in cards
        ]
        before_steps = len(lesson_names()) + len(data_sets())
        assert len(set(pictures[:before_steps])) == before_steps
        assert len(pictures) == len(lesson_names()) + len(examples())
        (wine,) = [card for card in cards if card.text() == "Wine"]
        QTest.mouseClick(gallery.list.viewport(), LEFT, PLAIN, gallery.list.visualItemRect(wine).center())

    with hand.answering(look_and_click):
        hand.keys("Ctrl+L")
    assert hand.document.dimension == 13


def test_a_step_opens_its_lesson_there(hand, teaching):
    with hand.answering(typing(Key.Key_End, Key.Key_Return)):
        hand.keys("Ctrl+L")
    assert teaching.playing.neighbour(1) is None
