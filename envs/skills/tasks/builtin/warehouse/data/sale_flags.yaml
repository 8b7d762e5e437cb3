# What a sale may be. {base} is the latest value of a sale that the handbook has defined.
rush:
  title: a rush sale
  tables: [holidays]
  text: >-
    One that has been shipped, with at most {days} working days after the day it was placed, up to and including the day it
    was shipped. A working day is any day but {weekend} and {holidays}.
  code: |
    @cache
    def closures():
        return grouped((row.day, label(row.region)) for row in rows(holidays))
    @cache
    def rush(sale):
        if not sale.shipped:
            return False
        here = region(sale.customer, sale.placed)
        days = [sale.placed + timedelta(n + 1) for n in range((sale.shipped - sale.placed).days)]
        return sum(day.weekday() < {weekend} and not {holidays} for day in days) <= {days}
  numbers: {days: [2, 3, 4]}
  slots:
    weekend:
      two_days: ["Saturdays, Sundays", "5"]
      sunday: [Sundays, "6"]
    holidays:
      local: ["the days in `holidays` whose region is the sale's or is missing", "{here, None} & set(closures()[day])"]
      all: ["all the days in `holidays`, whatever their region", "closures()[day]"]
  datable: [days, weekend]
  slips:
    the limit is exclusive: [") <= {days}", ") < {days}"]
    the day of placing counts in place of the day of shipping: [timedelta(n + 1), timedelta(n)]
    a sale that was not shipped is rush: [return False, return True]

repeat:
  title: a repeat sale
  text: >-
    One whose customer has an earlier sale {channel} that was placed at most {days} days before it, {same_day}.
  code: |
    @cache
    def repeat(sale):
        return any({same_day} <= (sale.placed - other.placed).days <= {days} and {channel} for other in earlier(sale))
  numbers: {days: [7, 14, 21]}
  slots:
    channel:
      any: [in any channel, "True"]
      same: [in the same channel, other.channel == sale.channel]
      other: [in another channel, other.channel != sale.channel]
    same_day:
      counts: [the same day included, "0"]
      excluded: [but not on the same day, "1"]
  datable: [days, channel]
  slips:
    the window is a day short: ["days <= {days}", "days < {days}"]
    the window is a day long: ["days <= {days}", "days <= 1 + {days}"]

large:
  title: a large sale
  text: One whose {base} is at least {limit}, or at least half of that if {lenient}.
  code: |
    @cache
    def large(sale):
        return {base}(sale) >= {limit} or {lenient} and 2 * {base}(sale) >= {limit}
  thresholds: {limit: "[{base}(sale) for sale in sales() if earlier(sale) and sale.channel != 'phone' and segment(sale.customer) != 'public']"}
  slots:
    lenient:
      first: [it is its customer's first sale, not earlier(sale)]
      phone: ["its channel is 'phone'", "sale.channel == 'phone'"]
      public: ["its customer's segment is 'public'", "segment(sale.customer) == 'public'"]
  datable: [limit, lenient]
  slips:
    the limit is exclusive: [">= {limit} or", "> {limit} or"]

record:
  title: a record sale
  text: >-
    One whose {base} is strictly greater than {bar} of its customer's previous {count} sales. A sale with fewer earlier sales
    than that {few}.
  code: |
    @cache
    def record(sale):
        values = [{base}(other) for other in earlier(sale)[-{count}:]]
        return len(values) >= {few} and {bar}
  numbers: {count: [2, 3, 4]}
  slots:
    bar:
      each: [that of each, "{base}(sale) > max(values)"]
      mean: [the mean of that, "{base}(sale) * len(values) > sum(values)"]
    few:
      never: [is never a record sale, "{count}"]
      some: ["is compared with those that there are, and a first sale is never a record sale", "1"]
  slips:
    all earlier sales count: ["earlier(sale)[-{count}:]", earlier(sale)]

mixed:
  title: a mixed sale
  tables: [products]
  text: >-
    One whose rows in `lines`, whatever their quantity, name products of at least two categories. {unknown}.
  code: |
    @cache
    def categories():
        return {key(row.id): label(row.category) for row in rows(products)}
    @cache
    def mixed(sale):
        found = [(categories().get(line[0]), line[0]) for line in lines_by_order()[sale.id]]
        return len({category or {unknown} for category, product in found} - set([None])) >= 2
  slots:
    unknown:
      ignored: ["A product that has no category, or is not in `products`, is ignored", None]
      together: ["The products that have no category, or are not in `products`, together make one more category", "1"]
      apart: ["Each product that has no category, or is not in `products`, is a category of its own", product]
  slips:
    lines are counted in place of categories: ["len({category or {unknown} for category, product in found} - set([None]))", len(found)]

lead:
  title: a lead sale
  text: >-
    A customer's first sale, and each later one that was placed more than {days} days after {anchor}.
  code: |
    @cache
    def lead(sale):
        anchors = [other for other in earlier(sale) if {anchor}]
        return not anchors or (sale.placed - anchors[-1].placed).days > {days}
  numbers: {days: [7, 14, 21, 28]}
  slots:
    anchor:
      lead: [the last of its earlier sales that is a lead sale, lead(other)]
      previous: [its previous sale, "True"]
  datable: [days]
  slips:
    the gap is inclusive: [".days > ", ".days >= "]

early:
  title: an early sale
  text: >-
    One that is among its customer's first {count} sales, or was placed from 0 to {days} days (inclusive) after its customer joined. A
    customer joined on {joined}.
  code: |
    @cache
    def joined(customer):
        days = [row.joined for row in accounts().values() if owner(row.id) == customer]
        return {joined}
    @cache
    def early(sale):
        return len(earlier(sale)) < {count} or 0 <= (sale.placed - joined(sale.customer)).days <= {days}
  numbers: {count: [2, 3], days: [28, 42, 56]}
  slots:
    joined:
      own: [the `joined` of its own row, "accounts()[customer].joined"]
      earliest: [the earliest `joined` of its own row and its duplicates, min(days)]
      latest: [the latest `joined` of its own row and its duplicates, max(days)]
  datable: [count, days]
  slips:
    the window is a day short: ["days <= {days}", "days < {days}"]
    sales before joining count: ["0 <= (", "("]
    one more sale counts: [") < {count}", ") <= {count}"]
