# What a customer may be in a month. {base} is the latest monthly amount, and {flag} is a flag of sales.
active:
  title: active
  text: >-
    A customer is active in a month if, among its sales booked in that month and the {months} before it, those that
    {filter} {counted}.
  code: |
    @cache
    def active(customer, month):
        found = [sale for sale in history(customer) if 0 <= month - sale.month <= {months} and {filter}]
        return {counted} >= 2
  numbers: {months: [1, 2]}
  slots:
    filter:
      without: ["are not {flag}", "not {flag}(sale)"]
      with: ["are {flag} or have been shipped", "({flag}(sale) or sale.shipped)"]
    counted:
      sales: [number at least two, len(found)]
      days: [were placed on at least two different days, "len({sale.placed for sale in found})"]
      channels: [are in at least two different channels, "len({sale.channel for sale in found})"]
  datable: [months, counted]
  slips:
    the window is a month short: ["<= {months}", "< {months}"]

leading:
  title: leading
  text: >-
    A customer is leading in a month if it has a sale booked in that month, and among the customers of its region in that
    month {rank}. A customer's count is the number of its sales booked in that month.
  code: |
    @cache
    def leading(customer, month):
        here, own = region(customer, last_day(month)), len(booked(customer, month))
        counts = [len(booked(other, month)) for other in everyone() if region(other, last_day(month)) == here]
        return own > 0 and {rank}
  slots:
    rank:
      shared: [at most one has a higher count, sum(count > own for count in counts) < 2]
      dense: [its count is the highest or the second highest of the distinct counts, "len({count for count in counts if count > own}) < 2"]
      strict: [at most one other has a count as high or higher, sum(count >= own for count in counts) <= 2]
  datable: [rank]
  slips:
    a customer without sales can lead: ["own > 0 and ", ""]
    the region is that on the first day: [last_day(month), first_day(month)]

gold:
  title: gold
  text: >-
    A customer is gold in a month if its {base} in that month is at least {limit}. It is also gold if it was gold in the month
    before, unless its {base} is less than half of that limit {fall}.
  code: |
    @cache
    def gold(customer, month):
        if month < 1:
            return False
        low = [2 * {base}(customer, at) < {limit} for at in range(max(1, month - 1), month + 1)]
        return {base}(customer, month) >= {limit} or gold(customer, month - 1) and not {fall}
  thresholds: {limit: "sorted({base}(one, month) for one in everyone() for month in (1, 2, 3))[len(everyone()):]"}
  slots:
    fall:
      once: [in this month, "low[-1]"]
      twice: [both in this month and in the month before, all(low)]
  datable: [fall]
  slips:
    the limit is exclusive: [">= {limit}", "> {limit}"]
    gold lasts one month more at most: ["gold(customer, month - 1)", "month > 1 and {base}(customer, month - 1) >= {limit}"]

growing:
  title: growing
  text: >-
    A customer is growing in a month if its {base} is strictly greater than in {earlier}. If the books have no such month, it
    is {first}.
  code: |
    @cache
    def growing(customer, month):
        past = [at for at in range(1, month) if {earlier}]
        return {base}(customer, month) > {base}(customer, past[-1]) if past else {first}
  slots:
    earlier:
      previous: [the month before, "True"]
      with_sale: [the latest earlier month in which it has a sale booked, "booked(customer, at)"]
      not_growing: [the latest earlier month in which it was not growing, "not growing(customer, at)"]
    first:
      never: [not growing, "False"]
      with_sale: [growing just if it has a sale booked in this month, "bool(booked(customer, month))"]
  datable: [earlier]

steady:
  title: steady
  text: >-
    A customer is steady in a month if it has a streak of at least {length} that ends in that month. A streak is a series of
    months in each of which it has {needs} booked, and its length is their number. {gaps}.
  code: |
    @cache
    def steady(customer, month):
        good = [at for at in range(1, month + 1) if any({needs} for sale in booked(customer, at))][-{length}:]
        return len(good) == {length} and good[-1] == month and all(b - a <= {gaps} for a, b in zip(good, good[1:]))
  numbers: {length: [2, 3]}
  slots:
    needs:
      any: [a sale, sale]
      unflagged: ["a sale that is not {flag}", "not {flag}(sale)"]
    gaps:
      none: [Its months must be consecutive, "1"]
      one: ["From each of its months to the next, one month may be skipped", "2"]
  slips:
    the streak may have ended earlier: [" and good[-1] == month", ""]
