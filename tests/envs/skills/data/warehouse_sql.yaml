# Each definition of a handbook once more, in SQLite, as its English says. It shares no code with the reference.
# A term makes a table of its own name: (id, v) for a sale, or (c, m, v) for a customer and month.
# In `sql`, `s` is the sale and `x` the customer's month. `@name` is that term's value for it, and `@name@o` for
# the row `o`. `each` runs once for every value of :k. An option that is a number needs no entry.
divide:
  way:
    down: "(:top) / (:bottom)"
    up: "((:top) + (:bottom) - 1) / (:bottom)"
    half_up: "((:top) / (:bottom) + (2 * ((:top) % (:bottom)) >= (:bottom)))"
    half_even: "((:top) / (:bottom) + (2 * ((:top) % (:bottom)) + (:top) / (:bottom) % 2 > (:bottom)))"
when:
  is: "@{a}"
  is_not: "(NOT @{a})"
  but_not: "(@{a} > @{b})"
  either: "(@{a} + @{b} > 0)"
  neither: "(@{a} + @{b} = 0)"
  one_of: "(@{a} + @{b} = 1)"
  just_one: "(@{a} + @{b} + @{c} = 1)"
  most: "(@{a} + @{b} + @{c} > 1)"
  alike: "(@{a} + @{b} = 2 OR @{a} + @{c} = 0)"

owner:
  setup: |
    CREATE TABLE owner AS WITH RECURSIVE chain(account, c) AS (
      SELECT id, id FROM customers WHERE merged_into IS NULL
      UNION ALL SELECT d.id, chain.c FROM customers d JOIN chain ON d.merged_into = chain.account) SELECT * FROM chain;
    CREATE TABLE client AS SELECT id AS c, * FROM customers WHERE merged_into IS NULL;
region:
  setup: |
    CREATE TABLE stay AS SELECT c, region, start, LEAD(start, 1, 9e9) OVER (PARTITION BY c ORDER BY start) AS stop FROM (
      SELECT c, region, 0 AS start FROM client
      UNION ALL SELECT c, region, since + {since} FROM moves JOIN owner ON account = customer_id);
    CREATE TABLE cell AS SELECT c, m, first, last, name, segment,
      (SELECT region FROM stay WHERE stay.c = client.c AND last >= start AND last < stop) AS region
      FROM client, month WHERE m <= 6;
  since: {inclusive: "0", exclusive: "1"}
sales:
  setup: |
    CREATE TABLE sale AS SELECT o.id, owner.c, placed, shipped, channel, client.segment, stay.region, m,
      ROW_NUMBER() OVER (PARTITION BY owner.c ORDER BY placed, o.id) AS seq,
      (SELECT COUNT(*) FROM lines WHERE order_id = o.id) AS line_count
    FROM orders o JOIN owner ON account = customer_id JOIN client ON client.c = owner.c
    JOIN stay ON stay.c = owner.c AND placed >= start AND placed < stop JOIN month ON {booked} BETWEEN first AND last
    WHERE NOT EXISTS (SELECT 1 FROM orders WHERE id = o.id AND revision > o.revision) AND {status}
      AND NOT EXISTS (SELECT 1 FROM orders v WHERE v.id = o.id AND v.status = 'void' AND {void});
  status: {not_cancelled: "status IS NOT 'cancelled'", paid_or_open: "status IN ('paid', 'open')", known: "status <> 'cancelled'"}
  void: {any: "1", first: "v.revision = (SELECT MIN(revision) FROM orders WHERE id = o.id)"}
  booked: {placed: placed, shipped: "COALESCE(shipped, placed)"}
