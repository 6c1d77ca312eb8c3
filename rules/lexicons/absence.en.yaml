# The grounding pack's param `cues`: the English by which a condition turns on absence or assigns a default.
#
# The steps run in order. Each masks what it finds as a quotation, so an earlier reading wins. What a step `means`:
#
#   absence, default   The condition is refused.
#   comparison         It is accepted, but says more than which terms are there, so it moves no score.
#   nothing            The words only look like a cue.
#
# A phrase is a pattern over whole words, in either letter case. `.+` is any one word, `{name}` is a list in
# absence_words.en.yaml, and '…' is a quotation. Beside each phrase is a condition that it reads, which a test runs.

# Names, and turns of phrase, that only look like negations.
- means: nothing
  phrases:
    - "{known_name}"                                                            # e.g. Missing in Action
    - (no|without|never) {virtue}                                               # e.g. the motto No Surrender
    - nos? \. \d.*                                                              # e.g. No. 4 Commando
    - no \d+ {numbered}                                                         # e.g. No 617 Squadron
    - \d{3} not found                                                           # e.g. 404 Not Found
    - the (word|phrase) .+                                                      # e.g. the word missing
    - ({Title} ){1,3}(ltd|inc|llc|plc|gmbh)                                     # e.g. Nothing Bundt Ltd
    - not (only|just|necessarily|limited to|to be confused with|case-sensitive|case sensitive)  # e.g. PIR, not necessarily in capitals
    - whether or not                                                            # e.g. PIR, whether or not a rank follows
    - with or without                                                           # e.g. PIR, with or without a number
    - no matter                                                                 # e.g. PIR, no matter where
    - if and only if                                                            # e.g. if and only if PIR
    - otherwise known as                                                        # e.g. PIR, otherwise known as parachute infantry
    - yes or no                                                                 # e.g. a yes or no answer
    - (no|without( an?| any| the)?) (doubt|exception|question|ambiguity|regard)  # e.g. PIR, without exception
    - (no|without( an?| any| the)?) (spaces?|hyphens?|dash|dots?|periods?|punctuation|separators?)  # e.g. 101AB with no space
    - (alone|by itself|on its own) (is (enough|sufficient|decisive)|suffices|identifies|settles)  # e.g. PIR alone is enough
    - (even|including) (alone|by itself|on its own)                             # e.g. PIR, even on its own
    - even (without|(if|when|with) no)                                          # e.g. PIR, even without a number
    - "((otherwise|else) (, |: |-> )?)?cannot(_| )determine"                    # e.g. otherwise cannot determine
    - only (in|within)                                                          # e.g. a regiment that is only in the 82nd
    - only (used|found|seen|appears?|occurs?|exists?) (in|by|with)              # e.g. PIR is only used by airborne units
    - (belongs? to|indicates?|identifies|points? to|it is) ({the} )?(({Title}|{number}|{CAPS}) ){1,5}, not {the}  # e.g. GIR belongs to an Airborne Division, not an infantry one
    - the ({number}|{owner}) only                                               # e.g. regiment 505, of the 82nd only

# What a target does not have, or is not, as opposed to what a record does not have; and a negated absence.
- means: comparison
  phrases:
    - (the|this) ({owner}|{number}|{Title}) (does |do )?{not} (have|contain|include|use)(\z| ->)  # e.g. a regiment that the 82nd does not have
    - "{not} (seen|found|used) in ({Title}|{number}) records"                   # e.g. a term not seen in Marine records
    - "{value} (is anything )?but {number}"                                     # e.g. any regiment but 3
    - -> ({not}|excludes?|rules? out)                                           # e.g. USMC -> not army
    - ((is|are) {not}|isn't|aren't) (blank|empty|missing|absent|null)           # e.g. the unit field is not blank

