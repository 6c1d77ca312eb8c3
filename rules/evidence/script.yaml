# The event that each act leaves.
events:
  arrive: NPC_MOVE
  work: ACTIVITY_STARTED
  take: ITEM_TAKEN
  open_door: DOOR_OPENED
  close_door: DOOR_CLOSED
door_device: door_sensor
# The culprit lies about the time of the crime. Every other alibi is true.
claims: {lie: STAY, stayed: STAY, moved: PASSING}
# A culprit who blames an innocent claims no better view than this, which is too poor to break an alibi.
accusation_view: glimpse
