"""For lint: fails, with a file and a line, if the simulation cannot be translated."""

import sys

from . import translate
from .program import OutsideSubset

try:
    translate()
except OutsideSubset as error:
    sys.exit(str(error))
