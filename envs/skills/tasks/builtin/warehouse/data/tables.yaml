# Each table's columns, and what the handbook promises of it. The promises hold in hidden warehouses too.
customers:
  columns: {id: text, segment: text, region: text, joined: date, merged_into: text, referrer: text}
  note: One row for each id. `merged_into` and `referrer` may be missing, and otherwise name a row of this table. Merges never form a loop.
moves:
  columns: {customer_id: text, since: date, region: text}
  note: No two rows have the same `since`.
orders:
  columns: {id: text, revision: int, customer_id: text, placed: date, shipped: date, status: text, channel: text}
  note: >-
    One row for each order and revision. An order's rows agree on the customer and on `placed`. `shipped` and `status` may be missing. `placed` is within the books; `shipped` is
    never before it, and may be after the books.
lines:
  columns: {order_id: text, product_id: text, quantity: int, price: text}
  note: >-
    `quantity` and `price` may be missing. Rows that look alike all count. An `order_id` may be
    unknown.
prices:
  columns: {product_id: text, since: date, price: text}
  note: Every product in `lines` has a row. One row for each product and `since`.
products:
  columns: {id: text, category: text}
  note: One row for each id. `category` may be missing.
holidays:
  columns: {day: date, region: text}
  note: "`region` may be missing. A day may have several rows."
tariffs:
  columns: {region: text, channel: text, segment: text, percent: int, amount: text}
  note: "`region`, `channel` and `segment` may be missing."
refunds:
  columns: {order_id: text, day: date, amount: text}
  note: An order may have several rows, an `order_id` may be unknown, and an amount may be negative.
rates:
  columns: {region: text, since: date, points: int}
  note: One row for each region and `since`. `points` may be missing.
vouchers:
  columns: {id: text, customer_id: text, issued: date, expires: date, amount: text}
  note: One row for each id.
payments:
  columns: {customer_id: text, day: date, amount: text}
  note: An amount may be negative.
pickups:
  columns: {region: text, day: date}
  note: Rows that look alike all count.
