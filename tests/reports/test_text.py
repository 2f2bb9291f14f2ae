from hypothesis import given
from hypothesis import strategies as st
from tabulate import tabulate

from arena.reports.tables.text import Table, as_markdown, escaped

CELLS = st.text("a7.|王 ", max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=2, max_size=4))
def test_a_markdown_table_is_laid_out_as_tabulate_would(lines):
    headers, *rows = [list(map(escaped, line)) for line in lines]
    expected = tabulate(rows, headers, tablefmt="pipe", colalign=["left", "right"], disable_numparse=True)
    assert as_markdown([Table(lines[0], lines[1:], "lr")]) == expected