goods_value:
  sql: |
    SELECT COALESCE(SUM(COALESCE(quantity, {quantity}) * {own}), 0) FROM (SELECT quantity, price, COALESCE(
      (SELECT price FROM prices WHERE product_id = l.product_id AND since <= {day} ORDER BY since DESC), {unlisted}) AS listed
      FROM lines l WHERE order_id = s.id)
  quantity: {zero: "0", one: "1"}
  day: {placed: s.placed, month: "(SELECT first FROM month WHERE s.placed BETWEEN first AND last)", week: s.placed - 7}
  unlisted:
    earliest: (SELECT price FROM prices WHERE product_id = l.product_id ORDER BY since)
    lowest: (SELECT MIN(price) FROM prices WHERE product_id = l.product_id)
    zero: "0"
  own: {own: "COALESCE(price, listed)", lower: "COALESCE(MIN(price, listed), listed)"}

rush:
  sql: |
    s.shipped IS NOT NULL AND {days} >= (SELECT COUNT(*) FROM calendar d WHERE d.day > s.placed AND d.day <= s.shipped
      AND NOT {weekend} AND d.day NOT IN (SELECT day FROM holidays h WHERE {holidays}))
  weekend: {two_days: "(weekday IN (0, 6))", sunday: (weekday = 0)}
  holidays: {local: "COALESCE(h.region, s.region) = s.region", all: "1"}
repeat:
  sql: EXISTS (SELECT 1 FROM sale o WHERE o.c = s.c AND o.seq < s.seq AND o.placed >= s.placed - {days} AND {channel} AND {same_day})
  channel: {any: "1", same: o.channel = s.channel, other: o.channel <> s.channel}
  same_day: {counts: "1", excluded: o.placed <> s.placed}
large:
  sql: "@{base} >= {limit} / CASE WHEN {lenient} THEN 2.0 ELSE 1 END"
  lenient: {first: s.seq = 1, phone: "s.channel = 'phone'", public: "s.segment = 'public'"}
record:
  sql: SELECT {few} AND COALESCE(@{base} > {bar}(@{base}@o), 0) FROM sale o WHERE o.c = s.c AND s.seq - o.seq BETWEEN 1 AND {count}
  bar: {each: MAX, mean: AVG}
  few: {never: "s.seq > {count}", some: "1"}
mixed:
  sql: SELECT COUNT(DISTINCT COALESCE(category, {unknown})) > 1 FROM lines LEFT JOIN products p ON p.id = product_id WHERE order_id = s.id
  unknown: {ignored: "NULL", together: "'?'", apart: product_id}
lead:
  each: seq
  sql: NOT EXISTS (SELECT 1 FROM sale o WHERE o.c = s.c AND o.seq < s.seq AND {anchor} AND o.placed + {days} >= s.placed)
  anchor: {lead: "@lead@o", previous: o.seq = s.seq - 1}
early:
  sql: s.seq <= {count} OR s.placed - (SELECT {joined} FROM customers JOIN owner ON account = id WHERE c = s.c) BETWEEN 0 AND {days}
  joined: {own: SUM(joined * (id = c)), earliest: MIN(joined), latest: MAX(joined)}

discounted_value:
  sql: |
    SELECT @{base} - CASE WHEN s.channel <> '{channel}' AND d > {cap} THEN {cap} ELSE d END
    FROM (SELECT ROUNDED(@{base} * CASE WHEN {when} THEN {percent} ELSE {other} END, 100) AS d)
  channel: {web: web, phone: phone, store: store}
volume_value:
  setup: CREATE TABLE exempt AS SELECT id, {when} AS v FROM sale s;
  sql: |
    SELECT @{base} - (NOT @exempt) * ROUNDED((MAX(before + @{base}, {limit}) - MAX(before, {limit})) * {percent}, 100) FROM (
      SELECT COALESCE(SUM(@{base}@o), 0) AS before FROM sale o WHERE o.c = s.c AND o.seq < s.seq AND {scope} AND {exempt})
  scope: {month: o.m = s.m, days: o.placed + 28 >= s.placed, channel: o.channel = s.channel}
  exempt: {counts: "1", skipped: "NOT @exempt@o"}
