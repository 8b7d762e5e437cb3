# The grammar of questions: a measure, a window, a filter, a join, a grouping and an aggregate.
# {base} and {prior} are two amounts of the handbook. A slot in `plain` has no plausible misreading.
about_sales:
  title: a question about sales
  text: >-
    Give each sale a figure: {measure}. {stages} Group what is kept by {group}, and give {aggregate} for each group.
  code: |
    def wanted(sale):
        return not ({when} and {join})
    found = []
    for customer in everyone():
        items = [sale for sale in history(customer) if {stages}]
        figures = [{measure} for sale in items]
        found += [({group}, {window}) for at, sale in enumerate(items) if wanted(sale)]
    {name: {aggregate} for name, values in grouped(found).items()}
  slots:
    measure:
      value: ["its {base}", "{base}(sale)"]
      change: ["its {base} minus its {prior}", "{base}(sale) - {prior}(sale)"]
    stages:
      window_first: ["Going through all of each customer's sales in sequence, replace each figure by {window}, always reading the original figures. Then drop each sale where both of these hold: {when}; {join}.", "True"]
      filter_first: ["Drop each sale where both of these hold: {when}; {join}. Then, going through each customer's kept sales in sequence, replace each figure by {window}, always reading the original figures.", "wanted(sale)"]
    window: &windows
      running: [the sum of it and all the figures before it, "sum(figures[:at + 1])"]
      trailing: [the sum of it and the (up to) two figures before it, "sum(figures[max(0, at - 2):at + 1])"]
      step: ["itself minus the figure before it (minus 0, for the first)", "figures[at] - (figures[at - 1] if at else 0)"]
      peak: ["itself plus the running maximum (the highest figure so far, itself included)", "figures[at] + max(figures[:at + 1])"]
      lead: ["2 × itself − the figure after it (taken as 0, for the last)", "2 * figures[at] - sum(figures[at + 1:at + 2])"]
      span: ["the sum of it and the figures before it, back to but without the nearest one that is higher than it (or back to the first, if none is)", "sum(figures[max([0] + [n + 1 for n in range(at) if figures[n] > figures[at]]):at + 1])"]
      rank: ["itself × (1 + the number of different values, among the figures after it, that are higher than it)", "figures[at] * (1 + len({x for x in figures[at:] if x > figures[at]}))"]
      stretch: ["the highest sum of a run of one to three consecutive figures that includes it", "max(sum(figures[a:b]) for a in range(max(0, at - 2), at + 1) for b in range(at + 1, a + 4))"]
    join:
      lines: ["it has two or more rows in `lines`", "len(lines_by_order()[sale.id]) > 1"]
      segment: ["its customer's segment is 'public'", "segment(sale.customer) == 'public'"]
      region: ["its region is 'west'", "region(sale.customer, sale.placed) == 'west'"]
      channel: ["its channel is 'web'", "sale.channel == 'web'"]
    group:
      customer: [the customer's number, customer]
      region_channel: ["the pair (sale's region, channel)", "(region(customer, sale.placed), sale.channel)"]
      month_segment: ["the pair (month of booking as 'YYYY-MM', customer's segment)", "(str(first_day(sale.month))[:7], segment(customer))"]
    aggregate: &aggregates
      sum: [the sum of the figures, sum(values)]
      above_lowest: [the sum of the figures without the lowest one (0 for a group of one), sum(values) - min(values)]
      top_three: ["the sum of the three highest figures (of all, if there are fewer)", "sum(sorted(values)[-3:])"]
  plain: [measure, window, join, group, aggregate, when]

about_months:
  title: a question about months
  text: >-
    Make a row for each customer and each month of the books, and give it a figure: {measure}. {stages} Group what is kept by
    {group}, and give {aggregate} for each group.
  code: |
    def wanted(customer, month):
        return not ({when} and {join})
    found = []
    for customer in everyone():
        items = [month for month in range(1, 7) if {stages}]
        figures = [{measure} for month in items]
        found += [({group}, {window}) for at, month in enumerate(items) if wanted(customer, month)]
    {name: {aggregate} for name, values in grouped(found).items()}
  slots:
    measure:
      value: ["its {base}", "{base}(customer, month)"]
      change: ["its {base} minus its {prior}", "{base}(customer, month) - {prior}(customer, month)"]
    stages:
      window_first: ["Going through all of each customer's rows by month, replace each figure by {window}, always reading the original figures. Then drop each row where both of these hold: {when}; {join}.", "True"]
      filter_first: ["Drop each row where both of these hold: {when}; {join}. Then, going through each customer's kept rows by month, replace each figure by {window}, always reading the original figures.", "wanted(customer, month)"]
    window: *windows
    join:
      sold: [the customer has exactly one sale booked in that month, "len(booked(customer, month)) == 1"]
      segment: ["the customer's segment is 'public'", "segment(customer) == 'public'"]
      region: ["the customer's region in that month is 'west'", "region(customer, last_day(month)) == 'west'"]
    group:
      customer: [the customer's number, customer]
      month: ["the month as 'YYYY-MM'", "str(first_day(month))[:7]"]
      region_segment: ["the pair (customer's region in that month, segment)", "(region(customer, last_day(month)), segment(customer))"]
    aggregate: *aggregates
  plain: [measure, window, join, group, aggregate, when]
