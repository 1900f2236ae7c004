"""Reading and writing Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from labeling.batches import batched
from labeling.errors import InputError
from storage.formats.limits import MB, check_size
from storage.formats.row import Header, Row, column_key

_READ_BATCH = 1_024
_WRITE_BATCH = 32_768


def parquet_rows(
    path: Path, required: Sequence[str], max_size: int | None, optional: Sequence[str] | None
) -> Iterator[Row]:
    """A row's `line` is its number, from one. With `optional`, no other columns are read."""
    try:
        with pq.ParquetFile(path, buffer_size=MB, pre_buffer=False) as file:
            if max_size:
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                check_size(path, sum(group.total_byte_size for group in groups), max_size)
            names = file.schema_arrow.names
            header = Header(names, required, path, 1)
            if optional is not None:
                kept = (header.index.get(column_key(name)) for name in (*required, *optional))
                names = [names[column] for column in kept if column is not None]
                header = Header(names, required, path, 1)
            batches = file.iter_batches(_READ_BATCH, columns=names, use_threads=False)
            columns = ([column.to_pylist() for column in batch.columns] for batch in batches)
            rows = (values for batch in columns for values in zip(*batch, strict=True))
            for line, values in enumerate(rows, 1):
                yield Row(header, values, line)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a Parquet file, or a damaged one ({error})") from None


def write_parquet(
    file: BinaryIO, rows: Iterable[Mapping[str, Any]], columns: Sequence[str], folder: Path
) -> None:
    """Batches wait in `folder` until the types are known: a column may begin with only nulls."""
    schemas = []
    with TemporaryFile(dir=folder) as spool:
        for batch in batched(rows, _WRITE_BATCH):
            table = _table(batch, columns)
            schemas.append(table.schema)
            with pa.ipc.new_stream(spool, table.schema) as stream:
                stream.write_table(table)
        spool.seek(0)
        blank = _table([], columns).schema
        schema = pa.unify_schemas([blank, *schemas], promote_options="permissive")
        with pq.ParquetWriter(file, schema) as writer:
            for _ in schemas:
                writer.write_table(pa.ipc.open_stream(spool).read_all().cast(schema))


def _table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> pa.Table:
    arrays = {}
    for name in columns:
        try:
            arrays[name] = pa.array([row.get(name) for row in rows])
        except pa.ArrowException:
            cause = f"The column {name!r} has values of several types, which Parquet cannot hold"
            raise InputError(f"{cause}. Write a .jsonl file instead.") from None
    return pa.table(arrays)
