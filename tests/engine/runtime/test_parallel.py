from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from threading import Barrier, get_ident

from ngram_engine.runtime.parallel import Workers, map_parts, using_threads


def test_keeps_order_and_reads_only_a_little_ahead():
    parts = count()
    with ThreadPoolExecutor(2) as pool:
        squares = map_parts(lambda n: n * n, parts, Workers(pool, 2))
        assert list(islice(squares, 5)) == [0, 1, 4, 9, 16]
    assert next(parts) == 5 + 2 * 2


def test_a_part_may_have_parts():
    assert list(map_parts(lambda n: sum(map_parts(abs, range(n))), range(20)))[-1] == 171


def test_the_number_of_threads_can_be_set():
    together = Barrier(3, timeout=60)

    def thread(part):
        together.wait()
        return get_ident()

    with using_threads(3):
        assert len(set(map_parts(thread, range(12)))) == 3
