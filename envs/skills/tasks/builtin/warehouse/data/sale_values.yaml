# Steps from one value of a sale, {base}, to the next. None is ever negative. {when} is a condition on flags.
discounted_value:
  title: discounted value
  text: >-
    The {base} less a discount, which is {percent}% of it, rounded, if {when}, and otherwise {other}%, rounded. A discount is
    never more than {cap}, except in the channel {channel}.
  code: |
    @cache
    def discounted_value(sale):
        discount = divide({base}(sale) * ({percent} if {when} else {other}), 100)
        return {base}(sale) - (discount if sale.channel == {channel} else min(discount, {cap}))
  numbers: {percent: [12, 15, 18, 25], other: [2, 5, 7], cap: [900, 1400, 2000]}
  slots:
    channel:
      web: ["'web'", "'web'"]
      phone: ["'phone'", "'phone'"]
      store: ["'store'", "'store'"]
  datable: [percent, other, cap, when]
  slips:
    there is no cap: ["min(discount, {cap})", discount]

volume_value:
  title: volume value
  text: >-
    The {base} less {percent}%, rounded, of its excess. A sale's excess is the part of its {base} that lies above {limit} when it
    is added on top of the {base} of its customer's earlier sales {scope}. If {when}, it gets no such reduction, {exempt}.
  code: |
    def volume_exempt(sale):
        return {when}
    @cache
    def volume_value(sale):
        before = sum({base}(other) for other in earlier(sale) if {scope} and {exempt})
        excess = min({base}(sale), max(0, before + {base}(sale) - {limit}))
        return {base}(sale) - (0 if volume_exempt(sale) else divide(excess * {percent}, 100))
  numbers: {percent: [10, 15, 25, 30], limit: [12000, 18000, 25000]}
  slots:
    scope:
      month: [that are booked in the same month, other.month == sale.month]
      days: [that were placed at most 28 days before it, (sale.placed - other.placed).days <= 28]
      channel: [in the same channel, other.channel == sale.channel]
    exempt:
      counts: [but it still counts as an earlier sale for others, "True"]
      skipped: [and it does not count as an earlier sale for others here, not volume_exempt(other)]
  datable: [percent, limit]
  slips:
    the excess is not limited to the sale: ["min({base}(sale), max(0, before + {base}(sale) - {limit}))", "max(0, before + {base}(sale) - {limit})"]
    the whole sale is excess once the limit is passed: ["max(0, before + {base}(sale) - {limit})", "(before + {base}(sale) > {limit}) * {base}(sale)"]

landed_value:
  title: landed value
  tables: [tariffs]
  text: >-
    The {base} plus a fee. A row of `tariffs` fits a sale if each of its region, channel and segment is missing or is the
    sale's (the segment is the customer's). The row's fee is its `percent` of the {base}, rounded, plus its `amount`. Of the rows that fit, only those
    {rank} count, and of their fees the {tie} is charged; if none fits, the fee is {default}. If {when}, {waiver}.
  code: |
    @cache
    def fitting_tariffs(*facts):
        found = [([label(x) for x in (row.region, row.channel, row.segment)], row) for row in rows(tariffs)]
        found = [([x is not None for x in wanted], row) for wanted, row in found if all(x in (None, fact) for x, fact in zip(wanted, facts))]
        found = [({rank}, row) for named, row in found]
        return [(row.percent, cents(row.amount)) for rank, row in found if rank == max(rank for rank, _ in found)]
    @cache
    def landed_value(sale):
        fits = fitting_tariffs(region(sale.customer, sale.placed), sale.channel, segment(sale.customer))
        fee = {tie}([divide({base}(sale) * percent, 100) + flat for percent, flat in fits], default={default})
        return {base}(sale) + ({waiver} if {when} else fee)
  numbers: {default: [0, 250, 600]}
  slots:
    rank:
      specific: [with the fewest of these three missing, sum(named)]
      region: ["with a region (or all of them, if none has one)", "named[0]"]
      channel: ["with a channel (or all of them, if none has one)", "named[1]"]
    tie:
      lowest: [lowest, min]
      highest: [highest, max]
    waiver:
      none: [no fee is charged, "0"]
      half: ["half of that fee, rounded, is charged", "divide(fee, 2)"]
      capped: [at most 400 of that fee is charged, "min(fee, 400)"]
  datable: [when, waiver, tie]
  slips:
    every row that fits counts: [" if rank == max(rank for rank, _ in found)", ""]
    the customer's first region counts: ["region(sale.customer, sale.placed)", "label(accounts()[sale.customer].region)"]