landed_value:
  setup: |
    CREATE TABLE fit AS SELECT s.id, ROUNDED(@{base} * percent, 100) + amount AS fee, RANK() OVER (PARTITION BY s.id ORDER BY {rank}) AS place
    FROM sale s JOIN tariffs t ON COALESCE(t.region = s.region, 1) AND COALESCE(t.channel = s.channel, 1) AND COALESCE(t.segment = s.segment, 1);
  sql: |
    SELECT @{base} + CASE WHEN {when} THEN {waiver} ELSE fee END
    FROM (SELECT COALESCE({tie}, {default}) AS fee FROM fit WHERE fit.id = s.id AND place = 1)
  rank: {specific: (t.region IS NULL) + (t.channel IS NULL) + (t.segment IS NULL), region: t.region IS NULL, channel: t.channel IS NULL}
  tie: {lowest: MIN(fee), highest: MAX(fee)}
  waiver: {none: "0", half: "ROUNDED(fee, 2)", capped: "MIN(fee, 400)"}
kept_value:
  sql: |
    SELECT @{base} - CASE WHEN total > {ceiling} THEN {ceiling} WHEN total > 0 THEN total ELSE 0 END FROM (SELECT SUM(amount) AS total
      FROM refunds WHERE order_id = s.id AND ({reversals} OR day <= {start} + CASE WHEN {when} THEN {longer} ELSE {days} END))
  ceiling: {whole: "@{base}", half: "ROUNDED(@{base}, 2)"}
  start: {placed: s.placed, shipped: "COALESCE(s.shipped, s.placed)"}
  reversals: {always: amount < 0, alike: "0"}
indexed_value:
  sql: |
    ROUNDED(@{base} * COALESCE((SELECT points FROM rates WHERE region = s.region AND {gaps}
      AND since <= CASE WHEN {when} THEN {locked} ELSE s.placed END ORDER BY since DESC), 1000), 1000)
  gaps: {skipped: points IS NOT NULL, reset: "1"}
  locked:
    month_start: (SELECT first FROM month WHERE m = s.m)
    month_end: (SELECT last FROM month WHERE m = s.m)
    first_sale: (SELECT placed FROM sale WHERE c = s.c AND seq = 1)
loyalty_value:
  each: m
  sql: |
    @{base} - CASE WHEN (SELECT SUM({measure}) FROM sale o WHERE o.c = s.c AND o.m BETWEEN s.m - {span} AND s.m - 1) >= {limit}
      THEN ROUNDED(@{base} * CASE WHEN {when} THEN {reduced} ELSE {percent} END, 100) ELSE 0 END
  measure: {own: "@loyalty_value@o", base: "@{base}@o"}
  span: {one: "1", two: "2"}
redeemed_value:
  helper: used
  each: seq
  helper_sql: |
    SELECT w.id FROM vouchers w JOIN owner ON account = customer_id WHERE c = s.c AND NOT {when} AND s.placed BETWEEN issued AND expires
      AND {size} AND NOT EXISTS (SELECT 1 FROM used WHERE v = w.id) ORDER BY {choice}, w.id
  sql: MAX(0, @{base} - COALESCE((SELECT amount FROM vouchers WHERE id = @used), 0))
  size: {any: "1", covered: "amount <= @{base}"}
  choice: {expiring: expires, largest: amount DESC, oldest: issued}
loaded_value:
  setup: |
    CREATE TABLE share AS SELECT id, whole + (ROW_NUMBER() OVER (PARTITION BY c, m ORDER BY {leftover}) <= {charge} - SUM(whole) OVER (PARTITION BY c, m)) AS v
    FROM (SELECT *, {charge} * w / SUM(w) OVER (PARTITION BY c, m) AS whole, {charge} * w % SUM(w) OVER (PARTITION BY c, m) AS lost
      FROM (SELECT *, {weight} AS w FROM sale s WHERE NOT {when}));
  sql: "@{base} + COALESCE(@share, 0)"
  weight: {value: "MAX(1000, @{base})", lines: "MAX(1, line_count)"}
  leftover: {remainder: "lost DESC, seq", first: seq, last: seq DESC}
