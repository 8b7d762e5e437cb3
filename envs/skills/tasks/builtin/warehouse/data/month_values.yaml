# Amounts of a customer in a month of the books. `revenue` comes first, and the others are steps from {base}.
revenue:
  title: revenue
  text: The sum of the {base} of the customer's sales that are booked in the month, or 0 if there are none.
  code: |
    @cache
    def revenue(customer, month):
        return sum(map({base}, booked(customer, month)))

rebated_amount:
  title: rebated amount
  text: >-
    The {base} less a rebate. If the {base} is at least {limit}, the rebate is {percent}% of {portion}, rounded. If {when}, that
    rate is doubled before rounding, except {exception}. Below the limit there is no rebate.
  code: |
    @cache
    def rebate(customer, month):
        amount = {base}(customer, month)
        doubled = {when} and not ({exception})
        return divide(({portion}) * {percent} * (2 if doubled else 1), 100) if amount >= {limit} else 0
    def rebated_amount(customer, month):
        return {base}(customer, month) - rebate(customer, month)
  numbers: {percent: [4, 7, 11]}
  thresholds: {limit: "[{base}(one, month) for one in everyone() for month in range(1, 7)]"}
  slots:
    portion:
      whole: [all of it, amount]
      above: [the part of it above 5000, "max(0, amount - 5000)"]
    exception:
      rebated: [where the customer had a rebate above 0 in the month before, "month > 1 and rebate(customer, month - 1) > 0"]
      trade: ["in the segment 'trade'", "segment(customer) == 'trade'"]
  datable: [percent, when]
  slips:
    the limit is exclusive: ["amount >= ", "amount > "]

committed_amount:
  title: committed amount
  text: >-
    The {base} plus any shortfall that is not covered. A month's shortfall is what the {base} lacks of {minimum}, and its
    surplus is what it has above that. A shortfall is covered, as far as they go, by the customer's surpluses of the {months}
    months before, the oldest first; each cent of surplus covers only once. If {when}, {relief}.
  code: |
    @cache
    def surpluses(customer, month):
        if month < 1:
            return [], 0
        left = list(surpluses(customer, month - 1)[0][-{months}:])
        amount, relieved = {base}(customer, month), {when}
        short, surplus = max(0, {minimum} - amount), max(0, amount - {minimum})
        if relieved:
            short, surplus = {relief}
        for at in range(len(left)):
            taken = min(short, left[at])
            short, left[at] = short - taken, left[at] - taken
        return left + [surplus], short
    def committed_amount(customer, month):
        return {base}(customer, month) + surpluses(customer, month)[1]
  numbers: {months: [2, 3]}
  thresholds: {minimum: "[{base}(one, month) // 500 * 500 for one in everyone() for month in range(1, 7)]"}
  slots:
    relief:
      no_surplus: [the month has no surplus, "short, 0"]
      halved: ["the month's shortfall and surplus are each halved and rounded before anything else", "divide(short, 2), divide(surplus, 2)"]
  slips:
    surpluses never expire: ["[-{months}:]", ""]
    the newest surplus is used first: [in range(len(left)), in reversed(range(len(left)))]
    a surplus covers again and again: ["left[at] - taken", "left[at]"]

credited_amount:
  title: credited amount
  text: >-
    The {base} less the customer's commission, but not below 0. A customer's sponsor is the customer that the `referrer` of
    its own row means; it has none if that is missing or is itself. Each month, a customer yields {percent}% of its {base},
    rounded, or {higher}%, rounded, if {when}. A customer's commission is the sum of what is yielded in {timing} by {circle}.
  code: |
    @cache
    def sponsor(customer):
        found = None if customer is None else owner(accounts()[customer].referrer)
        return None if found == customer else found
    @cache
    def yielded(customer, month):
        return month and divide({base}(customer, month) * ({higher} if {when} else {percent}), 100)
    @cache
    def credited_amount(customer, month):
        circle = [other for other in everyone() if other != customer and customer in {circle}]
        return max(0, {base}(customer, month) - sum(yielded(other, {timing}) for other in circle))
  numbers: {percent: [3, 5, 8], higher: [12, 17]}
  slots:
    timing:
      same: [the same month, month]
      previous: ["the month before (nothing, in the first month)", month - 1]
    circle:
      direct: [the customers whose sponsor it is, "[sponsor(other)]"]
      two_steps: ["the other customers whose sponsor, or whose sponsor's sponsor, it is", "[sponsor(other), sponsor(sponsor(other))]"]
  slips:
    a referrer that is a duplicate gets nothing: ["owner(accounts()[customer].referrer)", "key(accounts()[customer].referrer)"]

