"""How sure a number is: intervals, tests between models, and calibration."""
