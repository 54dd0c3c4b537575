"""The recipes of docs/scale.md on real engines, which listen on loopback only."""

import sys
from ipaddress import ip_address

import dask
import dask.dataframe as dd
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from pyspark.sql import SparkSession
from sklearn.metrics import roc_auc_score

from clfmetrics import BinaryConfusion, ConfusionMatrix, InputError, Sweep

from .documented import run

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def rows(shared):
    """Sorted by label, so that most partitions hold one class."""
    table = pd.read_csv(shared / "data" / "sms_spam.csv").rename(columns={"score_nb": "score"})
    return table[["label", "score"]].sort_values("label", kind="stable", ignore_index=True)


@pytest.fixture(params=["BinnedSweep", "Sweep", "BinaryConfusion", "ConfusionMatrix"])
def count(request, rows):
    def predicted(scores):
        return ["spam" if score >= 0.5 else "ham" for score in scores]

    return {
        "BinnedSweep": run("scale.md", "Count one batch", sample=rows["score"][::5])["count"],
        "Sweep": lambda y, s: Sweep.from_scores(y, s, positive="spam"),
        "BinaryConfusion": lambda y, s: BinaryConfusion.from_labels(
            y, predicted(s), positive="spam"
        ),
        "ConfusionMatrix": lambda y, s: ConfusionMatrix.from_labels(y, predicted(s)),
    }[request.param]


def assert_is_the_whole(total, count, rows):
    assert total.to_dict() == count(rows["label"], rows["score"]).to_dict()
    exact = roc_auc_score(rows["label"], rows["score"])
    if isinstance(total, Sweep):
        assert total.roc_auc == pytest.approx(exact, abs=1e-12)
    elif hasattr(total, "roc_auc_range"):
        assert total.roc_auc_range[0] < exact < total.roc_auc_range[1]


def assert_only_loopback_listens():
    listening = []
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        try:
            listening += [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
        except psutil.NoSuchProcess:
            continue
    assert listening
    assert all(ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in listening), listening


def test_a_stream(count, rows):
    rows = pd.concat([rows] * 20, ignore_index=True)  # More than one batch.
    count_rows = run("scale.md", "A stream", count=count)["count_rows"]
    assert_is_the_whole(count_rows(zip(rows["label"], rows["score"])), count, rows)


class TestDask:
    @pytest.fixture(scope="class")
    @staticmethod
    def client(tmp_path_factory):
        options = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
        with (
            dask.config.set(temporary_directory=str(tmp_path_factory.mktemp("dask"))),
            LocalCluster(host=LOOPBACK, dashboard_address=None, **options) as cluster,
            Client(cluster) as client,
        ):
            assert_only_loopback_listens()
            yield client

    def test_equals_one_process(self, client, count, rows):
        def tasks_done():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        frame, before = dd.from_pandas(rows.reset_index(), npartitions=40), tasks_done()
        frame = frame[frame["index"] >= 500]  # Empties the first partitions.
        total = run("scale.md", "Dask", frame=frame, count=count)["total"]
        assert_is_the_whole(total, count, rows[500:])
        assert tasks_done() >= before + 40

    def test_an_error_on_a_worker_reaches_the_caller(self, client):
        with pytest.raises(InputError, match=r"scores\[1\] is missing \(None\)"):
            client.submit(Sweep.from_scores, [0, 1], [0.5, None]).result()


class TestSpark:
    @pytest.fixture(scope="class")
    @staticmethod
    def spark(tmp_path_factory):
        settings = {
            "spark.master": "local[2]",
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
        }
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
            patch.setenv("PYSPARK_PYTHON", sys.executable)
            patch.setenv("PYSPARK_DRIVER_PYTHON", sys.executable)
            with SparkSession.builder.config(map=settings).getOrCreate() as spark:
                assert_only_loopback_listens()
                yield spark

    def test_equals_one_process(self, spark, count, rows):
        numbered = spark.sparkContext.parallelize(list(rows.itertuples(name=None)), 7)
        frame = spark.createDataFrame(numbered, "id long, label string, score double")
        frame = frame.where("id >= 2000")  # Empties the first partitions.
        count_rows = run("scale.md", "A stream", count=count)["count_rows"]
        total = run("scale.md", "Spark", frame=frame, count_rows=count_rows)["total"]
        assert_is_the_whole(total, count, rows[2000:])
