"""Read people's score sheets into results.

`csv_file` and `workbook` give a file's cells. `headers` finds the labels of the boxes among them,
and `tables` the cards beside those; `long_table` first turns a row for each box into a row for each
card. `players` tells whose each card is, and `cards` what each of its cells holds and what they
add up to. `reading` calls these in order, and `problems` words what went wrong.
"""
