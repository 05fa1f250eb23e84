from .building import build_checker as build_checker
from .checker import Checker as Checker
from .correcting.fixing import corrections as corrections
from .evaluation.locations import evaluate_locations as evaluate_locations
from .evaluation.measuring import measure_checker as measure_checker
from .evaluation.pollution import pollute as pollute
from .findings import Finding as Finding
