"""A button for each class, in places that do not change from one question to the next."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QCursor,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from algui.gui.core.theme import LIGHT, Theme
from algui.gui.kit.class_marks import draw_class_mark
from algui.gui.kit.widgets import literal, set_tip

_GAP = 6
_LOW, _HIGH = 28, 42
_FEW, _MANY = 5, 20
"""Below so many classes the buttons are wide, and above so many they are small."""
_NARROWEST_COLUMN, _COLUMN_OF_FEW, _WIDEST_COLUMN = 96, 164, 264
_MARK_ROOM, _KEY_ROOM, _PADDING = 28, 24, 10


class ClassButton(QPushButton):
    """A class's mark, name and key. With no ``index`` it is the button that adds a class."""

    edit_requested = Signal()

    def __init__(self, index: int | None, parent: QWidget) -> None:
        super().__init__(parent, autoDefault=False)
        self.index, self.name, self.key = index, "", ""
        self.searching = False
        """Whether keys are being typed into the search field, so that its own does not answer."""
        self.highlighted = False
        """Whether Enter in the search field would choose it."""
        self._theme, self._font = LIGHT, QFont()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_class(self, name: str, key: str, theme: Theme, font: QFont) -> None:
        self.name, self.key, self._theme, self._font = " ".join(name.split()), key, theme, font
        self.setText(literal(self.name))
        self.setAccessibleDescription(key and f"Key {key}")
        edit = "\nRight-click to rename it, merge it or choose its key."
        set_tip(self, "Add a class" if self.index is None else name + edit)
        self.update()

    def wanted_width(self) -> int:
        beside = _MARK_ROOM + _PADDING + _KEY_ROOM * bool(self.key or self.searching)
        return QFontMetrics(self._font).horizontalAdvance(self.name) + self._theme.px(beside) + 2

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.edit_requested.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would answer a question that the person has not read."""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = self._theme, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        color = theme.accent if self.index is None else theme.of_class(self.index)
        # Qt's flag outlasts a move away from a resting mouse, and a lit class looks like a hint.
        pointed_at = self.underMouse() and self.rect().contains(self.mapFromGlobal(QCursor.pos()))
        lit = self.highlighted or pointed_at
        fill = 0.3 if self.isDown() else 0.17 if lit else 0.07 * (self.index is not None)
        edge = QPen(QColor(color if lit else theme.tint(color, 0.4)))
        if self.highlighted:
            edge, box = QPen(QColor(theme.accent), 2), box.adjusted(0.5, 0.5, -0.5, -0.5)
        elif self.index is None:
            edge.setDashPattern([4, 3])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            painter.setPen(edge)
            painter.setBrush(QColor(theme.tint(color, fill)))
            painter.drawRoundedRect(box, 7, 7)
            self._draw_contents(painter, QRectF(self.rect()))

    def _draw_contents(self, painter: QPainter, box: QRectF) -> None:
        theme, middle = self._theme, box.center().y()
        key = "↵" if self.highlighted else "" if self.searching else self.key
        room = box.adjusted(theme.px(_MARK_ROOM), 0, -theme.px(_PADDING + _KEY_ROOM * bool(key)), 0)
        painter.setFont(self._font)
        painter.setPen(QColor(theme.accent if self.index is None else theme.text))
        if self.index is None:
            plus = QRectF(0, 0, theme.px(32), box.height())
            painter.drawText(plus, Qt.AlignmentFlag.AlignCenter, "+")
        else:
            draw_class_mark(painter, QPointF(theme.px(16), middle), theme.px(6), self.index, theme)
        shorten = Qt.TextElideMode.ElideMiddle
        name = painter.fontMetrics().elidedText(self.name, shorten, int(room.width()))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)
        if key:
            cap = QRectF(0, 0, theme.px(19), theme.px(19))
            cap.moveCenter(QPointF(box.right() - theme.px(17) + 0.5, middle))
            painter.setPen(QColor(theme.border))
            painter.setBrush(QColor(theme.surface))
            painter.drawRoundedRect(cap, 4, 4)
            painter.setFont(theme.font(12))
            painter.setPen(QColor(theme.muted))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, key)


class ClassGrid(QScrollArea):
    """Shows all classes in their order or, during a search, only its matches."""

    chosen = Signal(int)
    edit_requested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._page = QWidget()
        self._page.setObjectName("page")
        self.buttons: list[ClassButton] = []
        self.new_button = ClassButton(None, self._page)
        self._shown: object = None
        self._names: Sequence[str] = ()
        self._theme, self._font = LIGHT, QFont()
        self._matches: list[ClassButton] | None = None
        self._most_height, self._column = 200, _COLUMN_OF_FEW
        self.setWidget(self._page)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("The classes")

    def show_classes(self, names: Sequence[str], keys: Sequence[str], theme: Theme) -> None:
        if self._shown == (names, keys, theme):
            return
        old = self._names
        added = names[: len(old)] == old and len(names) - len(old) == 1 and len(old) != _MANY
        keep_places = added and theme.scale == self._theme.scale
        self._shown, self._names, self._theme = (names, keys, theme), names, theme
        self._font = theme.font(13) if len(names) > _MANY else theme.font(14, bold=True)
        for button in self.buttons[len(names) :]:
            button.hide()
            button.deleteLater()
        del self.buttons[len(names) :]
        for index in range(len(self.buttons), len(names)):
            button = ClassButton(index, self._page)
            button.clicked.connect(partial(self._choose, index))
            button.edit_requested.connect(partial(self.edit_requested.emit, index))
            self.buttons.append(button)
        for button, name, key in zip(self.buttons, names, keys, strict=True):
            button.show_class(name, key, theme, self._font)
        if not keep_places:
            self._column = self._usual_width()
        self.show_matches(None)

    def show_matches(self, matches: Sequence[int] | None, new_name: str = "") -> None:
        """Show these classes, and a new one if it is named. With None, show all."""
        name = f"New class “{new_name}”" if new_name else "New class"
        self.new_button.show_class(name, "", self._theme, self._font)
        self._matches = None
        if matches is not None:
            self._matches = [self.buttons[i] for i in matches] + [self.new_button] * bool(new_name)
        self._highlight(self._matches[0] if self._matches else None)
        self._place()
        self.verticalScrollBar().setValue(0)

    @property
    def highlighted(self) -> ClassButton | None:
        return next((button for button in self._matches or () if button.highlighted), None)

    def move_highlight(self, step: int) -> None:
        if self._matches and (now := self.highlighted):
            self._highlight(self._matches[(self._matches.index(now) + step) % len(self._matches)])

    def limit_height(self, height: int) -> None:
        """Scroll rather than be higher than this."""
        if height != self._most_height:
            self._most_height = height
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._place()

    def _choose(self, index: int, checked: bool = False) -> None:
        self.chosen.emit(index)

    def _highlight(self, chosen: ClassButton | None) -> None:
        for button in (*self.buttons, self.new_button):
            look = button is chosen, self._matches is not None
            if (button.highlighted, button.searching) != look:
                button.highlighted, button.searching = look
                button.update()
        if chosen:
            self.ensureWidgetVisible(chosen, 0, 0)

    def _usual_width(self) -> int:
        """A column's width: that of the longest name or, among many, of most names."""
        widths, px = sorted(button.wanted_width() for button in self.buttons), self._theme.px
        if len(widths) < _FEW:
            return min(max([px(_COLUMN_OF_FEW), *widths]), px(_WIDEST_COLUMN))
        usual = widths[len(widths) * 9 // 10] if len(widths) > _MANY else widths[-1]
        return min(max(px(_NARROWEST_COLUMN), usual), px(_WIDEST_COLUMN))

    def _place(self) -> None:
        many, everything = len(self.buttons) > _MANY, self.buttons or [self.new_button]
        height = self._theme.px(_LOW if many else _HIGH)
        # The room for a scroll bar is always left, so that its coming moves no button.
        width = self.width() - self.verticalScrollBar().sizeHint().width() * many
        places = self._places(everything, width, height, shorten=many)
        rows = round(places[-1].bottom() + _GAP) // (height + _GAP)
        if not many:  # Lower buttons are better than some out of sight.
            fitting = (self._most_height + _GAP) // rows - _GAP
            height = min(height, max(self._theme.px(_LOW), fitting))
        most_rows = max(2, (self._most_height + _GAP) // (height + _GAP))
        if rows > most_rows and not many:
            width -= self.verticalScrollBar().sizeHint().width()
        places = self._places(everything, width, height, shorten=many)
        if self._matches is None:
            self.setFixedHeight(min(rows, most_rows) * (height + _GAP) - _GAP)
        else:
            everything = self._matches
            places = self._places(everything, width, height, shorten=False)
        shown = dict(zip(everything, places, strict=True))
        for button in (*self.buttons, self.new_button):
            if button in shown:
                button.setGeometry(shown[button].toRect())
            button.setVisible(button in shown)
        self._page.resize(width, round(places[-1].bottom()) if places else 0)

    def _places(
        self, buttons: Sequence[ClassButton], width: int, height: int, *, shorten: bool
    ) -> list[QRectF]:
        """Left to right in columns. A name that does not fit takes several, or is shortened."""
        columns = max(1, (width + _GAP) // (self._column + _GAP))
        pitch, places, row, used = (width + _GAP) / columns, [], 0, 0
        for button in buttons:
            span = 1 if shorten else min(columns, math.ceil((button.wanted_width() + _GAP) / pitch))
            if used + span > columns:
                row, used = row + 1, 0
            left, right = round(used * pitch), round((used + span) * pitch) - _GAP
            places.append(QRectF(left, row * (height + _GAP), right - left, height))
            used += span
        return places
