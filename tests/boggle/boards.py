B = "tearsinlquedopam"
TEARS = "tearsinlquedopam" + "x" * 9  # as a 5x5: TEARS / INLQuU / EDOPA / M....
RICHEST = "perslatgsineters"
RICHEST_TRAY = "ligdrmanesietildsracsepes"
