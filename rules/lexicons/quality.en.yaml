# The hard_cases pack's param `quality_words`: what shows that a flag's reason blames the quality of a record.
# Each is a pattern that starts a word. Beside it is a reason that it catches, which a test runs.

- quality\b                                                # e.g. The record is of low quality.
- illegib                                                  # e.g. The regiment is illegible.
- unreadab                                                 # e.g. Half of the line is unreadable.
- (not|barely|hardly) (legible|readable)                   # e.g. The number is barely legible.
- typos?\b                                                 # e.g. The 3 may be a typo.
- mis-?spel                                                # e.g. The unit is misspelt.
- ocr\b                                                    # e.g. OCR dropped a digit.
- smudg                                                    # e.g. The ink is smudged.
- garbl                                                    # e.g. A garbled entry.
- corrupt                                                  # e.g. The row is corrupted.
- blurr                                                    # e.g. The photograph is blurry.
- faded                                                    # e.g. The stamp has faded.
- damaged                                                  # e.g. The card is damaged.
- noisy                                                    # e.g. The text is noisy.
- handwriting                                              # e.g. The handwriting is unclear.
- transcription error                                      # e.g. Likely a transcription error.
- (poor|bad)(ly)? (scan|cop|writ|transcri|typed|recorded)  # e.g. A poor scan.
