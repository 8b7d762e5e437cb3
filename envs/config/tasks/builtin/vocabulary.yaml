# Every generated file carries its project's name, and each split has projects of its own.
projects:
  train: [orders, billing, catalog, checkout, ledger, atlas, beacon, courier, harbor, lantern, meadow, nimbus,
    orchard, pantry, quarry, relay, summit, tundra, voyage, willow, archive, booking, canvas, dispatch, ember,
    fleet, garden, helpdesk, invoice, journal, kiosk, library, market, notebook, outpost, payroll, radar,
    survey, tickets, upload, vault, weather, academy, bakery, clinic, depot, exchange, forum]
  validation: [almanac, bistro, compass, drizzle, estuary, foundry, granary, horizon, isotope, juniper,
    keystone, lagoon]
  test: [acorn, bazaar, cascade, dynamo, eclipse, falcon, glacier, heron, inkwell, jigsaw, kestrel, lighthouse]
  demo: [bookshop, ferry, postcard, teahouse]
owners: [acme, northwind, globex, initech, umbra, fabrikam, contoso, tailspin, wingtip, lucerne]
