# Mutants that are right programs too, each with a model-written reason. A name is the line and column in the
# family's solution, the old text and the new. The search fails if an input kills one of these.
balanced_stretches:
  - mutants: ["10:49 - ~> +", "10:61 .rem_euclid(modulus) ~>", "10:62 rem_euclid ~> wrapping_rem"]
    when: REMAINDER = 0
    reason: The sum is already reduced, and taking away 0 leaves it so.
  - mutants: ["9:20 + ~> -"]
    when: REMAINDER = 0
    reason: A sum is a multiple of the modulus exactly when its negation is.
best_bookings:
  - mutants: ["10:32 .. ~> ..="]
    reason: The added booking is the current one, which ends after it starts and so is never counted.
  - mutants: ["10:77 + ~> -"]
    when: CLEANING = 0
    reason: Adding 0 and taking it away are the same.
brackets:
  - mutants: ["8:37 == ~> >="]
    reason: The depth grows by one at a time, and this test stops it at the limit.
build_order:
  - mutants: ["12:75 == ~> <=", "20:34 == ~> <=", "28:13 == ~> <="]
    reason: These counts are never negative.
calculator:
  - mutants: ["25:31 product ~> sum"]
    reason: After a plus, grouping the remaining terms to the right gives the same sum.
edit_cost:
  - mutants: ["11:18 == ~> <=", "11:28 == ~> <="]
    reason: An index is never negative.
  - mutants: ["8:31 0 ~> 1"]
    reason: Every cell is written before it is read.
  - mutants: ["8:45 1 ~> 2", "8:62 1 ~> 2"]
    reason: The spare row or column is never used.
  - mutants: ["12:46 * ~> /"]
    when: INSERT = 1
    reason: Multiplying and dividing by 1 are the same.
  - mutants: ["15:68 3 ~> 4"]
    when: INSERT = 1, DELETE = 2
    reason: Deleting and inserting replaces a character for 3 anyway.
frequent_words:
  - mutants: ["11:48 .filter(|&(_, count)| count >= … ~>", "const LEAST - 1"]
    when: LEAST = 1
    reason: Every counted word occurs at least once.
glob:
  - mutants: ["13:65 1 ~> 0", "13:65 1 ~> 2"]
    reason: This length is for an unclosed bracket, which the description rules out.
  - mutants: ['17:33 "" ~> "§"']
    reason: The description says that all text is ASCII, so no name holds the excepted character.
  - mutants: ["29:48 1 ~> 2", "32:49 1 ~> 2"]
    reason: The spare entry is never used.
  - mutants: ["32:29 false ~> true"]
    reason: Every entry is written before it is read.
inversions:
  - mutants: ["17:45 <= ~> <"]
    reason: Equal numbers merge into the same list in either order.
  - mutants: ["30:52 0 ~> 1"]
    reason: The spare list is written before it is read.
  - mutants: ["13:59 + ~> -"]
    when: MARGIN = 0
    reason: Adding 0 and taking it away are the same.
islands:
  - mutants: ["19:24 .. ~> ..="]
    reason: A flood that starts outside the grid has size 0, and those are dropped.
merge_streams:
  - mutants: ["16:22 0 ~> 1"]
    reason: The first word resets the count.
  - mutants: ["22:31 != ~> <"]
    reason: Words come in order, so a different one is a greater one.
  - mutants: ["26:19 <= ~> =="]
    when: COPIES = 1
    reason: The count is at least 1 here.
order_book:
  - mutants: ["12:36 > ~> <"]
    reason: The two maps only swap names.
  - mutants: ["12:36 > ~> >="]
    reason: An order with no quantity neither trades nor rests.
  - mutants: ["24:28 == ~> <="]
    reason: No more is traded than rests, so the rest is never negative.
range_sums:
  - mutants: ["7:27 < ~> <=", "7:29 0 ~> 1"]
    reason: A value of 0 adds nothing, however many times it is counted.
range_updates:
  - mutants: ["28:45 1 ~> 2"]
    reason: The spare node is never read.
  - mutants: ["17:47 * ~> +"]
    when: START = 1
    reason: Both prefix sums gain 1, which cancels in their difference.
recent_cache:
  - mutants: ["13:41 position ~> rposition"]
    reason: A key is held at most once.
relay:
  - mutants: ["15:21 break ~> continue", "15:21 break; ~>"]
    reason: Each receiver outlives its sender's work, so sending never fails.
run_lengths:
  - mutants: ["15:43 .repeat(length) ~>"]
    when: SHORTEST = 2
    reason: A shorter run has one character.
running_median:
  - mutants: ["13:53 < ~> <="]
    reason: Entries hold their indices, so no two are equal.
  - mutants: ["24:22 > ~> >="]
    reason: The next statement moves the same entry back.
semiring_power:
  - mutants: ["63:25 == ~> >="]
    reason: The lowest bit is 0 or 1.
stack_machine:
  - mutants: ["38:24 == ~> >="]
    reason: The stack grows by one at a time, and this test stops it at the limit.
undo_editor:
  - mutants: ["33:42 pop_back ~> pop_front"]
    when: HISTORY = 1
    reason: The queue holds at most one text.
window_peaks:
  - mutants: ["15:30 == ~> <="]
    reason: A candidate is removed when the window starts at it, so none lies before the start.
word_index:
  - mutants: ["16:35 != ~> <"]
    reason: Line numbers only rise, so a different one is a greater one.
worker_pool:
  - mutants: ["12:18 0 ~> 1", "12:21 WORKERS ~> (WORKERS - 1)"]
    when: WORKERS = 3
    reason: The description asks for at most three threads, and two are still a pool.
  - mutants: ["12:18 0 ~> 1", "12:21 WORKERS ~> (WORKERS - 1)"]
    when: WORKERS = 4
    reason: The description asks for at most four threads, and three are still a pool.
