# Where generated cases take place, and who is there.
people: [ada, bruno, cyrus, dara, emil]
doors: [[hall, kitchen], [hall, lounge], [hall, study], [kitchen, pantry], [kitchen, lounge], [lounge, garden]]
sensors:
  - {place: hall, deviceType: motion_sensor, type: MOTION_DETECTED}
  - {place: study, deviceType: wifi_presence, type: MOTION_DETECTED}
  - {place: garden, deviceType: camera, type: CAMERA_SNAPSHOT}
items: [cake, clock, trophy, umbrella]
motives: [envy, revenge, greed, attention]
chances: {walk: 0.25, work: 0.3, peek: 0.1, grudge: 0.6}