capped_amount:
  title: capped amount
  text: >-
    What is due in a month is its {base} plus what was carried over from the month before. The capped amount is what is due,
    but at most {cap}, or {higher} if {when}. The rest is carried over to the next month, with {percent}% of {interest} added, rounded.
  code: |
    @cache
    def instalment(customer, month):
        carried = instalment(customer, month - 1)[1] if month > 1 else 0
        due = {base}(customer, month) + carried
        paid = min(due, {higher} if {when} else {cap})
        rest = due - paid
        return paid, rest + divide({interest} * {percent}, 100)
    def capped_amount(customer, month):
        return instalment(customer, month)[0]
  numbers: {cap: [30000, 36000], higher: [45000, 55000], percent: [3, 6, 10]}
  slots:
    interest:
      all: [that rest, rest]
      new: ["the amount by which that rest exceeds what was carried into this month (if it does)", "max(0, rest - carried)"]
  datable: [cap, higher, when]
  slips:
    nothing is carried over: [" + carried", ""]

levelled_amount:
  title: levelled amount
  text: >-
    If {when}, this is the {base}. Otherwise it is {average} of these values: the {base} of this month, and {history} of each of
    the {months} months before, leaving out months before the books and {skipped}.
  code: |
    @cache
    def levelled_amount(customer, month):
        if {when}:
            return {base}(customer, month)
        past = [at for at in range(max(1, month - {months}), month) if {skipped}]
        values = sorted([{base}(customer, month)] + [{history}(customer, at) for at in past])
        return {average}
  numbers: {months: [2, 3]}
  slots:
    average:
      mean: ["the mean, rounded,", "divide(sum(values), len(values))"]
      median: ["the median (the lower of two middle values)", "values[(len(values) - 1) // 2]"]
    history:
      base: ["the {base}", "{base}"]
      own: [the levelled amount, levelled_amount]
    skipped:
      none: [no others, "True"]
      idle: [earlier months in which the customer has no sale booked, "booked(customer, at)"]
  datable: [when, average]
  slips:
    the window is a month short: ["month - {months})", "month + 1 - {months})"]

billed_amount:
  title: billed amount
  tables: [payments]
  text: >-
    The {base} plus {percent}% of the customer's arrears, rounded. Its arrears are the sum of its {owed} over all earlier months
    of the books, less the sum of its rows in `payments` dated on or before day {day} of this month, or 0 if that difference is negative. If
    {when}, payments count up to and including {grace}.
  code: |
    @cache
    def payments_by_customer():
        return grouped((owner(row.customer_id), (row.day, cents(row.amount))) for row in rows(payments))
    @cache
    def billed_amount(customer, month):
        due = {grace} if {when} else first_day(month).replace(day={day})
        paid = sum(amount for day, amount in payments_by_customer()[customer] if day <= due)
        arrears = sum({owed}(customer, at) for at in range(1, month)) - paid
        return {base}(customer, month) + divide(max(0, arrears) * {percent}, 100)
  numbers: {percent: [2, 5, 9], day: [5, 10]}
  slots:
    owed:
      own: [billed amount, billed_amount]
      base: ["{base}", "{base}"]
    grace:
      twentieth: [day 20 of this month, first_day(month).replace(day=20)]
      month_end: [the last day of this month, last_day(month)]
  datable: [percent, day, when]
  slips:
    the last day is too late: [day <= due, day < due]
    parentheses are ignored: [cents(row.amount), abs(cents(row.amount))]
    a credit balance earns interest: ["max(0, arrears)", arrears]