kept_value:
  title: kept value
  tables: [refunds]
  text: >-
    The {base} less the sum of the sale's timely rows in `refunds`. That sum is first raised to 0 if it is negative, and then
    cut to {ceiling}. A row is timely if its `day` is no later than {days} days after {start}, or {longer} days if {when}.
    {reversals}.
  code: |
    @cache
    def refunds_by_order():
        return grouped((key(row.order_id), (row.day, cents(row.amount))) for row in rows(refunds))
    @cache
    def kept_value(sale):
        days = {longer} if {when} else {days}
        total = sum(amount for day, amount in refunds_by_order()[sale.id] if (day - ({start})).days <= days or {reversals})
        return {base}(sale) - min(max(total, 0), {ceiling})
  numbers: {days: [7, 14], longer: [21, 28]}
  slots:
    ceiling:
      whole: ["the {base} if it is more", "{base}(sale)"]
      half: ["half of the {base}, rounded, if it is more", "divide({base}(sale), 2)"]
    start:
      placed: [the sale was placed, sale.placed]
      shipped: ["the sale was shipped (or placed, if it has not been shipped)", sale.shipped or sale.placed]
    reversals:
      always: [A row with a negative amount is timely whatever its day, amount < 0]
      alike: [The same limit holds for a row with a negative amount, "False"]
  datable: [days, longer, when, ceiling]
  slips:
    the last day is too late: [".days <= days", ".days < days"]
    a negative sum is added: ["max(total, 0)", total]
    parentheses are ignored: [cents(row.amount), abs(cents(row.amount))]

