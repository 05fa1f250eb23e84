"""Tables, dataset folders and the conversion between them.

`convert`, `load` and `preview` are the ways in. Data flows through the subpackages in this order:
`formats` (which make `tables`), `columns`, `collecting`, `writing`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
