let sizes = [60, 20];
sizes[2]
