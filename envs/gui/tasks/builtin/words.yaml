# The names and texts in the applications' records. All of it is invented.

# These three lists are divided among the splits, so that no name occurs in two of them.
surnames: [
  Abbott, Adeyemi, Alvarez, Andersen, Baptiste, Barros, Becker, Bianchi, Brennan, Castillo, Chandra, Cohen,
  Costa, Dalton, Demir, Dubois, Duarte, Eriksen, Espinoza, Farouk, Ferreira, Fischer, Fontaine, Fujita,
  Gallagher, Garcia, Greco, Gupta, Haddad, Hansen, Hayashi, Herrera, Hoffman, Horvat, Ibrahim, Ivanova,
  Iyer, Jansen, Jimenez, Kaplan, Kariuki, Keller, Khalil, Kimura, Kovacs, Kowalski, Larsen, Laurent,
  Lindqvist, Lombardi, Madsen, Mahlangu, Marino, Medina, Mehta, Mensah, Moreau, Murphy, Nakamura, Navarro,
  Nguyen, Novak, Nowicki, Okafor, Olsen, Ortega, Osei, Pappas, Patel, Pereira, Petrov, Quinlan,
  Rahman, Ramirez, Reyes, Richter, Romano, Sandoval, Santos, Schmidt, Sharma, Silva, Sorensen, Suzuki,
  Tanaka, Torres, Usman, Vargas, Virtanen, Wagner, Walsh, Weber, Yamada, Yilmaz, Zhang, Zielinski]
companies: [
  Alvena, Arvico, Belmora, Brevik, Calvex, Corvane, Dalmo, Dovrin, Elvado, Estrel, Fenvik, Forlan,
  Galvia, Grenta, Halvor, Hestra, Ilvane, Istrel, Jorvia, Juvano, Kelvar, Korvel, Lumeo, Lysander,
  Marvik, Meldra, Norvik, Nuvola, Olvera, Ostrel, Pelvar, Prenta, Quorra, Ravento, Rondel, Selvik,
  Solmar, Talvera, Tervo, Ulvane, Urbeck, Valdra, Velmo, Wendel, Wexler, Yarvik, Zelvia, Zorano]
projects: [
  Acorn, Alder, Aspen, Atlas, Basalt, Beacon, Birch, Canyon, Cedar, Cobalt, Comet, Condor,
  Delta, Ember, Falcon, Fjord, Garnet, Glacier, Harbor, Heron, Indigo, Jasper, Juniper, Kestrel,
  Lagoon, Lantern, Lotus, Magnet, Meadow, Nebula, Nimbus, Onyx, Orchid, Osprey, Pebble, Prairie,
  Quartz, Raven, Saffron, Sequoia, Sierra, Summit, Tundra, Topaz, Vertex, Willow, Zenith, Zephyr]

first_names: [
  Aisha, Amara, Andre, Anika, Ben, Camila, Carlos, Chloe, Daniel, Diego, Elena, Emma, Farah, Felix, Grace, Hana,
  Hugo, Ines, Ivan, Jonas, Julia, Kenji, Lars, Leila, Liam, Lucia, Marco, Maya, Mei, Nadia, Noah, Olivia, Omar,
  Priya, Rafael, Rosa, Samir, Sofia, Theo, Tomas, Vera, Yusuf, Zoe]
streets: [Maple Avenue, Mill Road, Orchard Lane, Station Street, Hillcrest Drive, Lakeview Road, Chestnut Street]
cities: [Portland, Madison, Boulder, Savannah, Tucson, Burlington, Spokane, Richmond, Omaha]

mail_folders: [Clients, Finance, Personal, Planning, Receipts, Travel, Vendors]
colleague_mail:
  - ["{project} kickoff notes", "I wrote up what we agreed at the kickoff. The scope stays as proposed, and we will look at the timeline again once the estimates are in."]
  - ["Agenda for the {project} review", "For the review I would like to cover open risks, the test plan and the launch date. Tell me if there is anything to add."]
  - ["{project} budget question", "Finance asked whether the contractor hours belong to this quarter or the next. Do you remember what we decided?"]
  - ["Feedback on the {project} mockups", "The new layout reads much better. My only worry is the contrast of the secondary buttons on small screens."]
  - ["{project} demo on Thursday", "The customer can join on Thursday afternoon. Would you be able to walk them through the reporting screens?"]
  - ["Draft of the {project} announcement", "I have a first draft of the announcement. It is a little long, so please cut whatever you think we can do without."]
  - ["{project} test results", "Last night's run finished with two failures, both in the export code. I am looking into them this morning."]
  - ["Lunch with the {project} team", "We are thinking of the noodle place on the corner, around half past twelve. Are you in?"]
  - ["{project} hiring update", "We have three strong candidates for the second round. Interviews will be spread over next week."]
  - ["Slides for the {project} workshop", "The slides are nearly done. I left the last section empty for your part on the rollout."]
  - ["{project} support handover", "I am away from Friday, so I have listed the open tickets and who is waiting on each of them."]
  - ["Retrospective for {project}", "Please add your notes before we meet. I would like to spend most of the hour on the release process."]
