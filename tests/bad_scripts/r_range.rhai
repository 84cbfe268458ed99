let ns = 1:10;