pooled_amount:
  title: pooled amount
  is_implicit: true
  text: >-
    The {base}, but at most the customer's ceiling. The customers of one region in one month are a pool. Each has the pool's
    level as its ceiling, or twice that level if {when}. The level is the highest whole number of cents at which the pool's
    pooled amounts add up to no more than its budget; if they do so at every level, there is no ceiling. The budget is {budget}
    for each of the pool's customers {counted}.
  code: |
    @cache
    def pool(place, month):
        members = [customer for customer in everyone() if region(customer, last_day(month)) == place]
        claims = [({base}(customer, month), 2 if {when} else 1) for customer in members]
        budget = {budget} * sum(bool({counted}) for customer in members)
        level = 0
        for power in range(max(claims)[0].bit_length(), -1, -1):
            if sum(min(amount, (level + 2 ** power) * weight) for amount, weight in claims) <= budget:
                level += 2 ** power
        return {customer: min(amount, level * weight) for customer, (amount, weight) in zip(members, claims)}
    def pooled_amount(customer, month):
        return pool(region(customer, last_day(month)), month)[customer]
  numbers: {budget: [19000, 24000, 29000]}
  slots:
    counted:
      all: ["(with or without sales)", "True"]
      sold: [that has a sale booked in that month or the one before, "booked(customer, month) or booked(customer, month - 1)"]
  datable: [budget, counted, when]
  slips:
    the budget must not be reached: ["<= budget", "< budget"]

rested_amount:
  title: rested amount
  is_implicit: true
  text: >-
    The {base} less the month's saving, if it is one of the customer's rest months. A month's saving is {percent}% of its {base},
    rounded, but at most {cap}, or at most twice that if {when}. A customer has at most {count} rest months in the books, with at least
    one other month between any two. They are the set with the highest total saving, and of several, that with the fewest months. Between
    two sets that still tie, list the months that are in only one of them: the set that has the {tie} month in that list wins.
  code: |
    @cache
    def rests(customer):
        ways = [{}]
        for month in range(1, 7):
            saving = min(divide({base}(customer, month) * {percent}, 100), {cap} * (2 if {when} else 1))
            ways += [{**way, month: saving} for way in ways if month - 1 not in way and len(way) < {count}]
        return max(ways, key=lambda way: (sum(way.values()), -len(way), sum(2 ** {tie} for month in way)))
    def rested_amount(customer, month):
        return {base}(customer, month) - rests(customer).get(month, 0)
  numbers: {percent: [15, 20, 30], cap: [1500, 2000, 2500], count: [2, 3]}
  slots:
    tie:
      earliest: [earliest, (6 - month)]
      latest: [latest, month]
  slips:
    rest months may follow one another: ["month - 1 not in way and ", ""]

shared_amount:
  title: shared amount
  is_implicit: true
  text: >-
    The {base} less {percent}% of it, rounded, if the customer is in that month's club, and otherwise the {base}. Two different
    customers are partners in a month if they have the same segment or the same region in that month, but not both. A customer's
    stake is the lower of its {base} and {stake}, or all of its {base} if {when}. A set of customers is sound if each member has a stake above 0, and
    has partners in the set whose stakes add up to at least {multiple} its own. The club is the largest sound set, which may be empty.
  code: |
    @cache
    def club(month):
        stakes = {customer: {base}(customer, month) if {when} else min({stake}, {base}(customer, month)) for customer in everyone()}
        def are_partners(one, other):
            return (segment(one) == segment(other)) != (region(one, last_day(month)) == region(other, last_day(month)))
        members = [one for one in stakes if stakes[one]]
        for _ in stakes:
            members = [one for one in members if sum(stakes[other] for other in members if are_partners(one, other)) >= {multiple} * stakes[one]]
        return members
    def shared_amount(customer, month):
        return {base}(customer, month) - (divide({base}(customer, month) * {percent}, 100) if customer in club(month) else 0)
  numbers: {percent: [4, 7, 10], stake: [5000, 8000]}
  slots:
    multiple:
      once: [as much as, "1"]
      twice: [twice, "2"]
  datable: [percent, stake, multiple, when]
  slips:
    partners count whether or not they are in the club: ["for _ in stakes", "for _ in range(1)"]
    the limit is exclusive: [") >= ", ") > "]