company_mail:
  - ["Your {company} receipt", "Thank you for your payment. Your subscription has been renewed, and no action is needed."]
  - ["What's new at {company}", "This month brings faster search, shared workspaces and a refreshed mobile app."]
  - ["Your {company} parcel is on its way", "Your parcel has left our warehouse and should arrive within three working days."]
  - ["{company} maintenance this weekend", "Our service will be unavailable for about an hour on Saturday night while we upgrade it."]
  - ["Join the {company} webinar", "Our product team will show what is coming next and answer your questions live."]
  - ["Tell {company} how we did", "We would love to hear about your recent experience. The survey takes two minutes."]
  - ["New sign-in to {company}", "We noticed a sign-in from a new device. If this was you, there is nothing more to do."]
notes:
  - Thanks, that works for me.
  - I will take a look this afternoon.
  - Could we move this to next week?
  - Looks good. Please go ahead.
  - Let's discuss it on Monday.
  - I need two more days for this.
  - Approved, with many thanks.
  - Please send me the latest version.

documents: [brief.docx, budget.xlsx, roadmap.pptx, contract.pdf, timeline.xlsx, proposal.pdf, minutes.docx, survey.csv, assets.zip, report.pdf]
document_folders: [Archive, Contracts, Finance, Legal, Presentations, Reports, Research]
songs: [Morning Tide, Paper Planes, Slow Train, Northern Road, Quiet Hours]

expense_categories: [Travel, Meals, Software, Equipment, Training, Postage]

products:
  Headphones: {category: Audio, price: 120, blurb: "Wireless over-ear headphones with noise cancelling, soft cushions and forty hours of battery."}
  Speaker: {category: Audio, price: 95, blurb: "A compact two-way speaker that fills a room and pairs with a second one for stereo."}
  Keyboard: {category: Computing, price: 75, blurb: "Quiet low-profile keys in an aluminum frame. Switches between three devices."}
  Mouse: {category: Computing, price: 45, blurb: "A light, precise wireless mouse with silent buttons and USB-C charging."}
  Lamp: {category: Home, price: 70, blurb: "A dimmable table lamp with a linen shade and a warm, flicker-free light."}
  Chair: {category: Home, price: 130, blurb: "An upholstered chair on solid oak legs. Goes together in ten minutes."}
  Kettle: {category: Kitchen, price: 50, blurb: "Boils 1.7 liters in four minutes and keeps it warm for half an hour."}
  Mug: {category: Kitchen, price: 20, blurb: "Glazed stoneware that holds 400 ml. Safe in the dishwasher and microwave."}
  Backpack: {category: Outdoors, price: 70, blurb: "A water-resistant 22-liter pack with a padded laptop sleeve."}
  Bottle: {category: Outdoors, price: 30, blurb: "Double-walled steel keeps drinks cold for a day and hot for twelve hours."}
models: [Air, Go, Lite, Max, Mini, One, Plus, Pro]
colors: [Black, White, Navy, Red, Green, Sand, Teal, Orange]

board_columns:
  - [Backlog, In progress, Review, Done]
  - [To do, Doing, Testing, Done]
  - [Planned, Building, In review, Shipped]
# Each label, and the first words of the titles that get it.
labels: {
  Bug: [Fix, Test], Design: [Design, Review], Docs: [Translate, Update, Write], Feature: [Add, Speed],
  Infra: [Archive, Audit, Migrate, Renew]}
card_titles: [
  "Fix {project} login timeout", "Update {project} API docs", "Design {project} onboarding", "Migrate {project} database",
  "Add CSV export to {project}", "Audit {project} permissions", "Speed up {project} search", "Translate {project} emails",
  "Write {project} release notes", "Renew {project} certificates", "Test {project} on tablets", "Archive old {project} logs",
  "Review {project} pricing page", "Add alerts for {project}"]

programs: [Chat, Meet, Maps, Photos, Notes, Weather, Drive, Scanner]
zones: [Auckland, Berlin, Chicago, Denver, Dubai, London, Los Angeles, Mumbai, New York, Sao Paulo, Singapore, Tokyo]
sleep_times: [2 minutes, 5 minutes, 10 minutes, 30 minutes, 1 hour, Never]
accents: [Blue, Teal, Green, Orange, Red, Pink, Purple]
