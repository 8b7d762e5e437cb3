# The options of {when}, by the number of flags that it is made of. {subject} is a function's arguments.
1:
  is: ["{is} {a}", "{a}({subject})"]
  is_not: ["{is} not {a}", "(not {a}({subject}))"]
2:
  but_not: ["{is} {a} but not {b}", "({a}({subject}) and not {b}({subject}))"]
  either: ["{is} {a} or {b} (or both)", "({a}({subject}) or {b}({subject}))"]
  neither: ["{is} neither {a} nor {b}", "(not {a}({subject}) and not {b}({subject}))"]
  one_of: ["{is} {a} or {b} but not both", "(bool({a}({subject})) != bool({b}({subject})))"]