handled_value:
  setup: |
    CREATE TABLE charged AS SELECT id, ROW_NUMBER() OVER (PARTITION BY c, m ORDER BY {spared}) > 1 OR {alone} AS v FROM sale s WHERE {when};
  sql: "@{base} + COALESCE(@charged, 0) * MAX({floor}, ROUNDED(@{base} * {percent}, 100))"
  spared: {first: seq, last: seq DESC, largest: "@{base} DESC, seq"}
  alone: {spared: "0", charged: "COUNT(*) OVER (PARTITION BY c, m) = 1"}
carried_value:
  # By Hall's theorem, sales can be taken together if no span of days holds more of their windows than rows.
  setup: |
    CREATE TABLE wait AS SELECT id, region, placed, placed + CASE WHEN {when} THEN {longer} ELSE {days} END AS last,
      ROW_NUMBER() OVER (ORDER BY @{base} / 5000 DESC, {tie}) AS turn FROM sale s;
    CREATE TABLE span AS SELECT DISTINCT a.region, a.placed AS first, b.last,
      (SELECT COUNT(*) FROM pickups p WHERE p.region = a.region AND day BETWEEN a.placed AND b.last) AS room
      FROM wait a JOIN wait b USING (region) WHERE a.placed <= b.last;
  helper: taken
  each: (SELECT turn FROM wait WHERE wait.id = s.id)
  helper_sql: |
    NOT EXISTS (SELECT 1 FROM wait w JOIN span p USING (region) WHERE w.id = s.id AND p.first <= w.placed AND w.last <= p.last AND room <= (
      SELECT COUNT(*) FROM wait o JOIN taken USING (id) WHERE v AND o.region = p.region AND p.first <= o.placed AND o.last <= p.last))
  sql: "@{base} + (NOT @taken) * {fee}"
  tie: {lowest: id, highest: id DESC}
batched_value:
  # `way` is the best way to cut the sales up to this one: its cost, and then a mark for each sale, another on a batch's last.
  setup: CREATE TABLE daily AS SELECT id, 50 + 50 * {when} AS v FROM sale s;
  helper: way
  each: seq
  helper_sql: |
    SELECT MIN(printf('%09d', COALESCE(substr(before, 1, 9), 0) + cost) || COALESCE(substr(before, 10), '') || marks) FROM (SELECT
      (SELECT @way@p FROM sale p WHERE p.c = s.c AND p.seq = f.seq - 1) AS before,
      {fee} + (SELECT SUM((s.placed - o.placed) * @daily@o) FROM sale o WHERE o.c = s.c AND o.seq BETWEEN f.seq AND s.seq) AS cost,
      substr({tie}, f.seq - s.seq - 1) AS marks FROM sale f WHERE f.c = s.c AND s.seq - f.seq BETWEEN 0 AND {size} - 1)
  sql: |
    SELECT @{base} + (e.placed - s.placed) * @daily + (e.id = s.id) * {fee} FROM sale e WHERE e.c = s.c AND e.seq >= s.seq
      AND substr((SELECT @way@z FROM sale z WHERE z.c = s.c ORDER BY z.seq DESC), 9 + e.seq, 1) = substr({tie}, -1) ORDER BY e.seq
  tie: {most: "'aaaab'", fewest: "'bbbba'"}
grossed_value:
  sql: |
    WITH RECURSIVE trial(net, is_free, g) AS (SELECT @{base}, {when}, @{base} UNION ALL SELECT net, is_free, g + 1 FROM trial
      WHERE g - ROUNDED(g * CASE WHEN is_free AND g >= {free} THEN 0 WHEN g < {step} THEN {low} ELSE {high} END, 100) < net)
    SELECT MAX(g) FROM trial
