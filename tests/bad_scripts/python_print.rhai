print("hosts", 48);
