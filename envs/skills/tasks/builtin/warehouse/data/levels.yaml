# sale_steps, month_steps: values that build on one another, each with a flag of its own while flags last.
# open_points: choices that the handbook leaves to be inferred from the control totals.
# controls: what the totals are split by, beside the month. Fewer totals make the inference harder.
# tries: for each question. looks: runs of code without a verdict, for the whole chain.
levels:
  5: {sale_steps: 2, month_steps: 1, open_points: 1, controls: channel, questions: 3, amendments: 1, tries: 3, looks: 12}
  6: {sale_steps: 3, month_steps: 1, open_points: 3, controls: channel, questions: 3, amendments: 1, tries: 2, looks: 10}
  7: {sale_steps: 3, month_steps: 2, open_points: 5, controls: none, questions: 4, amendments: 1, tries: 2, looks: 10}
  8: {sale_steps: 4, month_steps: 2, open_points: 8, controls: none, questions: 4, amendments: 2, tries: 1, looks: 8}
  9: {sale_steps: 5, month_steps: 3, open_points: 10, controls: none, questions: 4, amendments: 2, tries: 1, looks: 8}
  10: {sale_steps: 5, month_steps: 3, open_points: 12, controls: none, questions: 5, amendments: 3, tries: 1, looks: 8}
  11: {sale_steps: 6, month_steps: 4, open_points: 14, controls: none, questions: 5, amendments: 3, tries: 1, looks: 8}
  12: {sale_steps: 6, month_steps: 4, open_points: 15, controls: none, questions: 5, amendments: 4, tries: 1, looks: 8}
  13: {sale_steps: 7, month_steps: 4, open_points: 16, controls: none, questions: 5, amendments: 4, tries: 1, looks: 9}
  14: {sale_steps: 7, month_steps: 5, open_points: 16, controls: none, questions: 6, amendments: 4, tries: 1, looks: 10}
  15: {sale_steps: 8, month_steps: 5, open_points: 17, controls: none, questions: 6, amendments: 5, tries: 1, looks: 11}
  16: {sale_steps: 8, month_steps: 5, open_points: 17, controls: none, questions: 6, amendments: 5, tries: 1, looks: 12}
  17: {sale_steps: 8, month_steps: 6, open_points: 17, controls: none, questions: 7, amendments: 5, tries: 1, looks: 13}
  18: {sale_steps: 9, month_steps: 6, open_points: 18, controls: none, questions: 7, amendments: 6, tries: 1, looks: 14}
  19: {sale_steps: 9, month_steps: 6, open_points: 18, controls: none, questions: 8, amendments: 6, tries: 1, looks: 15}
  20: {sale_steps: 9, month_steps: 6, open_points: 18, controls: none, questions: 8, amendments: 7, tries: 1, looks: 16}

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
