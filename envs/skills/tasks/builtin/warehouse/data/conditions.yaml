# The options of {when}, by the number of flags that it is made of. {subject} is a function's arguments.
1:
  is: ["{is} {a}", "{a}({subject})"]
  is_not: ["{is} not {a}", "(not {a}({subject}))"]
2:
  but_not: ["{is} {a} but not {b}", "({a}({subject}) and not {b}({subject}))"]
  either: ["{is} {a} or {b} (or both)", "({a}({subject}) or {b}({subject}))"]
  neither: ["{is} neither {a} nor {b}", "(not {a}({subject}) and not {b}({subject}))"]
  one_of: ["{is} {a} or {b} but not both", "(bool({a}({subject})) != bool({b}({subject})))"]
3:
  just_one: ["{is} exactly one of ({a}, {b}, {c})", "(bool({a}({subject})) + bool({b}({subject})) + bool({c}({subject})) == 1)"]
  most: ["{is} at least two of ({a}, {b}, {c})", "(bool({a}({subject})) + bool({b}({subject})) + bool({c}({subject})) >= 2)"]
  alike: ["{is} (both {a} and {b}) or (neither {a} nor {c})", "({b}({subject}) if {a}({subject}) else not {c}({subject}))"]
