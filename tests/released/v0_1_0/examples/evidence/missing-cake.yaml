# The cake left the office kitchen after lunch. Who is not telling the truth?
suspects: [ines, omar, theo]
evidence:
  - {id: theo_alibi, kind: testimony, witness: theo, claimType: STAY, window: lunch, place: library}
  - {id: ines_alibi, kind: testimony, witness: ines, claimType: STAY, window: lunch, place: garden}
  - {id: camera, kind: device_log, deviceType: camera, actor: theo, window: lunch, place: kitchen}
  - {id: gate, kind: device_log, deviceType: door_sensor, actor: ines, window: lunch, place: hall}
  - {id: omar_saw, kind: testimony, witness: omar, subject: ines, window: lunch, place: garden}
  - {id: grudge, kind: motive, suspect: omar, motiveHint: revenge}
