"""A slider that goes where it is clicked."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle


class JumpSlider(QSlider):
    """Horizontal. The wheel is left to the panel that it scrolls."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            knob = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
            along, room = round(event.position().x() - knob / 2), self.width() - knob
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, room))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