indexed_value:
  title: indexed value
  tables: [rates]
  text: >-
    The {base} × points / 1000, rounded. The points are those of the latest row of `rates` for the sale's region whose `since`
    is on or before the rate day, or 1000 if there is none. {gaps}. The rate day is {locked} if {when}, and otherwise the day the
    sale was placed.
  code: |
    @cache
    def rates_by_region():
        return grouped((label(row.region), (row.since, row.points)) for row in rows(rates) if {gaps})
    @cache
    def indexed_value(sale):
        day = {locked} if {when} else sale.placed
        past = [rate for rate in rates_by_region()[region(sale.customer, sale.placed)] if rate[0] <= day]
        points = max(past)[1] if past else None
        return divide({base}(sale) * int(1000 if points is None else points), 1000)
  slots:
    gaps:
      skipped: [A row without points is ignored, row.points is not None]
      reset: [A row without points has 1000, "True"]
    locked:
      month_start: [the first day of the month in which the sale is booked, first_day(sale.month)]
      month_end: [the last day of the month in which the sale is booked, last_day(sale.month)]
      first_sale: [the day on which the customer's first sale was placed, "history(sale.customer)[0].placed"]
  datable: [when, locked]
  slips:
    a rate starts a day late: ["rate[0] <= day", "rate[0] < day"]
    the region is that on the rate day: ["region(sale.customer, sale.placed)", "region(sale.customer, day)"]
    points of zero are missing: [points is None else, not points else]
  slips_with: {points of zero are missing: zero numbers}

loyalty_value:
  title: loyalty value
  text: >-
    The {base} less a bonus. There is a bonus only if the {measure} of the customer's sales booked {span} this sale's month of
    booking adds up to at least {limit}. It is then {reduced}% of the {base}, rounded, if {when}, and otherwise {percent}%, rounded.
  code: |
    @cache
    def loyalty_value(sale):
        total = sum({measure}(other) for other in history(sale.customer) if 0 < sale.month - other.month <= {span})
        percent = ({reduced} if {when} else {percent}) if total >= {limit} else 0
        return {base}(sale) - divide({base}(sale) * percent, 100)
  numbers: {percent: [15, 20, 25, 35], reduced: [3, 6, 9]}
  # Nobody has a bonus in the first month, so these totals are met exactly by either measure.
  thresholds: {limit: "[sum(map({base}, booked(one, 1))) for one in everyone() if booked(one, 2)]"}
  slots:
    measure:
      own: [loyalty value, loyalty_value]
      base: ["{base}", "{base}"]
    span:
      one: [in the month before, "1"]
      two: [in the two months before, "2"]
  datable: [percent, reduced, when, span]
  slips:
    the limit is exclusive: ["total >= ", "total > "]

redeemed_value:
  title: redeemed value
  tables: [vouchers]
  text: >-
    The {base} less the amount of the voucher that the sale uses, if any, but not below 0. A customer's sales choose in
    sequence. Each uses one of that customer's `vouchers` that no earlier sale has used, that has `issued` ≤ `placed` ≤
    `expires`, and {size}. Of several, it uses {choice}, and then the one with the lowest number. If {when}, it uses none.
    What is left of a used voucher is lost.
  code: |
    Voucher = namedtuple('Voucher', 'id issued expires amount')
    @cache
    def vouchers_by_customer():
        return grouped((owner(row.customer_id), Voucher(key(row.id), row.issued, row.expires, cents(row.amount))) for row in rows(vouchers))
    @cache
    def voucher_used(sale):
        used = [voucher_used(other) for other in earlier(sale)]
        usable = [one for one in vouchers_by_customer()[sale.customer] if one not in used and one.issued <= sale.placed <= one.expires and {size}]
        return None if {when} else min(usable, key=lambda one: ({choice}, one.id), default=None)
    @cache
    def redeemed_value(sale):
        return max(0, {base}(sale) - (voucher_used(sale).amount if voucher_used(sale) else 0))
  slots:
    size:
      any: [may be of any amount, "True"]
      covered: ["whose amount is at most the sale's {base}", "one.amount <= {base}(sale)"]
    choice:
      expiring: [the one that expires first, one.expires]
      largest: [the one with the largest amount, -one.amount]
      oldest: [the one that was issued first, one.issued]
  slips:
    a voucher can be used again: ["one not in used and ", ""]
    a voucher is void on its last day: ["<= one.expires", "< one.expires"]
    a voucher is void on its first day: ["one.issued <= ", "one.issued < "]
    ties go to the highest number: [", one.id)", ", -one.id)"]

loaded_value:
  title: loaded value
  text: >-
    The {base} plus the sale's share of a charge of {charge} for each customer and month. If {when}, it takes no part and has
    no share. The customer's sales booked in that month that do take part share the charge in proportion to {weight}. Each exact share
    is cut down to whole cents, and the cents left over go one each to the sales {leftover}.
  code: |
    def shares_charge(sale):
        return not {when}
    @cache
    def charge_shares(customer, month):
        group = [sale for sale in booked(customer, month) if shares_charge(sale)]
        weights = [{weight} for sale in group]
        parts = [divmod({charge} * weight, sum(weights)) for weight in weights]
        order = sorted(range(len(group)), key=lambda at: {leftover})
        left = {charge} - sum(whole for whole, _ in parts)
        return {group[at]: parts[at][0] + (place < left) for place, at in enumerate(order)}
    @cache
    def loaded_value(sale):
        return {base}(sale) + charge_shares(sale.customer, sale.month).get(sale, 0)
  numbers: {charge: [1001, 1499, 2003, 2501]}
  slots:
    weight:
      value: ["their {base}, taken as 1000 where it is less", "max(1000, {base}(sale))"]
      lines: ["their number of rows in `lines`, taken as 1 where there are none", "max(1, len(lines_by_order()[sale.id]))"]
    leftover:
      remainder: ["that lost the most by that cut, the earlier first where they lost the same", "-parts[at][1]"]
      first: [that come first in sequence, at]
      last: [that come last in sequence, -at]
  slips:
    the cents left over are dropped: [" + (place < left)", ""]

handled_value:
  title: handled value
  text: >-
    The {base} plus a handling charge if {when}. The charge is {percent}% of the {base}, rounded, but at least {floor}. Among
    a customer's sales that are booked in one month and would be charged, {spared} is spared the charge{alone}.
  code: |
    def needs_handling(sale):
        return {when}
    @cache
    def handled_value(sale):
        group = [other for other in booked(sale.customer, sale.month) if needs_handling(other)]
        if sale not in group or len(group) >= {alone} and sale == {spared}:
            return {base}(sale)
        return {base}(sale) + max({floor}, divide({base}(sale) * {percent}, 100))
  numbers: {percent: [6, 9, 13], floor: [500, 800, 1100]}
  slots:
    spared:
      first: [the first, "group[0]"]
      last: [the last, "group[-1]"]
      largest: ["the one with the highest {base} (the earliest of equals)", "max(group, key={base})"]
    alone:
      spared: [", even if it is the only one", "1"]
      charged: [", unless it is the only one", "2"]
  datable: [percent, floor]
  slips:
    there is no minimum: ["max({floor}, ", "max(0, "]

carried_value:
  title: carried value
  is_implicit: true
  tables: [pickups]
  text: >-
    The {base}, plus a courier's fee of {fee} unless the sale is collected. A row of `pickups` can take one sale of its
    region, if its `day` is from 0 to {days} days (inclusive) after the sale was placed, or from 0 to {longer} days if {when}. Of all the
    sets of sales that the rows can take together, the collected sales are the set with the highest total priority. Between
    two such sets, list the sales that are in only one of them: the set that has the {tie} order number in that list wins. A
    sale's priority is its {base} / 5000, cut down to a whole number.
  code: |
    @cache
    def collected():
        slots, taken = grouped((label(row.region), (at, row.day)) for at, row in enumerate(rows(pickups))), {}
        @cache
        def fitting(sale):
            days = {longer} if {when} else {days}
            return [at for at, day in slots[region(sale.customer, sale.placed)] if 0 <= (day - sale.placed).days <= days]
        def seat(sale, tried):
            for at in fitting(sale):
                if at not in tried:
                    tried.add(at)
                    if at not in taken or seat(taken[at], tried):
                        taken[at] = sale
                        return True
        return {sale for sale in sorted(sales(), key=lambda sale: (-({base}(sale) // 5000), {tie})) if seat(sale, set())}
    @cache
    def carried_value(sale):
        return {base}(sale) + (0 if sale in collected() else {fee})
  numbers: {fee: [450, 700, 950], days: [7, 14], longer: [21, 28]}
  slots:
    tie:
      lowest: [lowest, sale.id]
      highest: [highest, -sale.id]
  datable: [fee]
  slips:
    a row is never given to another sale: [" or seat(taken[at], tried)", ""]
    the last day is too late: [".days <= days", ".days < days"]

batched_value:
  title: batched value
  is_implicit: true
  text: >-
    The {base} plus the sale's storage, plus {fee} if it is the last of its batch. A customer's sales, in sequence, are cut
    into batches of 1 to {size} consecutive sales. A sale's storage is 50 for each day from its `placed` to that of the last
    sale of its batch, or 100 a day if {when}. The cuts are those that make the sum of the customer's batched values lowest.
    Of several ways, it is the one whose first batch has the {tie} sales, then whose second has, and so on.
  code: |
    @cache
    def batch_costs(customer, start):
        rest, ways = history(customer)[start:], []
        for count in range(1, min({size}, len(rest)) + 1):
            costs = [(rest[count - 1].placed - sale.placed).days * (100 if {when} else 50) for sale in rest[:count]]
            costs[-1] += {fee}
            costs += batch_costs(customer, start + count)
            ways.append((sum(costs), {tie}, costs))
        return min(ways)[2] if ways else []
    @cache
    def batched_value(sale):
        return {base}(sale) + batch_costs(sale.customer, 0)[len(earlier(sale))]
  numbers: {fee: [700, 1400], size: [3, 4]}
  slots:
    tie:
      most: [most, -count]
      fewest: [fewest, count]
  slips:
    each batch is chosen without regard to the next: ["(sum(costs), ", "(sum(costs[:count]) / count, "]

grossed_value:
  title: grossed value
  is_implicit: true
  text: >-
    The lowest sum of whole cents, 0 or more, that leaves at least the {base} once the card fee on that sum is taken from it. The card
    fee on a sum is a percentage of all of it, rounded: {low}% if the sum is under {step}, and otherwise {high}%. But if {when}, a sum
    of {free} or more has no fee.
  code: |
    @cache
    def grossed_value(sale):
        net, found = {base}(sale), []
        for start, percent in (0, {low}), ({step}, {high}):
            gross = max(start, (net - 1) * 100 // (100 - percent))
            while gross - divide(gross * percent, 100) < net:
                gross += 1
            if start or gross < {step}:
                found.append(gross)
        return min(found + [max(net, {free})] * bool({when}))
  numbers: {low: [3, 6], high: [14, 19], step: [6000, 9000], free: [14000, 18000]}
  datable: [low, high, free, when]
  slips:
    a sum is never raised to where it is free: ["* bool(", "* (net >= {free}) * bool("]
    the fee is undone by dividing: ["(net - 1) * 100 // (100 - percent)", "-(-net * 100 // (100 - percent))"]

insured_value:
  title: insured value
  is_implicit: true
  text: >-
    The {base}, plus a premium of {percent}% of it, rounded, unless the sale is sheltered. A sale's risk is its {base} / 1000, cut
    down to a whole number, or twice that number if {when}. Of a customer's sales booked in one month, the sheltered
    ones are the set with the highest total risk that is no more than {limit}, and of several, that with the {size} sales. Between
    two sets that still tie, list in sequence the sales that are in only one of them: the set that has the {tie} sale in that list wins.
  code: |
    @cache
    def sheltered(customer, month):
        best = {0: (0, 0, ())}
        for at, sale in enumerate(booked(customer, month)):
            risk = {base}(sale) // 1000 * (2 if {when} else 1)
            for total, (size, rank, members) in list(best.items()):
                if total + risk <= {limit}:
                    way = size + {size}, rank + 2 ** {tie}, (*members, sale)
                    best[total + risk] = max(way, best.get(total + risk, way))
        return best[max(best)][2]
    @cache
    def insured_value(sale):
        premium = 0 if sale in sheltered(sale.customer, sale.month) else divide({base}(sale) * {percent}, 100)
        return {base}(sale) + premium
  numbers: {percent: [4, 8, 11], limit: [24, 30, 36]}
  slots:
    size:
      most: [most, "1"]
      fewest: [fewest, "-1"]
    tie:
      first: [first, (99 - at)]
      last: [last, at]
  datable: [percent]
  slips:
    the limit must not be reached: ["risk <= ", "risk < "]
    a sale without risk is always sheltered: ["0 if sale in ", "0 if {base}(sale) < 1000 or sale in "]

# `lost_clauses.py` draws the facts and the clauses, and has the amounts that this text promises.
adjusted_value:
  title: adjusted value
  has_lost_clauses: true
  text: |-
    The {base} plus the sale's adjustment, but not below 0. The adjustment is the sum of the amounts of all the clauses that apply to the sale, or 0 if none does. The firm has exactly {count} clauses, the same in every warehouse. Their text is lost, and only the ledger below tells what they are. This much is known:
    - A clause names exactly three different facts from the list below, and says of each whether it must be true or false. It applies to the sales for which all three are as it says.
    - Its amount is a rate times one of three sizes: 1, with a rate of 300 to 900; the number of the sale's rows in `lines`, with a rate of 160 to 480; or the sale's {base} divided by 1000 and cut down to a whole number, with a rate of 20 to 60. A rate is a whole number of cents, and a clause may subtract its amount instead of adding it.
    - Each clause has an amount other than 0 for at least 10 of the sales in your tables.
    The facts about a sale: {facts}.
  code: |
    def facts(sale):
        return [bool(fact) for fact in ({facts})]
    def sizes(sale):
        return 1, len(lines_by_order()[sale.id]), {base}(sale) // 1000
    def adjustment(sale):
        a, b, c, d, e, f, g, h, i, j, k, l = facts(sale)
        once, items, tens = sizes(sale)
        return {clauses}
    @cache
    def adjusted_value(sale):
        return max(0, {base}(sale) + adjustment(sale))
  slips:
    a value can be negative: ["max(0, {base}(sale) + adjustment(sale))", "{base}(sale) + adjustment(sale)"]