# Absence that is said outright, and that the next step would take for a comparison.
- means: absence
  phrases:
    - "{not} (.+ ){0,4}(in|on|within|from|among|of) ({the} )?(.+ )?({record}|{value} (name|designation)){end}"  # e.g. ABN is not in the record
    - "{not} (be |been |.+ly )?({present}|appear|occur|exist|met|apply|hold){end}"  # e.g. ABN does not appear
    - ({record}|anything|everything|whatever) (that |which )?((is|are|does|do|did|must|should) )?{not}  # e.g. records that do not say ABN
    - (anything|everything|{record}) (other than|but|except|besides|apart from)  # e.g. anything other than ABN
    - all but .+ {record}                                                       # e.g. all but airborne records
    - "{not} ({contains}|find|see|marked|tagged|labell?ed|flagged|followed|preceded|accompanied)"  # e.g. does not contain ABN
    - (==?|is|are|equals?) (null|none{end}|nil|false|\[ \])                     # e.g. branch == null
    - (:|\?) (false|no)\z                                                       # e.g. airborne: false
    - == - 1                                                                    # e.g. find('ABN') == -1
    - \( \? !                                                                   # e.g. ^(?!.*ABN)
    - ((count|len|length|matches|hits) (.+ ){0,6}|{CAPS} )((==?|is) (0|zero)|< 1)  # e.g. count of ABN is 0
    - (fewer|less) than (one|1) (.+ )?{term}                                    # e.g. fewer than one airborne term
    - (\A|{contains} )((something|anything) )?other than {CAPS}{end}            # e.g. contains something other than ABN

# A negation about a value that is there.
- means: comparison
  phrases:
    - (.+ (is|are|that's) {not}|.+ (isn't|aren't)|{value} not|{value} is neither) (an? |the )?({number}|{Title}|{CAPS}((-|/){CAPS})*|'…')  # e.g. the regiment is not 3
    - '{subject} {not} (in|on|among|within|from|part of) ({the} )?(.+ ){0,3}({list}|{number}|{CAPS}-.|{CAPS} ,|\[|\(|\{|''…'')'  # e.g. regiment not in the valid list
    - "{subject} {not} (.+ )?(in|for|by|to|among|under|with|of) ({the} )?(.+ ){0,2}({owner}|{number})"  # e.g. regiment not used by the other division
    - "{subject} {not} ({present}|used|exists?|belong(s|ing)?|assigned) (in|for|by|to|among|under) ({the} )?{Title}"  # e.g. a regiment that is not assigned to Normandy
    - "{subject} {not} (one of|among|between|(above|below|over|under|before|after) {number})"  # e.g. regiment is not one of those listed above
    - "{not} (equal|equals|valid|an? valid|allowed|permitted|shared|exceed(s|ing)?|numeric|alphabetic)"  # e.g. the code does not equal its checksum
    - "{value} (that |which )?((is|does|do) )?{not} (match(es|ing)?|fit|belong|conform|agree|start|end|begin)"  # e.g. a prefix that does not match
    - (no|{not}) (more|less|fewer|greater|higher|lower|later|earlier|longer|shorter|larger|smaller) than  # e.g. no more than three digits
    - "{value} (is )?({present} )?(, )?(and|but|that|which) (it )?(is )?({not}|neither|none of)"  # e.g. a regiment is present but it is not ours
    - '{value} {number} , not \d+'                                              # e.g. regiment 3, not 5
    - "{value} (is|,) not an? (number|letter)"                                  # e.g. the company is not a letter
    - "{not} numbered {number}"                                                 # e.g. a battalion not numbered 1
    - "{attribute} ((that |which )?is )?{not} .+{end}"                          # e.g. status is not paid
    - "{subject} {not} (in|within) {number}"                                    # e.g. floor not within 1-3
    - "{subject} {not} (starting|beginning|ending) with"                        # e.g. a code not starting with X
    - "{value} {not} (listed|used) (for|by) (this|that) .+"                     # e.g. a regiment not listed for this force
    - "{value} ({present} )?(, )?(except|excluding|besides|apart from|is none of)"  # e.g. any regiment except the third
    - (except|excluding|neither) (for )?\d+                                     # e.g. regiments, excluding 3
    - (that|which|in|by|to|for) no other {owner}                                # e.g. a regiment that no other division has
    - \( (not|never|no other) (.+ ){1,5}?\)                                     # e.g. Marines (not army)
    - other than                                                                # e.g. a regiment other than 1, 5 or 7
    - (greater|more|less|fewer|higher|lower) than                               # e.g. a battalion higher than 3
    - instead of                                                                # e.g. a letter instead of a number
    - rather than                                                               # e.g. a letter rather than a number
    - different from                                                            # e.g. a prefix different from LDS
    - outside                                                                   # e.g. a floor outside 1-3
    - "!="                                                                      # e.g. regiment != 3
    - ≠                                                                         # e.g. regiment ≠ 3
    - < >                                                                       # e.g. regiment <> 3
    - (followed|preceded) by                                                    # e.g. 3 followed by Mar

# What is assigned when nothing else holds.
- means: default
  phrases:
    - otherwise                                                                 # e.g. otherwise
    - else                                                                      # e.g. else
    - catch-all                                                                 # e.g. catch-all
    - catch all                                                                 # e.g. the catch all
    - last resort                                                               # e.g. as a last resort
    - failing (that|which|this|any|all)                                         # e.g. failing that
    - (by|of) (elimination|exclusion)                                           # e.g. by elimination
    - (by|as|the|a) (default|fallback)( for|{end})                              # e.g. by default
    - (defaults?|defaulting|defaulted|falls? back|fallback) (to|on|when)        # e.g. falls back to infantry
    - (default|fallback) (case|rule|assignment|choice|target|label|class|classification|option|branch|is|:|=)  # e.g. default case
    - (\A|\( |\[ |< )(default|fallback|none|n/a|always|true|any|all|others?|anything|everything|\*)( \)| \]| >|\z| ->)  # e.g. (always)
    - (all|any|every) (other|remaining)( {record}| cases?|{end})                # e.g. all other records
    - all others                                                                # e.g. all others
    - the (rest|remainder)( as|{end})                                           # e.g. the rest
    - (remaining|leftover|residual|indeterminate|other) ({record}|cases?)       # e.g. remaining records
    - un(matched|assigned|classified|recogni(s|z)ed|identified) ({record}|cases?)  # e.g. unmatched records
    - \A((assum|presum)(e|ed|ing) .+|(best guess|inconclusive|leftovers|remainder)(\z| ->))  # e.g. assume infantry
    - (whatever|what|anything|everything|({record}|cases?) that) ((is |are )?left|remains?)  # e.g. whatever is left
    - \A(all|any|every) {record}(\z| ->)                                        # e.g. every record
    - \A->                                                                      # e.g. -> infantry
    - (when|if) (in doubt|unsure|uncertain|unclear|ambiguous|undecided)         # e.g. when in doubt
    - until proven                                                              # e.g. infantry until proven airborne

# Absence, however it is capitalised.
- means: absence
  phrases:
    - (no|none|{too_few}|without|missing|lacks?|lacking|absent|{leaves_out}) (of )?({the} )?(.+ ){0,2}{term}  # e.g. lacks airborne terms
    - "{leaves_out} ({the} )?({value}|{CAPS}|'…')"                              # e.g. skips the regiment
    - yet to ({contains}|appear)                                                # e.g. has yet to mention ABN
    - "{value} (lacks|lacking|without|missing) .+"                              # e.g. a regiment without ABN
    - (is|are|was|were|be|been|being|left|remains?) (.+ly )?(missing|absent|lacking|empty|vacant|blank|gone|negative|{taken_out})  # e.g. ABN is missing
    - ({value}|{CAPS}|'…') ({taken_out}|un(seen|found|detected|reported|written|said)|left un.+|(is )?n/a){end}  # e.g. ABN withheld
    - (is|are|was|were|remains?) un(known|set|defined|named|available|identified|seen)  # e.g. the branch is unknown
    - unknown or missing                                                        # e.g. branch unknown or missing
    - "{record} (lacks?|lacking|without|missing)"                               # e.g. the record lacks ABN
    - "{contains} no ({CAPS}|{value})"                                          # e.g. contains no ABN
    - (and|with|if|when) (no|not|without)                                       # e.g. INF and not ABN
    - (none|neither) of                                                         # e.g. neither of ABN and PIR
    - \A(blank|empty)\z                                                         # e.g. blank
    - (blank|empty) (.+ )?field                                                 # e.g. an empty unit field
    - (?-i:blank|empty) {value}                                                 # e.g. a blank regiment
    - ({value}|field) (blank|empty|unknown)                                     # e.g. regiment unknown
    - (absence|lack|omission|want|dearth) of                                    # e.g. absence of ABN
    - non-?(presence|appearance|occurrence|existent|existence)                  # e.g. non-appearance of ABN
    - (devoid|void|free|clear|bereft|stripped|empty|short|exclusive) of         # e.g. devoid of ABN
    - free from                                                                 # e.g. free from ABN
    - deficient in                                                              # e.g. deficient in airborne words
    - (silent|silence|quiet|short) (on|about)                                   # e.g. silent on the branch
    - w/o                                                                       # e.g. infantry w/o ABN
    - w/out                                                                     # e.g. infantry w/out ABN
    - (fail|fails|failing|failed|failure|neglects?|unable) to ({contains}|find|locate|detect|see|match|appear)  # e.g. fails to mention ABN
    - (search|lookup|check|test|match) (.+ ){0,3}fails                          # e.g. the search for ABN fails
    - nowhere (in|to)                                                           # e.g. ABN is nowhere to be seen
    - (leaves?|leaving|left) (out|off)                                          # e.g. leaves out ABN
    - non?-.+ {record}                                                          # e.g. non-airborne records
    - (?-i:non?)-{CAPS}{end}                                                    # e.g. non-ABN
    - ({CAPS}|{value})-(free|less)                                              # e.g. ABN-free
    - .+-(free|less) {record}                                                   # e.g. jargon-free text
    - (apart from|save for|aside from) ({record}|those)                         # e.g. apart from those with ABN
    - (0|zero) (occurrences|matches|hits|instances|times)                       # e.g. zero occurrences of ABN
    - ∉                                                                         # e.g. ABN ∉ text
    - ∌                                                                         # e.g. text ∌ ABN
    - ¬                                                                         # e.g. ¬ABN
    - (\A|and |or |& |\| |\( )(!|~) .+                                          # e.g. INF && !ABN
    - (\A|and )- ({CAPS}|'…')                                                   # e.g. INF and -ABN
    - (.+_)?not_({contains}|{present}|in)(_.+)?                                 # e.g. does_not_contain ABN
    - (no|not|without|missing|lacks)_{CAPS}                                     # e.g. no_ABN
    - (lacks|has_no|without)_.+                                                 # e.g. has_no_airborne_unit
    - .+_(absent|missing)                                                       # e.g. airborne_missing
    - (no|missing)_.+_{term}                                                    # e.g. no_airborne_terms
    - (?-i:(No|Missing)[A-Z]).+{term}                                           # e.g. NoAirborneTerms
    - (?-i:(lacks|missing|without|not?|isMissing|isAbsent|hasNo|doesNot)[A-Z][a-z].*|is(Missing|Absent))  # e.g. lacksAirborne
    - ({contains}|consists?|is|with) ({only}|nothing but)                       # e.g. contains only a regiment
    - "{only} {contains}"                                                       # e.g. only says INF
    - (is the only|the sole) (.+ )?({term}|{value})                             # e.g. INF is the only marker
    - (standalone|stand-alone|lone|bare|isolated|undesignated) {value}          # e.g. a standalone regiment
    - in isolation                                                              # e.g. INF in isolation

# A cue that is a term by itself, or is inside a name with capitals.
- means: nothing
  phrases:
    - (\A|or |, |{contains} )(no|none|not|missing|absent|absence|lack|never|nothing|nil|omitted|only|alone)( or| ,|\z| ->)  # e.g. AWOL or absent
    - "{Title} ({link} )*(?-i:No|Not|None|Nothing|Never|Nowhere|Lacks?|Alone|Only)( ({link} )*{Title})*"  # e.g. Forget Me Not
    - "{Title} ({link} )*{Negation}( ({link} )*{Title})+"                       # e.g. Doctors Without Frontiers
    - (or|,|the|{contains}|motto|nickname|name|->) {Negation}( ({link} )*{Title})+  # e.g. the Missing Pieces
    - "{Negation} ({Title} )?({link} )+{Title}"                                 # e.g. None but the Brave
    - "{Negation}( ({link} )*{Title}){3,}"                                      # e.g. No Place Like Home
    - "{Negation} ({Title} )*{name_ending}"                                     # e.g. Missing Ridge
    - (?-i:Never|None|Nothing|Nobody|Nowhere|Only) {Title}                      # e.g. Never Forget
    - (?-i:No) \d+ ({Title}|{CAPS})                                             # e.g. No 4 Marines
    - ({value}|serial|order|invoice|part) no( \d.*| \.| :|\z)                   # e.g. invoice no 88
    - -> .+\z                                                                   # e.g. AWOL -> Missing

# Any negation that is left.
- means: absence
  phrases:
    - "{not}"                                                                   # e.g. ABN isn't printed
    - no .+                                                                     # e.g. no ABN
    - none                                                                      # e.g. airborne words: none at all
    - neither                                                                   # e.g. neither ABN nor PIR
    - nothing                                                                   # e.g. nothing airborne
    - nowhere                                                                   # e.g. ABN nowhere
    - without                                                                   # e.g. INF without ABN
    - sans                                                                      # e.g. INF sans ABN
    - minus [^\d\n].*                                                           # e.g. INF minus ABN
    - unless                                                                    # e.g. INF unless ABN
    - except                                                                    # e.g. INF except ABN
    - excluding                                                                 # e.g. INF excluding ABN
    - excludes?                                                                 # e.g. text excludes ABN
    - barring                                                                   # e.g. INF barring ABN
    - missing                                                                   # e.g. missing ABN
    - absent                                                                    # e.g. ABN absent
    - absence                                                                   # e.g. airborne absence
    - lacks?                                                                    # e.g. lacks ABN
    - lacking                                                                   # e.g. lacking ABN
    - lacked                                                                    # e.g. lacked ABN
    - omits?                                                                    # e.g. omits ABN
    - omitted                                                                   # e.g. ABN omitted
    - omitting                                                                  # e.g. omitting ABN
    - excluded                                                                  # e.g. ABN excluded
    - un(specified|stated|mentioned|marked|labell?ed|tagged|qualified|accompanied|modified|recorded|listed{end})  # e.g. branch unspecified
    - (\A|if |when |and |but )({only}|an? bare|an? lone) .+                     # e.g. only a regiment number
    - only{end}                                                                 # e.g. a regiment number only
    - alone                                                                     # e.g. INF alone
    - by itself                                                                 # e.g. INF by itself
    - on its own                                                                # e.g. INF on its own
