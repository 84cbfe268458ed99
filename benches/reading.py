"""Read a log of intervals in any order, and total each host's time up, time down and failures."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
from harness import Ratio, availab, made_once, medians, python, quoted

TOTALS = ["up", "down", "failures"]
ISO_FORMAT = "%Y-%m-%dT%H:%M:%S"


def log_of(hosts: int) -> Path:
    """400 intervals of each host, in order of their start."""

    def write(path: Path) -> None:
        each = 400
        lengths = 1 + np.random.default_rng(1).exponential(np.tile([90_000, 9_000], each // 2), (hosts, each))
        lengths = lengths.astype(np.int64)
        ends = 1_700_000_000 + lengths.cumsum(axis=1)
        rows = pl.DataFrame({"start": (ends - lengths).ravel(), "end": ends.ravel()}).with_row_index()
        rows.select(
            host="host-" + (pl.col.index // each).cast(pl.String).str.zfill(5),
            start="start",
            end="end",
            state=pl.when(pl.col.index % 2 == 0).then(pl.lit("up")).otherwise(pl.lit("down")),
        ).sort("start").write_csv(path)

    return made_once(f"intervals-{hosts}.csv", write)


def other_forms(path: Path) -> dict[str, Path]:
    """The same rows, as Polars writes them."""

    def with_dates(to: Path) -> None:
        dated = pl.read_csv(path).with_columns(pl.from_epoch(column) for column in ["start", "end"])
        dated.write_csv(to, datetime_format=ISO_FORMAT)

    return {
        "CSV with ISO dates": made_once(f"{path.stem}-dates.csv", with_dates),
        "Parquet": made_once(f"{path.stem}.parquet", lambda to: pl.read_csv(path).write_parquet(to)),
        "JSON Lines": made_once(f"{path.stem}.jsonl", lambda to: pl.read_csv(path).write_ndjson(to)),
    }


def scanned(path: Path) -> pl.LazyFrame:
    names: dict[str, pl.DataType] = {"host": pl.Categorical(), "state": pl.Enum(["up", "down"])}
    schema = {"host": names["host"], "start": pl.Int64(), "end": pl.Int64(), "state": names["state"]}
    if path.stem.endswith("dates"):
        # Told the format, Polars reads dates ten times as fast as when it is told only their type.
        dates = pl.col("start", "end").str.to_datetime(ISO_FORMAT, cache=False).dt.epoch("s")
        return pl.scan_csv(path, schema=schema | dict.fromkeys(["start", "end"], pl.String())).with_columns(dates)
    if path.suffix == ".csv":
        return pl.scan_csv(path, schema=schema)
    as_stored = schema | dict.fromkeys(names, pl.String())
    rows = pl.scan_parquet(path) if path.suffix == ".parquet" else pl.scan_ndjson(path, schema=as_stored)
    return rows.with_columns(pl.col(name).cast(kind) for name, kind in names.items())


def with_polars(path: Path, sorts: bool = True) -> pl.DataFrame:
    """Without the sort, it trusts that no two rows of one host and state touch."""
    rows = scanned(path).with_columns(is_up=pl.col.state == "up", length=pl.col.end - pl.col.start)
    fails = ~pl.col.is_up
    if sorts:
        rows = rows.sort(pl.col.host.to_physical().cast(pl.Int64) * 2**32 + pl.col.start)
        fails &= pl.col.is_up.shift() | (pl.col.host != pl.col.host.shift())
    rows = rows.select("host", up=pl.col.length * pl.col.is_up, down=pl.col.length * ~pl.col.is_up, failures=fails)
    return rows.group_by("host").sum().with_columns(pl.col.host.cast(pl.String)).sort("host").collect()


def with_duckdb(path: Path) -> pl.DataFrame:
    query = """
        select host, sum("end" - start) filter (state = 'up') as up, sum("end" - start) filter (state = 'down') as down,
            count(*) filter (state = 'down' and before is distinct from 'down') as failures
        from (select *, lag(state) over (partition by host order by start) as before from read_csv(?))
        group by host order by host"""
    return pl.DataFrame(duckdb.connect(config={"threads": 2}).sql(query, params=[str(path)]))


def with_pandas(path: Path) -> pd.DataFrame:
    rows = pd.read_csv(path, engine="pyarrow", dtype={"host": "category", "state": "category"})
    rows = rows.sort_values(["host", "start"], ignore_index=True)
    is_up, length, host = rows.state == "up", rows.end - rows.start, rows.host.cat.codes
    fails = ~is_up & (is_up.shift(fill_value=True) | (host != host.shift()))
    parts = pd.DataFrame({"up": length * is_up, "down": length * ~is_up, "failures": fails})
    return parts.groupby(rows.host, observed=True).sum()


def against(path: Path, form: str, peers: dict[str, Callable[[Path], object]], aim: float) -> Iterator[Ratio]:
    read = f"read_trace({quoted(path)}).per_host()"
    # The peers run in this process, and use memory that they have used before. A first reading gives availab the same.
    own, *others = medians(
        partial(availab, read, setup=read, answer="[found.up, found.down, found.failures]"),
        *(partial(python, partial(work, path)) for work in peers.values()),
    )
    for name, peer in zip(peers, others, strict=True):
        np.testing.assert_array_equal([np.array(peer.value[total], float) for total in TOTALS], own.value)
        work = f"Read 10 million intervals from {form}"
        yield Ratio(work, name, peer.seconds, own.seconds, aim if name == "Polars" else None)


def run() -> Iterator[Ratio]:
    path = log_of(25_000)
    peers: dict[str, Callable[[Path], object]] = {
        "Polars": with_polars,
        "Polars, without sorting": partial(with_polars, sorts=False),
        "DuckDB": with_duckdb,
        "pandas": with_pandas,
    }
    yield from against(path, "CSV", peers, 3)
    for form, other in other_forms(path).items():
        yield from against(other, form, {"Polars": with_polars}, 3 if other.suffix == ".csv" else 1.5)
