# What each candidate commit of fix-commits.ts is. The labels are model-labelled, from the diff and not from what `check` says.
#   fault    It puts right what the code does, or whether it imports and runs.
#   outside  So does this, but no offline tool could know: the fault rests on an instance, an app or what the author wanted.
#   other    Wording, metadata, features, debug lines, a duplicate, or the commit that brings a fault in.
# `finding` is a pattern for "RULE: MESSAGE" of a finding that is about the fault. Other findings that go away do not count,
# so a fix without a pattern is missed. Add one when a rule learns to see the fault.
"fd905d9":
  fault: A task that has no data raises an error
"fedcf93":
  outside: The asset has another name on the instance
"9b90a42":
  fault: The graph names another asset than the Python
  finding: "^drift: for the asset"
"cf3cb72":
  outside: A report's link has the host of one region
"bd87d99":
  other: Wording
"1d8cb50":
  outside: The REST API finds no number that is asked for in quotes
"7fc9597":
  fault: Three children were renamed, and are called by their old names
  finding: "^missing-callee"
"09fc30c":
  fault: A function that expects "true" or "false" fails on a boolean
  finding: "^boolean-as-text"
"1e86137":
  fault: The score takes the logarithm of zero when no vendor objects
  finding: "math domain error"
"dbfbb64":
  outside: Something that no vendor objects to gets the highest score
"3ed6f83":
  fault: The score takes the logarithm of zero when no vendor objects, in another playbook
  finding: "math domain error"
"bc75ba0":
  other: Categories
"928c7e5":
  fault: An input is declared a list and used as text
  finding: "^list-as-text"
"583340c":
  fault: Children are called under a repository id of the author's instance
  finding: "^repository-mismatch"
"97df8e1":
  fault: A line break in a ticket's description breaks the report's table
"35d005f":
  fault: A loop is indented too far, so values are put out several times
"ca5288a":
  outside: The automation user may not read the statuses through the REST API
"4d59317":
  fault: A list is extended with a text, letter by letter
"14bae8b":
  fault: Code looks for an output under a misspelt name
"5467563":
  outside: An output is not named as the playbooks of a later release expect
"c2b977f":
  fault: A pattern for addresses is tried on a field's name, not on its value
"5d3036c":
  fault: An import lost its indentation, so the playbook does not load
  finding: "^python-syntax"
"25d4399":
  other: An earlier try at c2b977f, which brings in the fault of 5d3036c
"4c85392":
  fault: Risk is reset although the prompt was cancelled, and a function is called under `local/`
  finding: "^untested-prompt"
"daa31b4":
  fault: A report is fetched for a run id that is None
"6127780":
  other: Removes a block that is not needed
"fd98d3c":
  outside: An action names a private copy of its app
"5a13883":
  fault: Blocks read outputs that the child does not have, and a decision reads the wrong block
  finding: "^unknown-(output|block)"
"5cbf9c1":
  fault: An action reads a block that is not in the playbook
  finding: "^unknown-block"
"60c9394":
  other: Wording
"9e2b240":
  fault: The first item of an input is read although the input can be empty
"7af555e":
  fault: Ids that are numbers are joined as text
  finding: "artifact_ids_include is given a number.*int found"
"83c3445":
  fault: Only the first character of each id is passed on, and a number raises an error
  finding: "artifact_ids_include is given a number.*not subscriptable"
"9981a68":
  other: Wording
"834f800":
  other: A comment
"8258add":
  fault: A note prints None where a function gives no value
"371c21d":
  fault: A text is taken for a list only if it ends with an opening bracket
"fa3af81":
  fault: An id given as one number fails, and ids given as text match nothing
"85df6e6":
  outside: The REST API refuses some keys of an artifact
"abd0482":
  fault: A request's filter is built and not sent, so another note is overwritten
  finding: "^unsent-parameters"
"6060254":
  fault: Fields of a search result that are there but empty are used
"fd5791d":
  fault: A join waits for a block on a branch that was not taken
  finding: "^join-never-opens"
"6d1c242":
  fault: The first item of an optional list is read, and a time filter depends on a stray variable
