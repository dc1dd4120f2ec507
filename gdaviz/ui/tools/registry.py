"""The tools, in the order of the toolbar."""

from gdaviz.ui.plot.tool import Tool
from gdaviz.ui.tools.brushes import EraseTool, SprayTool
from gdaviz.ui.tools.clicks import PointTool, ProbeTool
from gdaviz.ui.tools.gaussian import GaussianTool
from gdaviz.ui.tools.move import MoveTool
from gdaviz.ui.tools.pens import GuessTool, PenTool, TextTool

TOOLS: tuple[type[Tool], ...] = (
    PointTool,
    SprayTool,
    GaussianTool,
    MoveTool,
    EraseTool,
    ProbeTool,
    PenTool,
    TextTool,
    GuessTool,
)
