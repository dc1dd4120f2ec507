"""Qt sets Markdown cramped and unruled. This gives a page the window's look."""

from collections.abc import Iterator

from PySide6.QtGui import (
    QFont,
    QImage,
    QPalette,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)

from gdaviz.files.resources import docs_folder

_LINE_HEIGHT = 128  # per cent


def blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def apply_style(document: QTextDocument, colours: QPalette, widest_image: int) -> None:
    editing = QTextCursor(document)
    editing.beginEditBlock()
    document.setDocumentMargin(24)
    for block in blocks(document):
        _space(block, colours)
        for run in block.textFormats():
            cursor = QTextCursor(document)
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(_restyled(run.format, document.defaultFont(), widest_image))
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            _rule(table, colours)
    editing.endEditBlock()


def _space(block: QTextBlock, colours: QPalette) -> None:
    form, cursor = block.blockFormat(), QTextCursor(block)
    if form.headingLevel():
        form.setTopMargin(0 if form.headingLevel() == 1 else 20)
        form.setBottomMargin(6)
    elif form.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        form.setBackground(colours.window())
        form.setNonBreakableLines(False)
    elif not cursor.currentTable() and "\ufffc" not in block.text():  # which stands for an image
        form.setTopMargin(3 if block.textList() else 10)
        form.setLineHeight(_LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    cursor.setBlockFormat(form)


def _restyled(form: QTextCharFormat, body: QFont, widest_image: int) -> QTextCharFormat:
    if form.isImageFormat():
        image = form.toImageFormat()
        image.setWidth(min(QImage(docs_folder() / image.name()).width(), widest_image))
        return image
    if form.fontFixedPitch():
        form.clearProperty(QTextFormat.Property.FontPointSize)
        form.setProperty(QTextFormat.Property.FontPixelSize, body.pixelSize() - 1)
    return form


def _rule(table: QTextTable, colours: QPalette) -> None:
    form = table.format()
    form.setBorder(0)
    form.setCellPadding(5)
    form.setTopMargin(6)
    form.setBottomMargin(10)
    table.setFormat(form)
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = table.cellAt(row, column)
            look = cell.format().toTableCellFormat()
            look.setRightPadding(16)
            look.setBottomBorder(1)
            look.setBottomBorderStyle(form.BorderStyle.BorderStyle_Solid)
            look.setBottomBorderBrush(colours.mid())
            cell.setFormat(look)
