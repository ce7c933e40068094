"""Masters, and the hand-outs made from them."""
