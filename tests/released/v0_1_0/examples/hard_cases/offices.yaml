# Three sites of one firm, each with its levels from the top down.
components:
  leeds:
    terms: [Leeds, LDS]
    levels:
      building: [North, Mill]
      floor: [1, 2, 3]
      desk: [1, 2, 3, 4, 5, 6, 7, 8]
  porto:
    terms: [Porto, OPO]
    levels:
      building: [North, Ribeira]
      floor: [-1, 1, 2]
      desk: [1, 2, 3, 4, 21, 22]
  osaka:
    terms: [Osaka, KIX]
    levels:
      floor: [3, 21, 22]
      zone: [A, B, C]

abbreviations:
  floor: [level, piso]
  desk: [seat]
