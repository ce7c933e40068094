"""The machinery under `fit`: the chapters' problems, solved in any units and at any size."""