"6c37ca6":
  fault: The search returns at the first value that has no related container
"7199f4c":
  fault: Actions are sent a parameter called `undefined`, and events that have no id
  finding: "^empty-field.*undefined"
"ab86b7a":
  fault: An action is sent a parameter called `undefined`, and a decision's branch is on the wrong condition
  finding: "^empty-field.*undefined"
"39933c8":
  other: Wording
"d4db1a6":
  fault: Values of mixed types are sorted
"0fddfbe":
  fault: A type that is None is looked for in a text
"544c69e":
  outside: A note is left out when its task is completed, which the author did not want
"f17887f":
  outside: A REST endpoint leaves out indicators that are older than 30 days
"490df70":
  outside: A REST endpoint does not list every container of an indicator
"de164e5":
  fault: A text in a REST filter has no quotes
  finding: "^unquoted-filter"
"03067b3":
  outside: The default scope is not the one that the author wanted
"332f368":
  fault: "`isinstance` lacks its second argument"
  finding: "^missing-argument"
"5773600":
  fault: "`+` stands for `+=`, so the result is thrown away"
  finding: "^discarded-result"
"02e5219":
  fault: "`isinstance` lacks its second argument, in another function"
  finding: "^missing-argument"
"38801ef":
  other: The same fix as 02e5219
"0a9daf4":
  other: Brings in the fault of 02e5219, with a feature
"1e3bc41":
  fault: An id that is given as text is refused
"ed34a61":
  outside: The editor takes the word `container` in an input for a datapath
"684f9ca":
  other: A debug line
"86065e0":
  fault: Actions name the same asset twice
"f495fe0":
  other: Swaps two branches that exclude each other
"165ea4c":
  other: Debug lines
"cf3047d":
  other: The list of apps
"43aeec6":
  other: A label and wording
"83aa9ab":
  outside: The device that raised the alert is tagged, where the author meant its bad peers
"ae49fc1":
  other: The list of apps
"818acde":
  fault: A child is called under the name of a private repository
  finding: "^private-prefix"
"222de73":
  other: Saved again for the editor; the Python only changes its order
"0123ef0":
  other: The list of apps
"32fe98b":
  outside: Actions are sent to products that do not suit them
"f437c94":
  fault: Malicious indicators are miscounted
"052c68e":
  other: Wording
"803d38c":
  other: The editor's data, and wording
"6add7d4":
  other: Wording
"1f4b8eb":
  outside: The app calls its parameter `hash`, not `md5`
"cbbd99d":
  other: Wording
"6414171":
  other: Spaces and wording
"0cb8955":
  fault: A ticket whose assignee is null raises an error
"938a605":
  outside: A dispatcher asks for too few tags
"fe678f3":
  outside: A playbook lacks the tag that its dispatcher asks for
"20f77bc":
  outside: A second playbook lacks the tag that its dispatcher asks for
"bcb28ec":
  fault: Actions behind a filter read what the filter was given
  finding: "^bypassed-filter"
"00448a6":
  outside: A third playbook lacks the tag that its dispatcher asks for
"3a2eeb3":
  outside: A fourth playbook lacks the tag that its dispatcher asks for
"88c01b0":
  fault: Outputs that are None are tagged as blocked and printed in the note
  finding: "None among its values"
"73629a2":
  fault: Failed results are passed on, and the input is renamed
"5283d96":
  fault: Empty outputs reach the code that builds the report, and the run depends on a field that it does not use
  finding: "None among its values"
"89a3d73":
  other: Tags that nothing asks for
"deea5ed":
  other: Tags that nothing asks for
"10d03bb":
  other: Tags that nothing asks for
"152ffdb":
  fault: The faults of 5283d962a, in another playbook
  finding: "None among its values"
"a11ba87":
  fault: Rows of two filters are paired by position, so a job loses its link when one fails
  finding: "^misaligned-rows"
"1f6d283":
  other: The same fixes as 1e86137 and 3ed6f83
"2dbaff4":
  other: The same change as bc75ba0
"6542f1a":
  other: Wording
"a0ad583":
  fault: A score with a fraction is looked up in a table of whole numbers