insured_value:
  # Every set that stays within the limit, with a bit for each of its sales.
  setup: |
    CREATE TABLE risk AS SELECT id, c, m, @{base} / 1000 * (1 + {when}) AS v,
      1 << ROW_NUMBER() OVER (PARTITION BY c, m ORDER BY {tie}) AS bit FROM sale s;
    CREATE TABLE shelter AS WITH RECURSIVE way(c, m, total, size, bits) AS (SELECT DISTINCT c, m, 0, 0, 0 FROM risk
      UNION ALL SELECT c, m, total + v, size + 1, bits + bit FROM way JOIN risk USING (c, m) WHERE bit > bits AND total + v <= {limit})
    SELECT c, m, bits FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY c, m ORDER BY total DESC, {size}, bits DESC) AS place FROM way) WHERE place = 1;
  sql: SELECT @{base} + (NOT bit & bits) * ROUNDED(@{base} * {percent}, 100) FROM risk JOIN shelter USING (c, m) WHERE id = s.id
  size: {most: size DESC, fewest: size}
  tie: {first: seq DESC, last: seq}
adjusted_value:
  # `clauses` is a list of rows: a rate, a size, and three facts with the value that each must have.
  setup: |
    CREATE TABLE fact (id, place, v);
    {facts}
    CREATE TABLE adjustment AS WITH clause(rate, size, f, a, g, b, h, c) AS (VALUES {clauses})
    SELECT s.id, (SELECT COALESCE(SUM(rate * CASE size WHEN 'once' THEN 1 WHEN 'items' THEN s.line_count ELSE @{base} / 1000 END), 0)
      FROM clause WHERE 3 = (SELECT COUNT(*) FROM fact WHERE fact.id = s.id AND (place, v) IN (VALUES (f, a), (g, b), (h, clause.c)))) AS v
    FROM sale s;
  sql: MAX(0, @{base} + @adjustment)
  facts:
    web: s.channel = 'web'
    north: s.region = 'north'
    trade: s.segment = 'trade'
    weekend: strftime('%w', s.placed) IN ('5', '6', '0')
    first_half: strftime('%d', s.placed) < '16'
    quick: COALESCE(s.shipped <= s.placed + 3, 0)
    priced: s.id IN (SELECT order_id FROM lines WHERE price IS NOT NULL)
    bulk: s.id IN (SELECT order_id FROM lines WHERE quantity > 4)
    revised: s.id IN (SELECT id FROM orders GROUP BY id HAVING COUNT(*) > 1)
    even: NOT s.id & 1
    opening: s.seq = (SELECT MIN(seq) FROM sale o WHERE o.c = s.c AND o.m = s.m)
    first_months: s.m < 4
    rising: EXISTS (SELECT 1 FROM sale o WHERE o.c = s.c AND o.seq = s.seq - 1 AND @{base}@o < @{base})
    same_channel: EXISTS (SELECT 1 FROM sale o WHERE o.c = s.c AND o.seq = s.seq - 1 AND o.channel = s.channel)

revenue:
  setup: CREATE TABLE tally AS SELECT c, m, (SELECT COUNT(*) FROM sale WHERE c = x.c AND m = x.m) AS v FROM cell x;
  sql: SELECT COALESCE(SUM(v), 0) FROM sale s JOIN "{base}" USING (id) WHERE s.c = x.c AND s.m = x.m
active:
  sql: SELECT {counted} > 1 FROM sale s WHERE s.c = x.c AND s.m BETWEEN x.m - {months} AND x.m AND {filter}
  filter: {without: "NOT @{flag}", with: "(@{flag} OR shipped IS NOT NULL)"}
  counted: {sales: COUNT(*), days: COUNT(DISTINCT placed), channels: COUNT(DISTINCT channel)}
leading:
  setup: |
    CREATE TABLE place AS SELECT c, m, RANK() OVER w AS shared, DENSE_RANK() OVER w AS dense, COUNT(*) OVER w AS strict
    FROM cell JOIN tally USING (c, m) WINDOW w AS (PARTITION BY m, region ORDER BY v DESC);
  sql: SELECT @tally > 0 AND {rank} <= 2 FROM place WHERE c = x.c AND m = x.m
  rank: {shared: shared, dense: dense, strict: strict}
gold:
  each: m
  sql: |
    @{base} >= {limit} OR EXISTS (SELECT 1 FROM cell o WHERE o.c = x.c AND o.m = x.m - 1 AND @gold@o AND {fall} >= {limit} / 2.0)
  fall: {once: "@{base}", twice: "MAX(@{base}, @{base}@o)"}
