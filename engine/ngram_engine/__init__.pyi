from .classify.ngram import NGram as NGram
from .classify.ngram import tuple_all_lengths_count as tuple_all_lengths_count
from .models.arpa.writing import export_arpa as export_arpa
from .models.comparison import compare as compare
from .models.count_tables import corpus_statistics as corpus_statistics
from .models.generation import generate as generate
from .models.language_model import LanguageModel as LanguageModel
from .models.loading import load_model as load_model
from .models.loading import save_model as save_model
from .models.prediction import TokenScore as TokenScore
from .models.prediction import next_words as next_words
from .models.prediction import probability as probability
from .models.prediction import score_tokens as score_tokens
from .models.prediction import surprisal as surprisal
from .models.scoring import Score as Score
from .models.scoring import score as score
from .models.scoring import score_lines as score_lines
from .models.scoring import score_sentences as score_sentences
from .models.smoothers import Smoothing as Smoothing
from .models.training import train as train
from .runtime.cluster import cluster as cluster
from .runtime.errors import NgramError as NgramError
from .runtime.progress import Step as Step
from .text.corpus import write_token_stream as write_token_stream
from .text.passages import Sentences as Sentences

__version__: str
