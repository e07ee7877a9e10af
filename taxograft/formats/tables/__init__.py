"""Tables: CSV, TSV and workbooks, in any of the usual layouts."""
