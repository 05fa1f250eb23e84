from .files import list_files as list_files
from .files import read_text as read_text
from .options import ENCODING as ENCODING
from .options import TOKENIZER as TOKENIZER
from .options import UNIT as UNIT
