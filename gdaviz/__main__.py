"""python -m gdaviz"""

import sys

from gdaviz.cli import main

if __name__ == "__main__":
    sys.exit(main())
