# sale_steps, month_steps: values that build on one another, each with a flag of its own while flags last.
# checked_steps: how many of the sale's steps lie under the control totals. Nothing checks the others.
# implicit_steps: further steps, above those, that say what a value must satisfy and not how to find it.
# flags: the most that one condition combines.
# extremes: how many of `records.EXTREMES` the hidden warehouses hold.
# open_points: choices in the checked steps that the handbook leaves to be inferred from the control totals.
# controls: what the totals are split by, beside the month. Fewer totals make the inference harder.
# lost_clauses: rules to infer from a ledger of `ledger_lines` sums. Their ratio sets how hard that is.
# failing_width: clauses are drawn again if a beam search this wide finds them. 0 refuses none.
# visible_orders: with more of them, a line of the ledger mixes more sales.
# local_amendments: how many of the amendments change a flag for one of its users alone.
# tries: for each question. looks: runs of code without a verdict, for the whole chain.
levels:
  5: {sale_steps: 2, checked_steps: 2, month_steps: 1, implicit_steps: 0, flags: 2, extremes: 0, open_points: 1, questions: 3, amendments: 1, local_amendments: 0, tries: 3, looks: 12, controls: channel}
  6: {sale_steps: 3, checked_steps: 3, month_steps: 1, implicit_steps: 0, flags: 2, extremes: 0, open_points: 3, questions: 3, amendments: 1, local_amendments: 0, tries: 2, looks: 10, controls: channel}
  7: {sale_steps: 3, checked_steps: 3, month_steps: 2, implicit_steps: 0, flags: 2, extremes: 1, open_points: 5, questions: 4, amendments: 2, local_amendments: 0, tries: 2, looks: 8, controls: none}
  8: {sale_steps: 4, checked_steps: 3, month_steps: 2, implicit_steps: 0, flags: 2, extremes: 2, open_points: 7, questions: 4, amendments: 2, local_amendments: 1, tries: 1, looks: 8, controls: none}
  9: {sale_steps: 4, checked_steps: 3, month_steps: 2, implicit_steps: 0, flags: 2, extremes: 3, open_points: 7, lost_clauses: 4, ledger_lines: 64, failing_width: 0, visible_orders: 192, questions: 4, amendments: 2, local_amendments: 1, tries: 1, looks: 7, controls: none}
  10: {sale_steps: 4, checked_steps: 3, month_steps: 2, implicit_steps: 1, flags: 3, extremes: 4, open_points: 7, lost_clauses: 9, ledger_lines: 64, failing_width: 1, visible_orders: 192, questions: 4, amendments: 2, local_amendments: 1, tries: 1, looks: 5, controls: none}
  11: {sale_steps: 5, checked_steps: 4, month_steps: 2, implicit_steps: 1, flags: 3, extremes: 5, open_points: 7, lost_clauses: 13, ledger_lines: 64, failing_width: 100, visible_orders: 192, questions: 4, amendments: 3, local_amendments: 1, tries: 1, looks: 4, controls: none}
  12: {sale_steps: 5, checked_steps: 4, month_steps: 2, implicit_steps: 2, flags: 3, extremes: 7, open_points: 7, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 4, amendments: 3, local_amendments: 1, tries: 1, looks: 3, controls: none}
  13: {sale_steps: 5, checked_steps: 4, month_steps: 3, implicit_steps: 3, flags: 3, extremes: 7, open_points: 8, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 5, amendments: 4, local_amendments: 2, tries: 1, looks: 3, controls: none}
  14: {sale_steps: 6, checked_steps: 4, month_steps: 3, implicit_steps: 3, flags: 3, extremes: 7, open_points: 8, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 6, amendments: 5, local_amendments: 2, tries: 1, looks: 3, controls: none}
  15: {sale_steps: 6, checked_steps: 4, month_steps: 4, implicit_steps: 4, flags: 3, extremes: 7, open_points: 8, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 7, amendments: 7, local_amendments: 2, tries: 1, looks: 4, controls: none}
  16: {sale_steps: 7, checked_steps: 4, month_steps: 4, implicit_steps: 5, flags: 3, extremes: 7, open_points: 9, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 8, amendments: 9, local_amendments: 3, tries: 1, looks: 4, controls: none}
  17: {sale_steps: 7, checked_steps: 5, month_steps: 5, implicit_steps: 6, flags: 3, extremes: 7, open_points: 9, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 9, amendments: 10, local_amendments: 3, tries: 1, looks: 4, controls: none}
  18: {sale_steps: 8, checked_steps: 5, month_steps: 5, implicit_steps: 7, flags: 3, extremes: 7, open_points: 9, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 10, amendments: 12, local_amendments: 4, tries: 1, looks: 4, controls: none}
  19: {sale_steps: 9, checked_steps: 5, month_steps: 6, implicit_steps: 7, flags: 3, extremes: 7, open_points: 10, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 11, amendments: 14, local_amendments: 5, tries: 1, looks: 4, controls: none}
  20: {sale_steps: 9, checked_steps: 5, month_steps: 6, implicit_steps: 7, flags: 3, extremes: 7, open_points: 10, lost_clauses: 14, ledger_lines: 64, failing_width: 200, visible_orders: 192, questions: 12, amendments: 16, local_amendments: 6, tries: 1, looks: 4, controls: none}

# A step directly on top of another. Every handbook of `test` has one of these pairs, and no other split has any.
held_out:
  - [discounted_value, kept_value]
  - [volume_value, redeemed_value]
  - [landed_value, loyalty_value]
  - [kept_value, loaded_value]
  - [indexed_value, volume_value]
  - [loyalty_value, handled_value]
  - [redeemed_value, landed_value]
  - [loaded_value, discounted_value]
  - [handled_value, indexed_value]