growing:
  each: m
  sql: COALESCE(@{base} > (SELECT @{base}@o FROM cell o WHERE o.c = x.c AND o.m < x.m AND {earlier} ORDER BY o.m DESC), {first})
  earlier: {previous: o.m = x.m - 1, with_sale: "@tally@o > 0", not_growing: "NOT @growing@o"}
  first: {never: "0", with_sale: "@tally > 0"}
steady:
  helper: streak
  each: m
  helper_sql: |
    EXISTS (SELECT 1 FROM sale s WHERE s.c = x.c AND s.m = x.m AND {needs})
      * (SELECT 1 + COALESCE(MAX(v), 0) FROM streak WHERE c = x.c AND m >= x.m - 1 - {gaps})
  sql: "@streak >= {length}"
  needs: {any: "1", unflagged: "NOT @{flag}"}
  gaps: {none: "0", one: "1"}

rebated_amount:
  each: m
  sql: "@{base} - (@{base} >= {limit}) * ROUNDED({portion} * {percent} * (1 + ({when} AND NOT {exception})), 100)"
  portion: {whole: "@{base}", above: "(MAX(@{base}, 5000) - 5000)"}
  exception:
    rebated: EXISTS (SELECT 1 FROM cell o WHERE o.c = x.c AND o.m = x.m - 1 AND @rebated_amount@o < @{base}@o)
    trade: (x.segment = 'trade')
committed_amount:
  # Surpluses are laid end to end. `spent` is how far along them the customer has used them or lost them.
  setup: |
    CREATE TABLE gap AS SELECT c, m, CASE WHEN {when} THEN {relief} ELSE @{base} - {minimum} END AS v FROM cell x;
    CREATE TABLE bank AS SELECT c, m, (SELECT COALESCE(SUM(MAX(v, 0)), 0) FROM gap WHERE c = x.c AND m < x.m) AS saved,
      (SELECT COALESCE(SUM(MAX(v, 0)), 0) FROM gap WHERE c = x.c AND m < x.m - {months}) AS expired FROM cell x;
  helper: spent
  each: m
  helper_sql: |
    SELECT MIN(saved, MAX(expired, COALESCE((SELECT v FROM spent WHERE c = x.c AND m = x.m - 1), 0)) + MAX(-@gap, 0))
    FROM bank WHERE c = x.c AND m = x.m
  sql: |
    SELECT @{base} + MAX(-@gap, 0) - @spent + MAX(expired, COALESCE((SELECT v FROM spent WHERE c = x.c AND m = x.m - 1), 0))
    FROM bank WHERE c = x.c AND m = x.m
  relief:
    no_surplus: "MIN(0, @{base} - {minimum})"
    halved: "SIGN(@{base} - {minimum}) * ROUNDED(ABS(@{base} - {minimum}), 2)"
credited_amount:
  setup: |
    CREATE TABLE sponsor AS SELECT client.c, owner.c AS up FROM client JOIN owner ON account = referrer WHERE owner.c <> client.c;
    CREATE TABLE circle AS SELECT c, up FROM sponsor UNION SELECT a.c, b.up FROM sponsor a JOIN sponsor b ON b.c = a.up WHERE a.c <> b.up AND {circle};
    CREATE TABLE yield AS SELECT c, m, ROUNDED(@{base} * CASE WHEN {when} THEN {higher} ELSE {percent} END, 100) AS v FROM cell x;
  sql: MAX(0, @{base} - (SELECT COALESCE(SUM(v), 0) FROM yield JOIN circle USING (c) WHERE up = x.c AND m = {timing}))
  timing: {same: x.m, previous: x.m - 1}
  circle: {direct: "0", two_steps: "1"}
