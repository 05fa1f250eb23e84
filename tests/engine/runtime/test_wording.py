import pickle

from ngram_engine import NgramError
from ngram_engine.runtime.wording import Phrase, Setting
from ngram_tui.views.plain import as_flag


def test_each_interface_words_a_remedy_in_its_own_way():
    remedy = Phrase("Give {}, or {}.", Setting("min_count", 2), Setting("english", False))
    error = NgramError(Phrase("{} is odd.", "{0} --text"), remedy, path="a.txt", line=3)
    error = pickle.loads(pickle.dumps(error))  # as from a worker
    place = "a.txt, line 3: {0} --text is odd."
    assert str(error) == f"{place} Give `min_count=2`, or `english=False`."
    assert error.describe(as_flag) == f"{place} Give --min-count 2, or --no-english."
