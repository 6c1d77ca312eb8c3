# What really happened. `groundrules evidence derive` turns it into a case.
suspects: [ines, theo]
places:
  - {id: kitchen, adjacent: [hall]}
  - {id: hall, adjacent: [kitchen, library]}
  - {id: library, adjacent: [hall]}
crime: {culprit: theo, place: kitchen, window: W3}
events:
  - {type: NPC_MOVE, actor: ines, place: hall, window: W2, tick: 20}
  - {type: NPC_MOVE, actor: theo, place: kitchen, window: W2, tick: 28}
  - {type: ITEM_TAKEN, actor: theo, place: kitchen, window: W3, tick: 38}
  - {type: DOOR_OPENED, actor: ines, place: library, window: W3, tick: 43, deviceType: door_sensor}
