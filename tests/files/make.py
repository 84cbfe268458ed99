"""Saves one made-up log of two outages with each of the tools whose files the tests read.

Run it in this folder, with pandas, pyarrow, polars, duckdb, fastparquet, openpyxl, xlwt and odfpy installed.
"""

from datetime import datetime

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import xlwt

log = pd.DataFrame(
    {
        "host": ["nœud", "b"],
        "start": pd.to_datetime(["2024-03-13 10:00", "2024-04-02 21:15"]).as_unit("ns"),
        "end": pd.to_datetime(["2024-03-13 11:30", "2024-04-02 21:20"]).as_unit("ns"),
        "cause": ["disk", None],
    }
)

log.astype({"host": "category"}).set_axis([7, 3]).to_parquet("pandas.parquet")
log.to_parquet("int96.parquet", compression="gzip", use_deprecated_int96_timestamps=True)
for orient in ["records", "columns", "index", "split", "table"]:
    log.to_json(f"pandas-{orient}.json", orient=orient, date_format="iso")

pl.from_pandas(log).select(
    pl.struct(name="host").alias("host"),
    pl.col("start", "end").dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo").dt.cast_time_unit("us"),
    "cause",
).write_parquet("polars.parquet")

duckdb.sql("""
    copy (
        select host, start::date as day, start::time as clock, "end",
            (-epoch(start) / 100)::decimal(30, 2) as wide, 4000000000::uinteger as large, 0.1::float as tenth,
            'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid as id, [1, 2] as list,
            interval '1 day 90 seconds' as length, 'infinity'::timestamp as never
        from log
    ) to 'duckdb.parquet' (compression lz4)
""")

lengths = {"host": ["1.10", "1.1"], "start": pd.to_timedelta([1, 2], unit="h").as_unit("ms")}
lengths |= {"end": pd.to_timedelta([1.5, 4], unit="h").as_unit("ns"), "hour": log.start.dt.to_period("h")}
pd.DataFrame(lengths).to_parquet("durations.parquet")
log.drop(columns="host").iloc[:1].to_parquet("part.parquet")

log.to_excel("pandas.xlsx")

book = openpyxl.Workbook()
book.active.append(["host", "start", "end"])
book.active.append(["a", datetime(2024, 3, 13), "=B2+1"])
book.save("uncalculated.xlsx")

repairs = log[["host", "start"]].assign(repair=pd.to_timedelta([1.5, 26], unit="h"))
repairs.to_parquet("fastparquet.parquet", engine="fastparquet")
pl.DataFrame({"small": [5, -300], "large": [2**100 + 1, 1]}, {"small": pl.Int128, "large": pl.Int128}).write_parquet(
    "wide.parquet"
)
duckdb.sql("""copy (select 'infinity'::timestamp_ns as "end") to 'infinity.parquet' """)
in_utc = log.assign(start=log.start.dt.tz_localize("UTC"), end=log.end.dt.tz_localize("UTC"))
in_utc.to_parquet("int96-utc.parquet", use_deprecated_int96_timestamps=True)
log.to_parquet("checksums.parquet", compression=None, write_page_checksum=True, write_statistics=False)

log.to_excel("pandas.ods", index=False)

old_book = xlwt.Workbook()
sheet = old_book.add_sheet("outages")
for row, cells in enumerate([("host", "start", "end"), *log[["host", "start", "end"]].itertuples(index=False)]):
    for column, cell in enumerate(cells):
        sheet.write(row + 1, column + 1, cell, xlwt.easyxf(num_format_str="D/M/YY h:mm" if column else "General"))
old_book.save("xlwt.xls")
