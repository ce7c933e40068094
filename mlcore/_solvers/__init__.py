"""What the public modules call: the chapters' problems, solved for any units and any size. Not public."""
