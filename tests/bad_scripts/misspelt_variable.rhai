let uptimes = [3, 8, 24];
mean(uptime)
