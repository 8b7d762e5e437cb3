# The definitions that every handbook starts with, in this order. `parts.py` explains the fields.
basics:
  title: reading the tables
  text: >-
    A key (`id`, `merged_into`, `referrer`, or a column that ends in `_id`) is text that stands for the first run of digits
    in it, read as a number: 'C-007', ' c7', '7' and 'C7/2' are all 7. A label (a status, channel, segment, region or
    category) is read in lower case, without the spaces around it. A `price` or `amount` is text in dollars, with up to two
    decimals and perhaps spaces, a `$` and commas between thousands; in parentheses it is negative. Every sum of money
    below, and in every answer, is in whole cents.
  code: |
    import re
    from collections import defaultdict, namedtuple
    from datetime import date, timedelta
    from functools import cache
    def rows(table):
        Row = namedtuple('Row', list(table))
        return [Row(*[None if x != x else x.date() if isinstance(x, date) else x for x in row]) for row in table.to_numpy(object).tolist()]
    @cache
    def key(text):
        return text and int(re.search(r'\d+', text)[0])
    @cache
    def label(text):
        return text and text.strip().lower()
    @cache
    def cents(text):
        return round(float(re.sub(r'[^\d.]', '', text)) * 100) * (-1 if '(' in text else 1)
    def grouped(pairs):
        groups = defaultdict(list)
        for name, item in pairs:
            groups[name].append(item)
        return groups
    def month_of(day):
        return day.year * 12 + day.month - {month_zero}
    def first_day(month):
        year, rest = divmod({month_zero} + month - 1, 12)
        return date(year, rest + 1, 1)
    def last_day(month):
        return first_day(month + 1) - timedelta(1)
  slips:
    every digit of a key counts: ["re.search(r'\\d+', text)[0]", "re.sub(r'\\D', '', text)"]
    labels keep their spaces: [text.strip().lower(), text.lower()]
    labels keep their case: [text.strip().lower(), text.strip()]
    cents are cut off a float: [round(float(, int(float(]

divide:
  title: rounding
  text: >-
    Arithmetic is exact. Where a definition says "rounded", the result goes {way}. Nothing else is rounded.
  code: |
    def divide(top, bottom):
        return {way}
  slots:
    way:
      down: [down to a whole cent, top // bottom]
      up: [up to a whole cent, -(-top // bottom)]
      half_up: ["to the nearest cent, with halves going up", (2 * top + bottom) // (2 * bottom)]
      half_even: ["to the nearest cent, with halves going to the even cent", round(top / bottom)]

owner:
  title: customer
  tables: [customers]
  text: >-
    A row of `customers` that has a `merged_into` is a duplicate of the row with that id, which may be a duplicate itself.
    Every other row is a customer, known by its number, and has the segment of its own row. In every table, a
    `customer_id` or `referrer` that names a duplicate means the customer at the end of that chain. A row whose
    `customer_id` is not in `customers` is ignored.
  code: |
    @cache
    def accounts():
        return {key(row.id): row for row in rows(customers)}
    @cache
    def owner(text):
        row = accounts().get(key(text))
        return row and (owner(row.merged_into) if row.merged_into else key(text))
    @cache
    def everyone():
        return [number for number, row in accounts().items() if not row.merged_into]
    def segment(customer):
        return label(accounts()[customer].segment)
  slips:
    merges are followed one step: [owner(row.merged_into) if, key(row.merged_into) if]
    a duplicate's rows are dropped: [owner(row.merged_into) if, None if]
    a merge into customer 0 is no merge: [if row.merged_into else, if key(row.merged_into) else]
  slips_with: {a merge into customer 0 is no merge: zero keys}

region:
  title: region
  tables: [moves]
  text: >-
    A customer's region on a day is that of its latest row in `moves` whose `since` is {since} that day, or else that of its
    own row in `customers`. A sale's region is its customer's on the day it was placed. A customer's region in a month is
    that on the month's last day.
  code: |
    @cache
    def moves_by_customer():
        return grouped((owner(row.customer_id), (row.since, label(row.region))) for row in rows(moves))
    @cache
    def region(customer, day):
        past = [move for move in moves_by_customer()[customer] if move[0] {since} day]
        return max(past)[1] if past else label(accounts()[customer].region)
  slots:
    since:
      inclusive: [on or before, <=]
      exclusive: [strictly before, <]
  slips:
    the first move counts: [max(past), min(past)]
    a duplicate's moves are dropped: [owner(row.customer_id), key(row.customer_id)]

sales:
  title: sale
  tables: [orders]
  text: >-
    An order is described by its row with the highest `revision`. It is a sale if that row's status is {status}, unless
    {void}. A sale is booked in the month in which it was {booked}, whether or not that is a month of the books. A customer's sales are in sequence by `placed`, and
    within a day by order number; "earlier", "previous" and "first" refer to that sequence.
  code: |
    Sale = namedtuple('Sale', 'placed id customer shipped channel month')
    @cache
    def revisions():
        return grouped((key(row.id), row) for row in rows(orders))
    @cache
    def sales():
        found = []
        for number, versions in revisions().items():
            row = max(versions, key=lambda row: row.revision)
            statuses = [label(version.status) for version in versions]
            if owner(row.customer_id) is not None and label(row.status) {status} and not {void}:
                found.append(Sale(row.placed, number, owner(row.customer_id), row.shipped, label(row.channel), month_of({booked})))
        return sorted(found)
    @cache
    def history(customer):
        return [sale for sale in sales() if sale.customer == customer]
    @cache
    def earlier(sale):
        return history(sale.customer)[:history(sale.customer).index(sale)]
    @cache
    def booked(customer, month):
        return [sale for sale in history(customer) if sale.month == month]
  slots:
    status:
      not_cancelled: ["anything but 'cancelled' (or is missing)", "!= 'cancelled'"]
      paid_or_open: ["'paid' or 'open'", "in ('paid', 'open')"]
      known: ["present and not 'cancelled'", "not in ('cancelled', None)"]
    void:
      any: ["any row of the order has the status 'void'", "'void' in statuses"]
      first: ["the order's row with the lowest `revision` has the status 'void'", "label(min(versions, key=lambda row: row.revision).status) == 'void'"]
    booked:
      placed: [placed, row.placed]
      shipped: ["shipped (or placed, if it has not been shipped)", row.shipped or row.placed]
  slips:
    the last row of the table describes an order: ["max(versions, key=lambda row: row.revision)", "versions[-1]"]
    cancelled rows are dropped before the revision is chosen:
      ["max(versions, key=lambda row: row.revision)", "max(versions, key=lambda row: (label(row.status) != 'cancelled', row.revision))"]
    customer 0 is unknown: [" is not None and", " and"]
    a missing day of shipping is taken from an older revision:
      ["row.shipped, label", "row.shipped or max([v.shipped for v in versions if v.shipped], default=None), label"]
  slips_with: {a missing day of shipping is taken from an older revision: rush, customer 0 is unknown: zero keys}

goods_value:
  title: goods value
  tables: [lines, prices]
  text: >-
    The sum of quantity × unit price over the sale's rows in `lines`, or 0 if it has none. A missing quantity counts as
    {quantity}. The list price is that of the product's latest row in `prices` whose `since` is on or before {day}; if there is
    no such row, it is {unlisted}. The unit price is the list price if the line has no `price`, and otherwise {own}.
  code: |
    @cache
    def lines_by_order():
        return grouped((key(row.order_id), (key(row.product_id), row.quantity, row.price and cents(row.price))) for row in rows(lines))
    @cache
    def price_lists():
        return grouped((key(row.product_id), (row.since, cents(row.price))) for row in rows(prices))
    @cache
    def goods_value(sale):
        total = 0
        for product, quantity, own in lines_by_order()[sale.id]:
            offers = price_lists()[product]
            past = [offer for offer in offers if offer[0] <= {day}]
            listed = max(past)[1] if past else {unlisted}
            total += int({quantity} if quantity is None else quantity) * (listed if own is None else {own})
        return total
  slots:
    quantity:
      zero: ["0", "0"]
      one: ["1", "1"]
    day:
      placed: [the day the sale was placed, sale.placed]
      month: [the first day of the month in which the sale was placed, sale.placed.replace(day=1)]
      week: [the seventh day before the sale was placed, sale.placed - timedelta(7)]
    unlisted:
      earliest: [that of the product's earliest row, "min(offers)[1]"]
      lowest: [the lowest in any of the product's rows, "min(price for _, price in offers)"]
      zero: ["0", "0"]
    own:
      own: [the line's price, own]
      lower: [the lower of the line's price and the list price, "min(own, listed)"]
  slips:
    a price starts a day late: ["offer[0] <= ", "offer[0] < "]
    a price of zero is missing: [own is None, not own]
    repeated lines count once: ["in lines_by_order()[sale.id]", "in set(lines_by_order()[sale.id])"]