capped_amount:
  setup: CREATE TABLE cap AS SELECT c, m, CASE WHEN {when} THEN {higher} ELSE {cap} END AS v FROM cell x;
  helper: carry
  each: m
  helper_sql: |
    SELECT rest + ROUNDED({interest} * {percent}, 100) FROM (SELECT brought, MAX(0, @{base} + brought - @cap) AS rest
      FROM (SELECT COALESCE(SUM(v), 0) AS brought FROM carry WHERE c = x.c AND m = x.m - 1))
  sql: MIN(@cap, @{base} + (SELECT COALESCE(SUM(v), 0) FROM carry WHERE c = x.c AND m = x.m - 1))
  interest: {all: rest, new: "MAX(0, rest - brought)"}
levelled_amount:
  each: m
  sql: |
    WITH seen AS (SELECT CASE WHEN o.m = x.m THEN @{base} ELSE {history} END AS n FROM cell o
      WHERE o.c = x.c AND o.m BETWEEN x.m - {months} AND x.m AND (o.m = x.m OR {skipped}))
    SELECT CASE WHEN {when} THEN @{base} ELSE {average} END
  average:
    mean: (SELECT ROUNDED(total, number) FROM (SELECT SUM(n) AS total, COUNT(*) AS number FROM seen))
    median: (SELECT MIN(n) FROM (SELECT n, CUME_DIST() OVER (ORDER BY n) AS share FROM seen) WHERE share >= 0.5)
  history: {base: "@{base}@o", own: "@levelled_amount@o"}
  skipped: {none: "1", idle: "@tally@o > 0"}
billed_amount:
  each: m
  sql: |
    @{base} + ROUNDED({percent} * MAX(0, (SELECT COALESCE(SUM(v), 0) FROM "{owed}" WHERE c = x.c AND m < x.m)
      - (SELECT COALESCE(SUM(amount), 0) FROM payments JOIN owner ON account = customer_id
        WHERE c = x.c AND day <= CASE WHEN {when} THEN {grace} ELSE x.first + {day} - 1 END)), 100)
  owed: {own: billed_amount, base: "{base}"}
  grace: {twentieth: x.first + 19, month_end: x.last}
pooled_amount:
  # The highest level is the best of those at which just the claims below some customer's are met in full.
  setup: |
    CREATE TABLE claim AS SELECT c, m, region, @{base} AS amount, 1 + {when} AS weight,
      SUM({budget} * {counted}) OVER (PARTITION BY m, region) AS budget FROM cell x;
    CREATE TABLE level AS SELECT m, region, MAX(v) AS v FROM (SELECT a.m, a.region,
      (a.budget - SUM(b.amount * (b.amount * a.weight < a.amount * b.weight))) * 1.0 / SUM(b.weight * (b.amount * a.weight >= a.amount * b.weight)) AS v
      FROM claim a JOIN claim b USING (m, region) GROUP BY a.c, a.m) GROUP BY m, region;
  sql: SELECT MIN(amount, weight * CAST(v AS INTEGER) + 1000000000 * (budget >= (SELECT SUM(amount) FROM claim o WHERE o.m = x.m AND o.region = x.region)))
    FROM claim JOIN level USING (m, region) WHERE c = x.c AND m = x.m
  counted: {all: "1", sold: "EXISTS (SELECT 1 FROM sale s WHERE s.c = x.c AND x.m - s.m IN (0, 1))"}
rested_amount:
  setup: |
    CREATE TABLE saving AS SELECT c, m, 1 << {tie} AS bit, MIN(ROUNDED(@{base} * {percent}, 100), {cap} * (1 + {when})) AS v FROM cell x;
    CREATE TABLE rest AS WITH RECURSIVE n(bits) AS (SELECT 1 UNION ALL SELECT bits + 1 FROM n LIMIT 63)
    SELECT c, bits, SUM(v) AS total, COUNT(*) AS size FROM n JOIN saving ON bits & bit WHERE NOT bits & (bits << 1)
      GROUP BY c, bits HAVING size <= {count};
  sql: |
    SELECT @{base} - v * (bit & (SELECT bits FROM rest WHERE c = x.c ORDER BY total DESC, size, bits DESC) > 0) FROM saving WHERE c = x.c AND m = x.m
  tie: {earliest: (6 - m), latest: (m - 1)}
