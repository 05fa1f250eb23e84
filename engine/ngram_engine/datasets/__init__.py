"""Tables, dataset folders and the conversion between them. The face is `__init__.pyi`.

Imports run one way: `tables`, `infer`, `read`, `collect`, `write`, and then the jobs beside them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
