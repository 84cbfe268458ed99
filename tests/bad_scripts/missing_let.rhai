nodes = 60;
