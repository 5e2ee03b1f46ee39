"""How fast a collector takes in beacons and spans, beside Arize Phoenix."""
