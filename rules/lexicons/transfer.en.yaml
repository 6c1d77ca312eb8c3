# The hard_cases pack's param `transfer_words`: what shows that a flag's reason blames a transfer.
# Each is a pattern that starts a word. Beside it is a reason that it catches, which a test runs.

- transfer(s|r?ed|r?ing|ee)?\b                        # e.g. Transferred in May.
- x?tr?(ans)?fr?d?\b                                  # e.g. Tfr to the 82nd.
- xfer                                                # e.g. Probably an xfer.
- re-?assign                                          # e.g. Reassigned after Normandy.
- unit change                                         # e.g. The dates suggest a unit change.
- (moved|posted|detached|seconded) (to|from|between)  # e.g. He moved between divisions.
- (chang|switch)\w* (of )?units?\b                    # e.g. He switched units.
