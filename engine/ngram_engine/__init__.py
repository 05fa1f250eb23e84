"""The headless engine of ngram-tui. Its public names are listed once, in `__init__.pyi`.

Each loads on first use, so importing the package costs nothing.
"""

import lazy_loader

__version__ = "1.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("NgramClassifier")  # it needs an extra, which `import *` should not
