# The subjects that tables are generated about. Each gives a name, and a range or a vocabulary, to every kind of
# column. No name may be an attribute of DataFrame: templates reach columns as df.NAME.
shop:
  rows: orders
  categories: {region: [North, South, East, West], channel: [Web, Phone, Store, Kiosk]}
  amounts: {price: [5, 400], postage: [2, 60]}
  counts: {units: [1, 14], visits: [0, 12]}
  flag: gift
  dates: [placed, arrived]
  person: buyer
  code: sku
  tags: {labels: [sale, new, bulky, fragile, import, eco]}
  parent: redo_of
staff:
  rows: employees
  categories: {team: [Sales, Legal, Design, Support], office: [Lisbon, Osaka, Denver, Accra]}
  amounts: {wage: [18, 140], bonus: [50, 900]}
  counts: {years: [0, 15], leave: [4, 20]}
  flag: remote
  dates: [hired, trained]
  person: worker
  code: badge
  tags: {skills: [sql, excel, french, design, audit, python]}
  parent: boss_id
clinic:
  rows: hospital stays
  categories: {ward: [Cardio, Neuro, Trauma, Renal], payer: [State, Private, Union, Self]}
  amounts: {bill: [200, 3000], weight: [45, 130]}
  counts: {tests: [0, 12], doses: [1, 16]}
  flag: urgent
  dates: [entered, left]
  person: patient
  code: chart
  tags: {signs: [fever, cough, rash, pain, nausea, vertigo]}
  parent: follows
flights:
  rows: flight bookings
  categories: {origin: [Oslo, Lima, Cairo, Perth], cabin: [Basic, Plus, Premium, First]}
  amounts: {fare: [60, 1500], luggage: [3, 64]}
  counts: {seats: [1, 9], delay: [0, 18]}
  flag: direct
  dates: [booked, flown]
  person: flyer
  code: ticket
  tags: {extras: [meal, wifi, lounge, pet, aisle, ski]}
  parent: leg_of
library:
  rows: library loans
  categories: {genre: [Crime, Poetry, Travel, Science], branch: [Harbour, Hill, Market, Park]}
  amounts: {fine: [1, 55], worth: [8, 120]}
  counts: {holds: [0, 11], copies: [1, 13]}
  flag: ebook
  dates: [lent, due]
  person: reader
  code: shelf
  tags: {topics: [war, sea, love, space, food, music]}
  parent: renews
farm:
  rows: field harvests
  categories: {crop: [Wheat, Barley, Maize, Oats], soil: [Clay, Loam, Sand, Peat]}
  amounts: {tonnes: [4, 220], rain: [30, 480]}
  counts: {acres: [2, 18], sprays: [0, 9]}
  flag: organic
  dates: [sown, reaped]
  person: grower
  code: parcel
  tags: {pests: [aphid, rust, slug, mite, blight, crow]}
  parent: seed_of
helpdesk:
  rows: support tickets
  categories: {queue: [Billing, Login, Network, Mobile], tier: [Free, Team, Pro, Partner]}
  amounts: {hours: [1, 90], refund: [5, 350]}
  counts: {replies: [1, 15], rating: [1, 10]}
  flag: solved
  dates: [opened, closed]
  person: agent
  code: ref
  tags: {causes: [bug, typo, outage, quota, cache, dns]}
  parent: part_of
energy:
  rows: meter readings
  categories: {source: [Solar, Wind, Hydro, Gas], zone: [Coast, Valley, Plain, Ridge]}
  amounts: {kwh: [20, 950], cost: [6, 260]}
  counts: {faults: [0, 10], panels: [2, 18]}
  flag: smart
  dates: [metered, billed]
  person: owner
  code: meter
  tags: {loads: [heat, pump, oven, car, light, sauna]}
  parent: fed_by
school:
  rows: exam entries
  categories: {course: [Maths, Latin, Physics, Art], house: [Oak, Elm, Ash, Yew]}
  amounts: {mark: [20, 100], fee: [15, 240]}
  counts: {absent: [0, 12], essays: [1, 11]}
  flag: resit
  dates: [sat, graded]
  person: pupil
  code: paper
  tags: {clubs: [chess, choir, rowing, drama, robots, judo]}
  parent: tutor_id
rentals:
  rows: holiday lets
  categories: {town: [Bath, Ghent, Porto, Split], home: [Flat, Villa, Cabin, Boat]}
  amounts: {rent: [45, 700], area: [18, 210]}
  counts: {guests: [1, 10], nights: [1, 16]}
  flag: pets
  dates: [listed, taken]
  person: host
  code: permit
  tags: {perks: [pool, garden, parking, sauna, view, desk]}
  parent: annex_of
