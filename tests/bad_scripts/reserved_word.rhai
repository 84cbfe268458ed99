let default = 1;
