"""The log as flat tables, for pandas, DuckDB and spreadsheets."""
