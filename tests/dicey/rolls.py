from gameparlor.dicey.rules.notation import parse_dice as roll

JUNK = roll("1r 2g 2b 4r 6g")
SIXES = roll("6r 6g 6b 6r 6g")
STRAIGHT = roll("5r 3g 2b 4r 6g")
STRAIGHT_FLUSH = roll("1r 2r 3r 4r 5r")