shared_amount:
  # Every set of customers is tried, with a bit for each.
  setup: |
    CREATE TABLE stake AS SELECT *, 1 << ROW_NUMBER() OVER (PARTITION BY m ORDER BY c) AS bit FROM (SELECT c, m, segment, region,
      {multiple} AS multiple, CASE WHEN {when} THEN @{base} ELSE MIN(@{base}, {stake}) END AS v FROM cell x) WHERE v > 0;
    CREATE TABLE club AS WITH RECURSIVE way(m, size, bits) AS (SELECT DISTINCT m, 0, 0 FROM stake
      UNION ALL SELECT m, size + 1, bits + bit FROM way JOIN stake USING (m) WHERE bit > bits)
    SELECT m, bits, MAX(size) FROM way WHERE NOT EXISTS (SELECT 1 FROM stake a WHERE a.m = way.m AND a.bit & bits AND a.v * a.multiple > (
      SELECT TOTAL(b.v) FROM stake b WHERE b.m = a.m AND b.bit & bits AND (a.segment = b.segment) + (a.region = b.region) = 1)) GROUP BY m;
  sql: "@{base} - ROUNDED(@{base} * {percent}, 100) * EXISTS (SELECT 1 FROM stake JOIN club USING (m) WHERE c = x.c AND m = x.m AND bit & bits)"
  multiple: {once: "1", twice: "2"}

about_sales:
  rows: SELECT c, seq AS at, {measure} AS f, {when} AND {join} AS dropped, {group} FROM sale s JOIN month USING (m)
  join: {lines: line_count >= 2, segment: "segment = 'public'", region: "region = 'west'", channel: "channel = 'web'"}
  group: {customer: "c AS g, NULL AS h", region_channel: "region AS g, channel AS h", month_segment: "name AS g, segment AS h"}
about_months:
  rows: SELECT c, m AS at, {measure} AS f, {when} AND {join} AS dropped, {group} FROM cell x
  join: {sold: "@tally = 1", segment: "segment = 'public'", region: "region = 'west'"}
  group: {customer: "c AS g, NULL AS h", month: "name AS g, NULL AS h", region_segment: "region AS g, segment AS h"}
question:
  query: |
    WITH everything AS MATERIALIZED ({rows}), item AS MATERIALIZED (
      SELECT *, ROW_NUMBER() OVER (PARTITION BY c ORDER BY at) AS n FROM everything WHERE {stages})
    SELECT g, h, {aggregate} FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY g, h ORDER BY figure DESC) AS place FROM (
      SELECT g, h, dropped, {window} AS figure FROM item i WINDOW w AS (PARTITION BY c ORDER BY at))
      WHERE NOT dropped) GROUP BY g, h
  measure: {value: "@{base}", change: "@{base} - @{prior}"}
  stages: {window_first: "1", filter_first: NOT dropped}
  window:
    running: SUM(f) OVER w
    trailing: SUM(f) OVER (w ROWS 2 PRECEDING)
    step: f - LAG(f, 1, 0) OVER w
    peak: f + MAX(f) OVER w
    lead: 2 * f - LEAD(f, 1, 0) OVER w
    span: (SELECT SUM(f) FROM item j WHERE j.c = i.c AND j.n <= i.n AND NOT EXISTS (SELECT 1 FROM item k WHERE k.c = i.c AND k.n BETWEEN j.n AND i.n AND k.f > i.f))
    rank: f * (SELECT 1 + COUNT(DISTINCT j.f) FROM item j WHERE j.c = i.c AND j.n > i.n AND j.f > i.f)
    stretch: |
      (SELECT MAX((SELECT SUM(f) FROM item k WHERE k.c = a.c AND k.n BETWEEN a.n AND b.n)) FROM item a JOIN item b USING (c)
        WHERE a.c = i.c AND i.n BETWEEN a.n AND b.n AND b.n - a.n < 3)
  aggregate: {sum: SUM(figure), above_lowest: SUM(figure) - MIN(figure), top_three: SUM(figure) FILTER (WHERE place <= 3)}
