# Do the time sheets agree with the badge logs? A window is half a day, and a slice an hour of it.
evidence:
  # A line of a time sheet is a claim to have stayed. A call-out is a claim to have passed through.
  - {id: sheet-1, kind: testimony, witness: maya, claimType: STAY, window: mon-am, place: warehouse}
  - {id: sheet-2, kind: testimony, witness: noor, claimType: STAY, window: mon-am, place: warehouse}
  - {id: sheet-3, kind: testimony, witness: piet, claimType: STAY, window: mon-am, place: depot}
  - {id: sheet-4, kind: testimony, witness: piet, claimType: PASSING, semantic: claim, window: mon-pm, place: depot}

  # A badge at a desk shows where someone is. One at a door shows only that they went by.
  - {id: badge-1, kind: device_log, deviceType: desk_reader, actor: maya, window: mon-am, slice: mon-am.09, place: warehouse}
  - {id: badge-2, kind: device_log, deviceType: door_sensor, actor: noor, window: mon-am, slice: mon-am.10, place: canteen}
  - {id: badge-3, kind: device_log, deviceType: desk_reader, actor: piet, window: mon-am, slice: mon-am.10, place: head_office}

  # Two desks an hour apart are a walk. Two in the same hour, on different sites, are a lent badge.
  - {id: badge-4, kind: device_log, deviceType: desk_reader, actor: maya, window: mon-pm, slice: mon-pm.13, place: warehouse}
  - {id: badge-5, kind: device_log, deviceType: desk_reader, actor: maya, window: mon-pm, slice: mon-pm.15, place: depot}
  - {id: badge-6, kind: device_log, deviceType: desk_reader, actor: piet, window: mon-pm, slice: mon-pm.14, place: depot}
  - {id: badge-7, kind: device_log, deviceType: desk_reader, actor: piet, window: mon-pm, slice: mon-pm.14, place: head_office}
