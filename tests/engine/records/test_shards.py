import gzip
import os
import time

import pytest

from ngram_engine import NgramError, Sentences, cluster, load_model, save_model, train
from ngram_engine.models import score_table


@pytest.fixture
def shards(jsonl, write, texts, tmp_path):
    for number in range(3):
        jsonl(f"in/part/{number}.jsonl", [{"text": text} for text in texts[number::3]])
    write("in/README.md", "About these shards.")
    return tmp_path / "in"


@pytest.fixture
def rewritten(model, shards, tmp_path):
    """rewritten(**options) -> the shards that one more run writes."""

    def stamps():
        return {path.stem: path.stat().st_ino for path in tmp_path.glob("out/part/*.jsonl")}

    def rewritten(model=model, **options):
        before = stamps()
        account = score_table(model, shards, tmp_path / "out", **options)
        changed = sorted(name for name, stamp in stamps().items() if before.get(name) != stamp)
        assert account.finished_before == 3 - len(changed)
        return "".join(changed)

    return rewritten


@pytest.mark.parametrize("options", [{}, {"best": 0.3}])
def test_shards_give_what_one_file_gives(model, shards, read, tmp_path, options):
    whole = score_table(model, shards, tmp_path / "all.jsonl", **options)
    for _ in range(2):
        account = score_table(model, shards, tmp_path / "out", **options)
        assert (account.rows, account.kept) == (whole.rows, whole.kept)
        assert account.totals == pytest.approx(whole.totals)
    rows = [row for n in range(3) for row in read(tmp_path / f"out/part/{n}.jsonl")]
    assert rows == read(tmp_path / "all.jsonl")


def test_a_finished_shard_is_skipped_until_something_changes(rewritten, jsonl, texts, tmp_path):
    assert (rewritten(), rewritten()) == ("012", "")
    jsonl("in/part/1.jsonl", [{"text": "other words"}])
    (tmp_path / "out/part/2.jsonl").unlink()
    assert rewritten() == "12"
    assert (rewritten(below=500), rewritten(below=500)) == ("012", "")
    unsaved = train(Sentences(texts))
    assert rewritten(unsaved) == rewritten(unsaved) == "012"
    save_model(unsaved, tmp_path / "other.ngram")
    assert [rewritten(load_model(tmp_path / "other.ngram")) for _ in range(2)] == ["012", ""]


def test_the_best_rows_depend_on_every_shard(rewritten, jsonl):
    assert (rewritten(best=0.5), rewritten(best=0.5)) == ("012", "")
    jsonl("in/part/1.jsonl", [{"text": "other words"}])
    assert rewritten(best=0.5) == "012"


def test_a_bad_shard_stops_the_job_and_the_finished_ones_stay(rewritten, write, jsonl):
    write("in/part/1.jsonl", b'{"text": "caf\xe9"}\n')
    with pytest.raises(NgramError, match=r"1\.jsonl, line 1"):
        rewritten()
    jsonl("in/part/1.jsonl", [{"text": "mended"}])
    assert rewritten() == "12"


def test_each_shard_keeps_its_format_and_the_first_ones_text(model, write, read, tmp_path):
    write("in/a.csv", "title,remark\nHi,a long remark on it\nHo,and one more of them\n")
    write("in/b.csv", "title,remark\nA very long title indeed,ok\nAnd another long one,no\n")
    write("in/c.json.gz", gzip.compress(b'{"text": "one"}\n'))
    write("in/d.json", '[{"text": "one"}]')
    write("in/e.jsonl", "")
    score_table(model, tmp_path / "in", tmp_path / "out")
    names = sorted(path.name for path in (tmp_path / "out").glob("[!.]*"))
    assert names == ["a.csv", "b.csv", "c.json.gz", "d.jsonl", "e.jsonl"]
    assert [row["tokens"] for row in read(tmp_path / "out/b.csv")] == ["2", "2"]


def test_shards_replace_no_data(model, shards, jsonl, tmp_path):
    jsonl("other/part/1.jsonl", [{"text": "mine"}, {"text": "all mine"}])
    for output, cause in [("other", "holds data"), ("in", "an input"), ("in/out", "an input")]:
        with pytest.raises(NgramError, match=cause):
            score_table(model, shards, tmp_path / output)
    assert os.listdir(tmp_path / "other/part") == ["1.jsonl"]


def test_a_cluster_finishes_the_shards_of_a_worker_that_is_killed(model, shards, read, tmp_path):
    distributed = pytest.importorskip("distributed")
    mark = tmp_path / "killed"

    def die_within_the_first_shard():
        from ngram_engine.datasets.write.records import json_lines

        def encode_or_die(column, encode=json_lines._encoded):
            if not mark.exists():
                mark.touch()
                time.sleep(0.1)
                os._exit(1)
            return encode(column)

        json_lines._encoded = encode_or_die

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    options |= {"local_directory": str(tmp_path / "dask"), "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as local:
        with distributed.Client(local, set_as_default=False) as client:
            client.run(die_within_the_first_shard)
        with cluster(local.scheduler_address) as workers:
            account = score_table(model, shards, tmp_path / "out", best=0.5, workers=workers)
    assert mark.exists()
    assert account.kept == score_table(model, shards, tmp_path / "here", best=0.5).kept
    assert sorted(os.listdir(tmp_path / "out/part")) == ["0.jsonl", "1.jsonl", "2.jsonl"]
    for name in os.listdir(tmp_path / "out/part"):
        assert read(tmp_path / "out/part" / name) == read(tmp_path / "here/part" / name)
